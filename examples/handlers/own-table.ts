// Approves at most ten rows for each group and batch, in a table of your own:
//   CREATE TABLE entries (id text PRIMARY KEY, group_id text, batch_id text, approved boolean NOT NULL DEFAULT false)
import middy from '@middy/core';
import { createLock, lockKey } from 'checklock/lock';
import pg from 'pg';

const QUOTA = 10;

interface Approval {
  id: string;
  groupId: string;
  batchId: string;
}

const locks = createLock({ url: process.env.UPSTASH_REDIS_REST_URL, token: process.env.UPSTASH_REDIS_REST_TOKEN });
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL }).on('error', console.error);

export const handler = middy<Approval>()
  .use(
    locks.middleware({
      key: ({ groupId, batchId }: Approval) => lockKey('Check_Lock', groupId, batchId),
      postgres: pool,
      // The count stays exact without Redis too, but the crowd then waits in PostgreSQL.
      required: process.env.LOCK_REQUIRED !== 'false',
    }),
  )
  .handler(async ({ id, groupId, batchId }, { db }) => {
    // The entry itself is left out, so that a repeated event gets the same answer.
    const { rows } = await db.query(
      'SELECT count(*)::int AS used FROM entries WHERE id <> $1 AND group_id = $2 AND batch_id = $3 AND approved',
      [id, groupId, batchId],
    );
    if (rows[0].used >= QUOTA) return 'quota_exceeded';
    const { rowCount } = await db.query(
      'UPDATE entries SET approved = true WHERE id = $1 AND group_id = $2 AND batch_id = $3',
      [id, groupId, batchId],
    );
    return rowCount ? 'approved' : 'not_found';
  });

// Approves at most ten rows for each group and batch, in a table of your own:
//   CREATE TABLE entries (id text PRIMARY KEY, group_id text, batch_id text, approved boolean NOT NULL DEFAULT false)
import middy from '@middy/core';
import { createLock } from 'checklock/lock'; // Or '@checklock/lock', the lock alone.
import pg from 'pg';

const QUOTA = 10;

interface Approval {
  id: string;
  groupId: string;
  batchId: string;
}

const locks = createLock({
  url: process.env.UPSTASH_REDIS_REST_URL as string,
  token: process.env.UPSTASH_REDIS_REST_TOKEN as string,
});

export const handler = middy<Approval>()
  .use(
    locks.middleware({
      key: ({ groupId, batchId }: Approval) => `Check_Lock_${groupId}_${batchId}`,
      // The guard keeps the count exact without Redis too, but the crowd then waits in PostgreSQL.
      required: process.env.LOCK_REQUIRED !== 'false',
    }),
  )
  .handler(async ({ id, groupId, batchId }, { lease }) => {
    // Opened under the lock and closed before its release, so that those who wait hold no connection.
    const client = new pg.Client(process.env.DATABASE_URL);
    client.on('error', () => {}); // The next query reports a lost connection.
    await client.connect();
    try {
      await client.query('BEGIN');
      await lease.guard(client);
      // The entry itself is left out, so that a repeated event gets the same answer.
      const { rows } = await client.query(
        'SELECT count(*)::int AS used FROM entries WHERE id <> $1 AND group_id = $2 AND batch_id = $3 AND approved',
        [id, groupId, batchId],
      );
      if (rows[0].used >= QUOTA) return 'quota_exceeded';
      const { rowCount } = await client.query(
        'UPDATE entries SET approved = true WHERE id = $1 AND group_id = $2 AND batch_id = $3',
        [id, groupId, batchId],
      );
      await client.query('COMMIT');
      return rowCount ? 'approved' : 'not_found';
    } finally {
      await client.end(); // Rolls back whatever was not committed.
    }
  });

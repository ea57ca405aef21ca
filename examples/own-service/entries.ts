// The rule: at most ten approved rows for each group and batch, in a table of your own.
//   CREATE TABLE entries (id text PRIMARY KEY, group_id text, batch_id text, approved boolean NOT NULL DEFAULT false)
import { lockKey } from 'checklock/lock';
import type { ClientBase } from 'pg';

const QUOTA = 10;

export interface Approval {
  id: string;
  groupId: string;
  batchId: string;
}

/** Every writer must name the same key for the same quota, so it is made in one place. */
export const keyOf = ({ groupId, batchId }: Approval): string => lockKey('Check_Lock', groupId, batchId);

/** A plain count, compare and update, which the lock makes exact. */
export async function approve(db: ClientBase, { id, groupId, batchId }: Approval) {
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
}

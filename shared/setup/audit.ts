import type { Queryable } from '../platform/db/database.js';

export interface GroupAudit {
  groupId: string;
  limit: number;
  /** The counter. */
  used: number;
  /** The approved applications that are charged to the group. */
  rows: number;
}

/** One statement, so that counters and rows are of one moment. */
export function auditBatch(db: Queryable, batchId: string): Promise<GroupAudit[]> {
  return db.query(
    `SELECT group_id AS "groupId", coalesce(quota_limit, 0) AS "limit", coalesce(used, 0) AS used, coalesce(n, 0) AS rows
     FROM (SELECT * FROM quotas WHERE batch_id = $1) counters FULL JOIN (
       SELECT charged_group_id AS group_id, count(*)::integer AS n FROM applications
       WHERE batch_id = $1 AND status = 'approved' AND charged_group_id IS NOT NULL GROUP BY charged_group_id
     ) charged USING (group_id) ORDER BY group_id`,
    [batchId],
  );
}

/** In random order, so that a sweep that runs out of time does not always miss the same ones. */
export async function listOpenBatchIds(db: Queryable): Promise<string[]> {
  const batches = await db.query<{ id: string }>("SELECT id FROM batches WHERE state = 'open' ORDER BY random()");
  return batches.map(({ id }) => id);
}

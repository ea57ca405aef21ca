import type { AuditRecord, BatchRecord } from '../contract/records.js';
import type { Queryable } from '../platform/db/database.js';
import { describeError } from '../platform/telemetry.js';
import type { Review } from '../services.js';
import { auditCaps } from './caps.js';

/** `consistent` is about PostgreSQL alone: Solr may rightly be a moment behind, and its count is null if it is away. */
export async function audit(
  { db, solr, telemetry }: Review,
  { id: batchId, campaignId }: BatchRecord,
): Promise<AuditRecord> {
  const [stored, indexed] = await Promise.all([
    auditBatch(db, batchId),
    solr
      ?.countApproved(batchId)
      .catch((error) => void telemetry.warn('Solr not audited', { error: describeError(error) })),
  ]);
  const caps = [
    ...(await auditCaps(db, 'batch', batchId)),
    ...(campaignId ? await auditCaps(db, 'campaign', campaignId) : []),
  ];
  const onlyInSolr = [...(indexed?.keys() ?? [])].filter((id) => !stored.some(({ groupId }) => groupId === id));
  const groups = [...stored, ...onlyInSolr.map((groupId) => ({ groupId, limit: 0, used: 0, rows: 0 }))];
  return {
    consistent: [...stored, ...caps].every(({ used, rows }) => used === rows),
    caps,
    groups: groups.map((group) => ({ ...group, solr: indexed ? (indexed.get(group.groupId) ?? 0) : null })),
  };
}

/** Each counter beside the approved rows that are charged to it. One statement, so that both are of one moment. */
export function auditBatch(db: Queryable, batchId: string): Promise<Omit<AuditRecord['groups'][number], 'solr'>[]> {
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
export function listOpenBatches(db: Queryable): Promise<Pick<BatchRecord, 'id' | 'campaignId'>[]> {
  return db.query(
    `SELECT id, campaign_id AS "campaignId" FROM batches b WHERE state_at(b, now()) = 'open' ORDER BY random()`,
  );
}

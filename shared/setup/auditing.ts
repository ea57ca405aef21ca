import type { AuditRecord } from '../contract/records.js';
import { describeError } from '../platform/telemetry.js';
import type { Review } from '../services.js';
import { auditBatch } from './audit.js';

/** `consistent` is about PostgreSQL alone: Solr may rightly be a moment behind, and its count is null if it is away. */
export async function audit({ db, solr, telemetry }: Review, batchId: string): Promise<AuditRecord> {
  const [stored, indexed] = await Promise.all([
    auditBatch(db, batchId),
    solr
      ?.countApproved(batchId)
      .catch((error) => void telemetry.warn('Solr not audited', { error: describeError(error) })),
  ]);
  const onlyInSolr = [...(indexed?.keys() ?? [])].filter((id) => !stored.some(({ groupId }) => groupId === id));
  const groups = [...stored, ...onlyInSolr.map((groupId) => ({ groupId, limit: 0, used: 0, rows: 0 }))];
  return {
    consistent: stored.every(({ used, rows }) => used === rows),
    groups: groups.map((group) => ({ ...group, solr: indexed ? (indexed.get(group.groupId) ?? 0) : null })),
  };
}

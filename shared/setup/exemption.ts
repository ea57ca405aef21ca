import type { Queryable, Transaction } from '../platform/db/database.js';
import { wouldExempt } from './problems.js';

/**
 * To be called before one group, or all of a channel's, becomes exempt. It is refused if a limit binds the group in an
 * open batch. A closed batch remembers the group instead, and refuses to open while the group is exempt.
 */
export async function refuseExemption(tx: Queryable, channelId: string, groupId: string | null): Promise<void> {
  const [open] = await tx.query<{ groupId: string; batchId: string }>(
    `WITH bound AS (
       SELECT q.group_id, q.batch_id, state_at(b, clock_timestamp()) AS state
       FROM batches b JOIN quotas q ON q.batch_id = b.id JOIN charged_groups g ON g.id = q.group_id
       WHERE b.channel_id = $1 AND q.quota_limit > 0 AND ($2::text IS NULL OR g.id = $2)
     ), remembered AS (
       UPDATE batches b SET bound_group_ids = array(
         SELECT unnest(bound_group_ids) COLLATE "C" UNION SELECT group_id FROM bound WHERE batch_id = b.id)
       WHERE id IN (SELECT batch_id FROM bound)
     )
     SELECT group_id AS "groupId", batch_id AS "batchId" FROM bound WHERE state = 'open' LIMIT 1`,
    [channelId, groupId],
  );
  if (open) throw wouldExempt(open.groupId, open.batchId);
}

/** Opening a batch must not be a way round the refusal above. */
export async function refuseExemptReopening(tx: Transaction, batchId: string): Promise<void> {
  const [freed] = await tx.query<{ id: string }>(
    `SELECT group_id AS id FROM batches b JOIN quotas q ON q.batch_id = b.id
     WHERE b.id = $1 AND group_id = ANY(b.bound_group_ids) AND quota_limit > 0
       AND NOT EXISTS (SELECT FROM charged_groups WHERE id = group_id) LIMIT 1`,
    [batchId],
  );
  if (freed) throw wouldExempt(freed.id, batchId);
  tx.send('UPDATE batches SET bound_group_ids = DEFAULT WHERE id = $1', [batchId]);
}

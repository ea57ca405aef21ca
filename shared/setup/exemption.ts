import { Problem } from '../contract/problem.js';
import type { Queryable, Transaction } from '../platform/db/database.js';

/** Whether approvals by the group `g` are charged: it is a leaf, in a flash-sale channel. */
export const IS_ENFORCED = `(SELECT kind FROM channels WHERE id = g.channel_id) = 'flash_sale'
  AND NOT EXISTS (SELECT FROM review_groups WHERE parent_id = g.id)`;

/**
 * To be called before one group, or all of a channel's, becomes exempt. It is refused if a limit binds the group in an
 * open batch. A closed batch remembers the group instead, and refuses to open while the group is exempt.
 */
export async function refuseExemption(tx: Queryable, channelId: string, groupId: string | null): Promise<void> {
  const [open] = await tx.query<{ groupId: string; batchId: string }>(
    `WITH bound AS (
       SELECT q.group_id, q.batch_id, b.state
       FROM batches b JOIN quotas q ON q.batch_id = b.id JOIN review_groups g ON g.id = q.group_id
       WHERE b.channel_id = $1 AND q.quota_limit > 0 AND ($2::text IS NULL OR g.id = $2) AND ${IS_ENFORCED}
     ), remembered AS (
       UPDATE batches b SET bound_group_ids = array(
         SELECT unnest(bound_group_ids) COLLATE "C" UNION SELECT group_id FROM bound WHERE batch_id = b.id)
       WHERE id IN (SELECT batch_id FROM bound)
     )
     SELECT group_id AS "groupId", batch_id AS "batchId" FROM bound WHERE state = 'open' LIMIT 1`,
    [channelId, groupId],
  );
  if (open) throw exemption(open.groupId, open.batchId);
}

/** Opening a batch must not be a way round the refusal above. */
export async function refuseExemptReopening(tx: Transaction, batchId: string): Promise<void> {
  const [freed] = await tx.query<{ id: string }>(
    `SELECT g.id FROM batches b JOIN quotas q ON q.batch_id = b.id JOIN review_groups g ON g.id = q.group_id
     WHERE b.id = $1 AND g.id = ANY(b.bound_group_ids) AND q.quota_limit > 0 AND NOT (${IS_ENFORCED}) LIMIT 1`,
    [batchId],
  );
  if (freed) throw exemption(freed.id, batchId);
  tx.send('UPDATE batches SET bound_group_ids = DEFAULT WHERE id = $1', [batchId]);
}

function exemption(groupId: string, batchId: string): Problem {
  const detail = {
    en: `This would exempt group "${groupId}" from its quota in batch "${batchId}" while that is open. A quota binds only a group without children, in a flash-sale channel. To let go of the quota, set its limit to 0 first.`,
    zh: `這項變更會讓審核小組「${groupId}」在開放中的檔期「${batchId}」不受配額限制。配額只適用於限時特賣頻道中沒有下層的小組。若不再需要這個配額，請先將它設為 0。`,
  };
  return new Problem('quota_exemption', detail, { groupId, batchId });
}

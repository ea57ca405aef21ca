import { fieldProblem, notFound } from '../contract/problem.js';
import type { TreeEffectsQuery, TreeEffectsRecord } from '../contract/tree-effects.js';
import type { Queryable } from '../platform/db/database.js';
import { findGroup } from './groups.js';
import { groupElsewhere } from './problems.js';

// $1 is the channel, $2 the group (null if it is new), $3 its parent afterwards, and $4 the action.
const EFFECTS = `
  WITH RECURSIVE tree AS (SELECT id, parent_id FROM review_groups WHERE channel_id = $1),
  old_parent AS (SELECT parent_id AS id FROM tree WHERE id = $2),
  above_before AS (SELECT id FROM old_parent UNION SELECT parent_id FROM tree JOIN above_before USING (id)),
  above_after AS (SELECT id FROM tree WHERE id = $3 UNION SELECT parent_id FROM tree JOIN above_after USING (id)),
  moved AS (SELECT id FROM tree WHERE id = $2 UNION SELECT tree.id FROM tree JOIN moved ON parent_id = moved.id),
  staffed AS (SELECT id FROM tree WHERE EXISTS (SELECT FROM members WHERE group_id = tree.id)),
  open_batches AS MATERIALIZED (
    SELECT id, starts_at FROM batches WHERE channel_id = $1 AND state_at(batches, clock_timestamp()) = 'open'),
  effects (rank, effect, group_id) AS (
    SELECT 1, 'removed', id FROM staffed WHERE id = $2 AND $4 <> 'place'
    UNION ALL SELECT 2, 'blocked', id FROM old_parent
      WHERE id IS NOT NULL AND id IS DISTINCT FROM $3 AND (SELECT kind FROM channels WHERE id = $1) = 'flash_sale'
        AND NOT EXISTS (SELECT FROM tree WHERE parent_id = old_parent.id AND id <> $2)
    UNION ALL SELECT 3, 'exempt', id FROM groups_needing_quota WHERE id = $3
    UNION ALL SELECT 4, 'loses', id FROM (TABLE above_before EXCEPT TABLE above_after) lost JOIN staffed USING (id)
      WHERE $4 = 'place'
    UNION ALL SELECT 5, 'gains', id FROM (TABLE above_after EXCEPT TABLE above_before) gained JOIN staffed USING (id)
      WHERE $2 IS NOT NULL)
  SELECT e.group_id AS "groupId", effect, ids AS "batchIds",
    (SELECT count(*)::integer FROM members WHERE group_id = e.group_id) AS members,
    array(SELECT user_id FROM members WHERE group_id = e.group_id ORDER BY user_id LIMIT 20) AS "firstMembers", (
      SELECT count(*)::integer FROM applications
      WHERE effect = 'exempt' AND waitlist_place > 0 AND batch_id = ANY(ids) AND waitlisted_group_id = e.group_id
    ) AS waitlisted
  FROM effects e, LATERAL (SELECT array(
    SELECT b.id FROM open_batches b WHERE CASE
      WHEN effect = 'removed' THEN true
      WHEN effect IN ('blocked', 'exempt') THEN NOT EXISTS (SELECT FROM quotas WHERE (batch_id, group_id) = (b.id, e.group_id))
      ELSE EXISTS (SELECT FROM applications WHERE batch_id = b.id
        AND (assigned_group_id IN (TABLE moved) OR decided_group_id IN (TABLE moved))) END
    ORDER BY starts_at, b.id) AS ids) reached
  ORDER BY rank, e.group_id`;

/** Whose approvals a change of the tree would affect, and in which open batches. */
export async function treeEffects(db: Queryable, query: TreeEffectsQuery): Promise<TreeEffectsRecord> {
  const { action, groupId, parentId } = query;
  const [group, parent] = await Promise.all(
    (['groupId', 'parentId'] as const).map(async (field) => {
      const id = query[field];
      return id === undefined ? id : ((await findGroup(db, id)) ?? Promise.reject(notFound('group', id, field)));
    }),
  );
  if (action !== 'place' && (!group || parent)) {
    throw fieldProblem('invalid_request', 'action', {
      en: `"${action}" takes a groupId and no parentId.`,
      zh: `「${action}」須指定 groupId，且不可指定 parentId。`,
    });
  }
  if (group && parent && group.channelId !== parent.channelId) {
    throw groupElsewhere(parent.id, group.channelId, 'parentId');
  }
  // An archived group stays under its parent.
  const parentAfter = action === 'archive' ? group?.parentId : parentId;
  return { effects: await db.query(EFFECTS, [(group ?? parent)?.channelId, groupId, parentAfter, action]) };
}

import type { Actor } from '../contract/command.js';
import type { SummaryRecord } from '../contract/records.js';
import type { Queryable } from '../platform/db/database.js';
import { BATCH_FIELDS } from './batches.js';

const COUNTS = `
  SELECT count(*)::integer AS total,
    json_build_object(
      'pending', count(*) FILTER (WHERE status = 'pending'), 'approved', count(*) FILTER (WHERE status = 'approved'),
      'rejected', count(*) FILTER (WHERE status = 'rejected'), 'withdrawn', count(*) FILTER (WHERE status = 'withdrawn')
    ) AS counts,
    (count(*) FILTER (WHERE status = 'approved' AND charged_group_id IS NULL))::integer AS uncharged
  FROM applications WHERE batch_id = batches.id`;

const GROUPS = `
  SELECT coalesce(json_agg(summary ORDER BY group_id) FILTER (WHERE quota_limit IS NOT NULL), '[]') AS groups,
    coalesce(json_agg(summary ORDER BY group_id) FILTER (WHERE quota_limit IS NULL), '[]') AS "groupsWithoutQuota"
  FROM (SELECT * FROM quotas WHERE batch_id = batches.id) q FULL JOIN (
    SELECT assigned_group_id AS group_id, count(*) AS pending FROM applications
    WHERE batch_id = batches.id AND status = 'pending' AND assigned_group_id IS NOT NULL GROUP BY 1
  ) demand USING (group_id) JOIN named USING (group_id), LATERAL (
    SELECT group_id AS "groupId", name, coalesce(quota_limit, 0) AS "limit", coalesce(used, 0) AS used,
      needs_quota OR quota_limit IS NOT NULL AS enforced, coalesce(pending, 0) AS pending) summary
  WHERE $3 OR NOT named.archived OR summary.used + summary.pending > 0`;

const CALLER_QUOTA = `
  SELECT json_build_object('groupId', group_id, 'batchId', batch_id, 'limit', coalesce(quota_limit, 0), 'used', coalesce(used, 0))
  FROM charged_members LEFT JOIN quotas USING (batch_id, group_id) WHERE batch_id = batches.id AND user_id = $2`;

/**
 * One batch or a campaign's, by their times. One statement, so that the counts and the quotas are of one moment.
 * An archived group stays in it wherever it has approvals or pending applications, so that the figures add up.
 */
export function summarise(
  db: Queryable,
  actor: Actor,
  by: 'id' | 'campaign_id',
  id: string,
  archived: boolean,
): Promise<SummaryRecord[]> {
  return db.query(
    `WITH named AS MATERIALIZED (
       SELECT id AS group_id, name, archived, EXISTS (SELECT FROM groups_needing_quota WHERE id = g.id) AS needs_quota FROM review_groups g
       WHERE channel_id = (SELECT channel_id FROM batches WHERE ${by} = $1 LIMIT 1))
     SELECT ${BATCH_FIELDS}, counted.*, grouped.*, (${CALLER_QUOTA}) AS "callerQuota",
       (SELECT count(*)::integer FROM applications WHERE batch_id = batches.id AND waitlist_place IS NOT NULL) AS waitlisted
     FROM batches, LATERAL (${COUNTS}) counted, LATERAL (${GROUPS}) grouped
     WHERE ${by} = $1 AND ($3 OR id = $4 OR NOT (archived OR campaign_archived)) ORDER BY starts_at, id`,
    [id, actor.operator ? null : actor.userId, archived, by === 'id' ? id : null],
  );
}

import type { Quota } from '../contract/command.js';
import type { Transaction } from '../platform/db/database.js';
import { lockToCharge, lockToDecide } from '../platform/db/locks.js';
import type { Part, RequestName, State } from './round.js';
import type { Application } from './rules.js';

export const QUOTA_FIELDS = 'group_id AS "groupId", batch_id AS "batchId", quota_limit AS "limit", used';

/** The quota that the decision `d` showed. */
export const DECISION_QUOTA = `CASE WHEN d.quota_group_id IS NOT NULL THEN json_build_object(
  'groupId', d.quota_group_id, 'batchId', d.batch_id, 'limit', d.quota_limit, 'used', d.quota_used) END`;

// An application outside the locked channels did not exist when the plan was read, and counts as not found.
const LOCK_APPLICATIONS = `
  SELECT id, batch_id AS "batchId", status, assigned_group_id AS "assignedGroupId",
    charged_group_id AS "chargedGroupId", decided_group_id AS "decidedGroupId"
  FROM applications WHERE id = ANY($1) AND channel_id || '' = ANY($2) ORDER BY id FOR NO KEY UPDATE`;

// The approvers' quotas, and those that a refund would go to. They are named by arrays and not by a join: after waiting
// for a row PostgreSQL checks it again, and a join to a UNION can then lose it, which would read as a limit of 0.
const LOCK_QUOTAS = `
  WITH touched AS (SELECT DISTINCT batch_id, channel_id, charged_group_id FROM applications WHERE id = ANY($1))
  SELECT ${QUOTA_FIELDS} FROM quotas
  WHERE batch_id = ANY(array(SELECT batch_id FROM touched)) AND group_id = ANY(array(
    SELECT group_id FROM touched JOIN members USING (channel_id) WHERE user_id = ANY($2)
    UNION ALL SELECT charged_group_id FROM touched))
  ORDER BY batch_id, group_id FOR NO KEY UPDATE`;

// Decisions are looked up id by id, and OFFSET 0 keeps it so. Asked for 500 ids at once, a planner whose statistics date
// from before a long job reads the whole table for every chunk.
const READ_REST = `
  WITH RECURSIVE actors AS (
    SELECT user_id AS "userId", channel_id AS "channelId", group_id AS "groupId"
    FROM members WHERE user_id = ANY($3) AND channel_id = ANY($2)
  ), subtrees (top, id) AS (
    SELECT "groupId", "groupId" FROM actors
    UNION SELECT top, g.id FROM subtrees s JOIN review_groups g ON g.parent_id = s.id
  )
  SELECT (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS "nowMs",
    array(SELECT to_json(actors) FROM actors) AS members,
    array(SELECT json_build_object('id', top, 'subtree', array_agg(id)) FROM subtrees GROUP BY top) AS groups,
    array(
      SELECT json_build_object('id', id, 'channelId', channel_id, 'open', state = 'open',
        'flashSale', (SELECT kind = 'flash_sale' FROM channels WHERE id = b.channel_id))
      FROM batches b WHERE id = ANY(array(SELECT DISTINCT batch_id FROM applications WHERE id = ANY($1)))
    ) AS batches,
    array(
      SELECT json_build_object('userId', user_id, 'requestId', id, 'fingerprint', fingerprint, 'stoppedJob',
        (SELECT state IN ('failed', 'cancelled') FROM jobs WHERE (user_id, id) = (r.user_id, r.id)) IS TRUE)
      FROM unnest($3::text[], $4::text[]) AS asked (user_id, id) JOIN requests r USING (user_id, id)
    ) AS requests,
    array(
      SELECT json_build_object('userId', user_id, 'requestId', request_id, 'applicationId', application_id,
        'attempt', attempt, 'outcome', outcome, 'quota', ${DECISION_QUOTA})
      FROM (SELECT DISTINCT unnest($1::text[]) AS id) given,
        LATERAL (SELECT * FROM decisions WHERE application_id = given.id AND request_id = ANY($4) OFFSET 0) d
    ) AS decisions,
    array(SELECT attempt FROM abandoned_attempts WHERE attempt = ANY($5)) AS "abandonedAttempts"`;

export const requestOf = ({ actor, requestId }: Part): RequestName => ({ userId: actor.userId, requestId });

/**
 * Locks all that the parts touch and reads it, in one round trip. Each step is a statement of its own, because a
 * statement sees only what was committed before it began to wait.
 */
export async function loadRound(tx: Transaction, parts: Part[]): Promise<State> {
  const ids = parts.flatMap((part) => part.applicationIds);
  const channelIds = [...new Set(parts.flatMap((part) => part.channelIds))];
  const approvers = parts.filter(({ action, actor }) => action === 'approve' && !actor.operator);
  const userIds = (some: Part[]): string[] => some.map(({ actor }) => actor.userId);

  lockToDecide(tx, channelIds, parts.map(requestOf));
  const [applications, , quotas, [rest]] = await Promise.all([
    tx.query<Application>(LOCK_APPLICATIONS, [ids, channelIds]),
    lockToCharge(tx, ids),
    tx.query<Quota>(LOCK_QUOTAS, [ids, userIds(approvers)]),
    tx.query<State>(READ_REST, [
      ids,
      channelIds,
      userIds(parts),
      parts.map((part) => part.requestId),
      parts.map((part) => part.attempt),
    ]),
  ]);
  return { ...(rest as State), applications, quotas };
}

import type { Quota, RequestName } from '../contract/command.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Transaction } from '../platform/db/database.js';
import { lockToCharge, lockToDecide } from '../platform/db/locks.js';
import { QUOTA_FIELDS } from '../setup/quotas.js';
import { DECISION_QUOTA } from './decisions.js';
import { type Changes, decideRound, type State, type Task, type Verdict } from './round.js';
import { type Application, mayCharge } from './rules.js';

/** The deciding transaction: lock and load, apply the rules, save and commit. Two round trips, whatever its size. */
export function commitRound(db: Database, tasks: Task[]): Promise<Verdict[]> {
  return db.transaction(async (tx) => {
    const state = await loadRound(tx, tasks);
    const { verdicts, changes } = decideRound(state, tasks);
    saveRound(tx, changes, state.nowMs);
    return verdicts;
  });
}

// An application outside the locked channels did not exist when the plan was read, and counts as not found.
// `|| ''` keeps the planner from using an index by channel in place of the ids.
const LOCK_APPLICATIONS = `
  SELECT id, batch_id AS "batchId", revision, alike_since AS "alikeSince", status, assigned_group_id AS "assignedGroupId",
    charged_group_id AS "chargedGroupId", decided_group_id AS "decidedGroupId",
    floor(extract(epoch FROM decided_at) * 1000)::float8 AS "decidedAt"
  FROM applications WHERE id = ANY($1) AND channel_id || '' = ANY($2) ORDER BY id FOR NO KEY UPDATE`;

// The approvers' quotas, and those that a refund would go to. They are named by arrays and not by a join: after waiting
// for a row PostgreSQL checks it again, and a join to a UNION can then lose it, which would read as none stored.
const LOCK_QUOTAS = `
  WITH touched AS (SELECT DISTINCT batch_id, channel_id, charged_group_id FROM applications WHERE id = ANY($1))
  SELECT ${QUOTA_FIELDS} FROM quotas
  WHERE batch_id = ANY(array(SELECT batch_id FROM touched)) AND group_id = ANY(array(
    SELECT group_id FROM touched JOIN members USING (channel_id) WHERE user_id = ANY($2)
    UNION ALL SELECT charged_group_id FROM touched))
  ORDER BY batch_id, group_id FOR NO KEY UPDATE`;

const LOCK_CAPS = `
  SELECT lock_caps(array(
    SELECT (id, batch_id, seller, sku, 1)::capped FROM applications
    WHERE id = ANY($1) AND channel_id || '' = ANY($2) AND status || '' IN ('pending', 'approved'))) AS counters`;

// Decisions are looked up id by id, and OFFSET 0 keeps it so. Asked for 500 ids at once, a planner whose statistics date
// from before a long job reads the whole table for every chunk.
const READ_REST = `
  WITH RECURSIVE actors AS (
    SELECT user_id AS "userId", channel_id AS "channelId", group_id AS "groupId"
    FROM members WHERE user_id = ANY($3) AND channel_id = ANY($2)
  ), subtrees (top, id) AS (
    SELECT "groupId", "groupId" FROM actors
    UNION SELECT top, g.id FROM subtrees s JOIN review_groups g ON g.parent_id = s.id
  ), clock AS (SELECT clock_timestamp() AS now)
  SELECT (SELECT extract(epoch FROM now) * 1000 FROM clock)::float8 AS "nowMs",
    array(SELECT to_json(actors) FROM actors) AS members,
    array(SELECT json_build_object('id', top, 'subtree', array_agg(id)) FROM subtrees GROUP BY top) AS groups,
    array(
      SELECT json_build_object('id', id, 'channelId', channel_id, 'open', state_at(b, (SELECT now FROM clock)) = 'open',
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
        'attempt', attempt, 'outcome', outcome, 'quota', ${DECISION_QUOTA}, 'cap', cap)
      FROM (SELECT DISTINCT unnest($1::text[]) AS id) given,
        LATERAL (SELECT * FROM decisions WHERE application_id = given.id AND request_id = ANY($4) OFFSET 0) d
    ) AS decisions,
    array(SELECT attempt FROM abandoned_attempts WHERE attempt = ANY($5)) AS "abandonedAttempts"`;

export const requestOf = ({ actor, requestId }: Task): RequestName => ({ userId: actor.userId, requestId });

/**
 * Locks all that the tasks touch and reads it, in one round trip. Each step is a statement of its own, because a
 * statement sees only what was committed before it began to wait.
 */
async function loadRound(tx: Transaction, tasks: Task[]): Promise<State> {
  const ids = tasks.flatMap((task) => task.applicationIds);
  const channelIds = [...new Set(tasks.flatMap((task) => task.channelIds))];
  const userIds = (some: Task[]): string[] => some.map(({ actor }) => actor.userId);

  lockToDecide(tx, channelIds, tasks.map(requestOf));
  const [applications, , quotas, [caps], [rest]] = await Promise.all([
    tx.query<Application>(LOCK_APPLICATIONS, [ids, channelIds]),
    lockToCharge(tx, ids),
    tx.query<Quota>(LOCK_QUOTAS, [ids, userIds(tasks.filter(mayCharge))]),
    tx.query<Pick<State, 'counters'>>(LOCK_CAPS, [
      tasks.flatMap((task) => (task.action === 'reject' ? [] : task.applicationIds)),
      channelIds,
    ]),
    tx.query<State>(READ_REST, [
      ids,
      channelIds,
      userIds(tasks),
      tasks.map((task) => task.requestId),
      tasks.map((task) => task.attempt),
    ]),
  ]);
  return { ...(rest as State), ...caps, applications, quotas };
}

// Rows name their task by its number, so that a long reason travels once and not once for each application.
// Whole milliseconds, so that a time which a client read can be sent back as a filter.
const TASKS = `tasks AS (
  SELECT *, to_timestamp(floor($2::float8) / 1000) AS at FROM json_to_recordset($1)
    AS (task integer, user_id text, request_id text, fingerprint text, attempt uuid, action text, reason text))`;

// A revoked application is pending as if new; who revoked it, and why, is in its decisions.
const SAVE_STATE = `
  WITH ${TASKS}, saved_requests AS (
    INSERT INTO requests (user_id, id, fingerprint, reason)
    SELECT user_id, request_id, fingerprint, max(reason) FROM tasks GROUP BY user_id, request_id, fingerprint
    ON CONFLICT (user_id, id) DO UPDATE SET reason = excluded.reason
    WHERE requests.reason IS NULL AND excluded.reason IS NOT NULL
  ), changed_quotas AS (
    UPDATE quotas q SET used = next.used
    FROM unnest($3::text[], $4::text[], $5::integer[]) AS next (batch_id, group_id, used)
    WHERE (q.batch_id, q.group_id) = (next.batch_id, next.group_id)
  )
  UPDATE applications a
  SET status = next.status, charged_group_id = next.charged, decided_group_id = next.decided,
    decided_by = tasks.user_id, decided_at = tasks.at, reason = tasks.reason, version = DEFAULT,
    decided_revision = CASE WHEN next.status <> 'pending' THEN revision END
  FROM unnest($6::integer[], $7::text[], $8::text[], $9::text[], $10::text[]) AS next (task, id, status, charged, decided)
    LEFT JOIN tasks ON tasks.task = next.task AND next.status <> 'pending'
  WHERE a.id = next.id AND a.id = ANY($7)`;

const SAVE_DECISIONS = `
  WITH ${TASKS}
  INSERT INTO decisions (user_id, request_id, attempt, action, decided_at,
    application_id, outcome, channel_id, batch_id, quota_group_id, quota_limit, quota_used, cap)
  SELECT user_id, request_id, attempt, action, at, id, outcome, channel_id, batch_id, group_id, quota_limit, used, cap
  FROM unnest($3::integer[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::integer[], $10::integer[], $11::json[])
      WITH ORDINALITY AS decision (task, id, outcome, channel_id, batch_id, group_id, quota_limit, used, cap, place)
    JOIN tasks USING (task)
  ORDER BY place`;

/** Sends the writes without waiting, so that they share their round trip with COMMIT. */
function saveRound(tx: Transaction, changes: Changes, nowMs: number): void {
  if (changes.decisions.length === 0) return;

  const tasks = [...new Set(changes.decisions.map(({ task }) => task))];
  const numberOf = (task: Task): number => tasks.indexOf(task);
  // Someone who may not act on any of the applications leaves no words behind.
  const allowed = new Set(
    changes.decisions.filter(({ result }) => result.outcome !== 'forbidden').map(({ task }) => task),
  );
  const tasksJson = JSON.stringify(
    tasks.map((task) => ({
      task: numberOf(task),
      user_id: task.actor.userId,
      request_id: task.requestId,
      attempt: task.attempt,
      fingerprint: task.fingerprint,
      action: task.action,
      reason: allowed.has(task) ? task.reason : null,
    })),
  );
  const quotas = changes.quotas.map((quota) => [quota.batchId, quota.groupId, quota.used]);
  const applications = changes.applications.map(({ task, next }) => {
    return [numberOf(task), next.id, next.status, next.chargedGroupId, next.decidedGroupId];
  });
  const decisions = changes.decisions.map(({ task, result: { applicationId: id, outcome, quota, cap }, batch }) => {
    return [numberOf(task), id, outcome, batch?.channelId, batch?.id, quota?.groupId, quota?.limit, quota?.used, cap];
  });

  // Revoking takes no Redis lock, so it has the transaction to itself.
  const revoking = tasks.find(({ action }) => action === 'revoke');
  if (revoking) actAs(tx, revoking.actor, revoking.reason);
  tx.send(SAVE_STATE, [tasksJson, nowMs, ...columns(3, quotas), ...columns(5, applications)]);
  tx.send(SAVE_DECISIONS, [tasksJson, nowMs, ...columns(9, decisions)]);
}

/** One array for each of `width` columns, for `unnest`, whose size the query planner knows exactly. */
function columns(width: number, rows: unknown[][]): unknown[][] {
  return Array.from({ length: width }, (_, column) => rows.map((row) => row[column] ?? null));
}

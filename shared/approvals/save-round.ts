import type { Transaction } from '../platform/db/database.js';
import type { Changes, Part } from './round.js';

// Rows name their part by its number, so that a long reason travels once and not once for each application.
// Whole milliseconds, so that a time which a client read can be sent back as a filter.
const PARTS = `parts AS (
  SELECT *, to_timestamp(floor($2::float8) / 1000) AS at FROM json_to_recordset($1)
    AS (part integer, user_id text, request_id text, fingerprint text, attempt uuid, action text, reason text))`;

// A revoked application is pending as if new; who revoked it, and why, is in its decisions.
const SAVE_STATE = `
  WITH ${PARTS}, saved_requests AS (
    INSERT INTO requests (user_id, id, fingerprint, reason)
    SELECT user_id, request_id, fingerprint, max(reason) FROM parts GROUP BY user_id, request_id, fingerprint
    ON CONFLICT (user_id, id) DO UPDATE SET reason = excluded.reason
    WHERE requests.reason IS NULL AND excluded.reason IS NOT NULL
  ), changed_quotas AS (
    UPDATE quotas q SET used = next.used
    FROM unnest($3::text[], $4::text[], $5::integer[]) AS next (batch_id, group_id, used)
    WHERE (q.batch_id, q.group_id) = (next.batch_id, next.group_id)
  )
  UPDATE applications a
  SET status = next.status, charged_group_id = next.charged, decided_group_id = next.decided,
    decided_by = parts.user_id, decided_at = parts.at, reason = parts.reason, version = DEFAULT
  FROM unnest($6::integer[], $7::text[], $8::text[], $9::text[], $10::text[]) AS next (part, id, status, charged, decided)
    LEFT JOIN parts ON parts.part = next.part AND next.status <> 'pending'
  WHERE a.id = next.id AND a.id = ANY($7)`;

const SAVE_DECISIONS = `
  WITH ${PARTS}
  INSERT INTO decisions (user_id, request_id, attempt, action, decided_at,
    application_id, outcome, channel_id, batch_id, quota_group_id, quota_limit, quota_used)
  SELECT user_id, request_id, attempt, action, at, id, outcome, channel_id, batch_id, group_id, quota_limit, used
  FROM unnest($3::integer[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::integer[], $10::integer[])
      WITH ORDINALITY AS decision (part, id, outcome, channel_id, batch_id, group_id, quota_limit, used, place)
    JOIN parts USING (part)
  ORDER BY place`;

/** Sends the writes without waiting, so that they share their round trip with COMMIT. */
export function saveRound(tx: Transaction, changes: Changes, nowMs: number): void {
  if (changes.decisions.length === 0) return;

  const parts = [...new Set(changes.decisions.map(({ part }) => part))];
  const numberOf = (part: Part): number => parts.indexOf(part);
  // Someone who may not act on any of the applications leaves no words behind.
  const allowed = new Set(
    changes.decisions.filter(({ result }) => result.outcome !== 'forbidden').map(({ part }) => part),
  );
  const partsJson = JSON.stringify(
    parts.map((part) => ({
      part: numberOf(part),
      user_id: part.actor.userId,
      request_id: part.requestId,
      attempt: part.attempt,
      fingerprint: part.fingerprint,
      action: part.action,
      reason: allowed.has(part) ? part.reason : null,
    })),
  );
  const quotas = changes.quotas.map((quota) => [quota.batchId, quota.groupId, quota.used]);
  const applications = changes.applications.map(({ part, next }) => {
    return [numberOf(part), next.id, next.status, next.chargedGroupId, next.decidedGroupId];
  });
  const decisions = changes.decisions.map(({ part, result: { applicationId, outcome, quota }, batch }) => {
    return [
      numberOf(part),
      applicationId,
      outcome,
      batch?.channelId,
      batch?.id,
      quota?.groupId,
      quota?.limit,
      quota?.used,
    ];
  });

  tx.send(SAVE_STATE, [partsJson, nowMs, ...columns(3, quotas), ...columns(5, applications)]);
  tx.send(SAVE_DECISIONS, [partsJson, nowMs, ...columns(8, decisions)]);
}

/** One array for each of `width` columns, for `unnest`, whose size the query planner knows exactly. */
function columns(width: number, rows: unknown[][]): unknown[][] {
  return Array.from({ length: width }, (_, column) => rows.map((row) => row[column] ?? null));
}

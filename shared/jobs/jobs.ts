import { DECISION_QUOTA, storedDecision } from '../approvals/decisions.js';
import { findUnknownName } from '../approvals/plan.js';
import { type Actor, type RequestName, type Result, withoutNullCap } from '../contract/command.js';
import { optionsOf } from '../contract/deciding-inputs.js';
import { erasureGoesOn, erasureNeedsOperator } from '../contract/erasure.js';
import type { JobInput } from '../contract/inputs.js';
import { jobEnded, notFound, onlyForApproving } from '../contract/problem.js';
import type { JobRecord, Page } from '../contract/records.js';
import type { Database, Queryable } from '../platform/db/database.js';
import { fingerprint } from '../platform/db/fingerprint.js';
import { lockRequest } from '../platform/db/locks.js';
import { type PageRequest, type Positioned, readPage } from '../platform/db/paging.js';
import { claimRequest, saveRequest } from '../platform/db/requests.js';
import { withErrorCode } from './errors.js';

/** A reviewer who clicks meanwhile waits behind one chunk at most. */
export const CHUNK_SIZE = 500;

/** A job whose message was never sent is due at the next sweep. */
export const UNSENT = "now() + interval '5 seconds'";

// The chunk at `position` is counted from its decisions, so progress is true even if a worker died before it moved on.
const SELECT_JOBS = `
  SELECT seq AS position, id, user_id AS "userId", action, batch_id AS "batchId", state, total, tally.decided,
    tally.counts, error, iso_time(created_at) AS "createdAt"
  FROM jobs j, LATERAL (
    SELECT coalesce(sum(n), 0)::integer AS decided, coalesce(json_object_agg(outcome, n), '{}') AS counts FROM (
      SELECT outcome, sum(n) AS n FROM (
        SELECT key AS outcome, value::integer AS n FROM jsonb_each_text(j.counts)
        UNION ALL SELECT key, value::integer FROM jsonb_each_text(
          CASE WHEN j.state <> 'done' THEN coalesce(j.stopped_chunk_counts, count_chunk(j.user_id, j.id, j.position)) END)
      ) outcomes GROUP BY outcome
    ) sums
  ) tally`;

export interface StoredJob {
  job: JobRecord;
  isNew: boolean;
}

/** Stores a job, unless this very request already did. */
export function createJob(db: Database, actor: Actor, requestId: string, input: JobInput): Promise<StoredJob> {
  const { action, applicationIds, reason = null, batchId, groupId, waitlist = false } = input;
  if ((groupId || waitlist) && action !== 'approve') throw onlyForApproving(groupId ? 'groupId' : 'waitlist');
  const revisions = new Map(Object.entries(input.revisions ?? {}));
  const submitter = Boolean(actor.submitter) && action === 'withdraw';
  const name = { userId: actor.userId, requestId };
  const print = fingerprint('job', action, applicationIds, reason, ...optionsOf(input));
  return db.transaction(async (tx) => {
    if (await claimRequest(tx, name, print)) return { job: await requireJob(tx, name), isNew: false };

    const unknown = await findUnknownName(tx, { actor, groupId });
    if (unknown) throw unknown;
    saveRequest(tx, actor, requestId, print);
    tx.send(
      `INSERT INTO jobs (user_id, id, operator, submitter, action, reason, batch_id, group_id, waitlist, total, due_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, ${UNSENT})`,
      [
        actor.userId,
        requestId,
        actor.operator,
        submitter,
        action,
        reason,
        batchId,
        groupId,
        waitlist,
        applicationIds.length,
      ],
    );
    tx.send(
      `INSERT INTO job_chunks
       SELECT $1, $2, min(place) - 1, array_agg(id ORDER BY place), array_agg(revision ORDER BY place),
         jsonb_object_agg(id, $5::jsonb -> id) FILTER (WHERE $5::jsonb ? id)
       FROM unnest($3::text[], $4::integer[]) WITH ORDINALITY AS given (id, revision, place)
       GROUP BY (place - 1) / ${CHUNK_SIZE}`,
      [actor.userId, requestId, applicationIds, applicationIds.map((id) => revisions.get(id)), input.decisions],
    );
    return { job: await requireJob(tx, name), isNew: true };
  });
}

/** Stores a job that rejects all that is pending in the batch now. One that is moved away meanwhile is left alone. */
export function createRejectingJob(
  db: Database,
  actor: Actor,
  requestId: string,
  batchId: string,
  reason: string,
): Promise<StoredJob> {
  const name = { userId: actor.userId, requestId };
  const print = fingerprint('reject-remaining', batchId, reason);
  return db.transaction(async (tx) => {
    if (await claimRequest(tx, name, print)) return { job: await requireJob(tx, name), isNew: false };

    saveRequest(tx, actor, requestId, print);
    tx.send(
      `WITH pending AS (
         SELECT id, row_number() OVER (ORDER BY seq) AS place FROM applications WHERE batch_id = $3 AND status = 'pending'
       ), job AS (
         INSERT INTO jobs (user_id, id, operator, action, reason, batch_id, even_if_closed, total, state, due_at)
         SELECT $1, $2, true, 'reject', $4, $3, true, count(*), CASE count(*) WHEN 0 THEN 'done' ELSE 'queued' END, ${UNSENT}
         FROM pending
       )
       INSERT INTO job_chunks SELECT $1, $2, min(place) - 1, array_agg(id ORDER BY place)
       FROM pending GROUP BY (place - 1) / ${CHUNK_SIZE}`,
      [actor.userId, requestId, batchId, reason],
    );
    return { job: await requireJob(tx, name), isNew: true };
  });
}

export async function requireJob(db: Queryable, { userId, requestId }: RequestName): Promise<JobRecord> {
  const [row] = await db.query<JobRecord & { position: string }>(`${SELECT_JOBS} WHERE (user_id, id) = ($1, $2)`, [
    userId,
    requestId,
  ]);
  if (!row) throw notFound('job', requestId);
  const { position: _, ...job } = row;
  return withErrorCode(job);
}

/** Newest first. */
export async function listJobs(db: Queryable, userId: string, page: PageRequest): Promise<Page<JobRecord>> {
  const { items, next } = await readPage<JobRecord>(page, 'seq', (after, count) =>
    db.query(
      `${SELECT_JOBS} WHERE user_id = $1 AND seq > 0 AND ($2::bigint IS NULL OR seq < $2) ORDER BY seq DESC LIMIT $3`,
      [userId, after, count],
    ),
  );
  return { items: items.map(withErrorCode), next };
}

const DECISION = storedDecision('given.id', 'j.user_id', 'j.id');

/** In the order given. While a job may go on, a chunk shows only once it is whole, so that paging skips nothing. */
export async function listJobResults(db: Queryable, name: RequestName, page: PageRequest): Promise<Page<Result>> {
  await requireJob(db, name);
  return readPage<Result>(page, 'seq', async (after, count) => {
    const rows = await db.query<Positioned<Result>>(
      `SELECT c.position + place AS position, given.id AS "applicationId", d.outcome, ${DECISION_QUOTA} AS quota, d.cap
       FROM jobs j, job_chunks c, unnest(c.application_ids) WITH ORDINALITY AS given (id, place), LATERAL (${DECISION}) d
       WHERE (c.user_id, c.job_id) = (j.user_id, j.id) AND (j.user_id, j.id) = ($1, $2)
         AND (c.position < j.position OR (c.position = j.position AND j.state IN ('cancelled', 'failed')))
         AND c.position BETWEEN $3::bigint - ${CHUNK_SIZE} AND $3::bigint + $4::bigint AND c.position + place > $3::bigint
       ORDER BY 1 LIMIT $4::bigint`,
      [name.userId, name.requestId, after ?? 0, count],
    );
    return rows.map(withoutNullCap);
  });
}

/** The request's lock waits out a chunk under way, so nothing more is decided once this has answered. */
export async function cancelJob(db: Database, name: RequestName): Promise<JobRecord> {
  if ((await requireJob(db, name)).action === 'erase') throw erasureGoesOn();
  return changeState(db, name, "state = 'cancelled'", ['queued', 'running', 'failed'], ['cancelled']);
}

/** A retry never raises a job's rights, and lowers them to those of whoever asks for it. */
export async function reviveJob(db: Database, actor: Actor, name: RequestName): Promise<JobRecord> {
  if (!actor.operator && (await requireJob(db, name)).action === 'erase') throw erasureNeedsOperator();
  const rights = actor.operator ? '' : `, operator = false, submitter = submitter AND ${Boolean(actor.submitter)}`;
  const revive = `state = 'queued', tries = 0, error = NULL, progressed_at = now(), due_at = ${UNSENT}${rights}`;
  return changeState(db, name, revive, ['failed'], ['queued', 'running']);
}

function changeState(
  db: Database,
  name: RequestName,
  change: string,
  from: string[],
  already: string[],
): Promise<JobRecord> {
  return db.transaction(async (tx) => {
    lockRequest(tx, name);
    const [changed, job] = await Promise.all([
      tx.query(`UPDATE jobs SET ${change} WHERE (user_id, id) = ($1, $2) AND state = ANY($3) RETURNING id`, [
        name.userId,
        name.requestId,
        from,
      ]),
      requireJob(tx, name),
    ]);
    if (changed.length > 0 || already.includes(job.state)) return job;
    throw jobEnded(job);
  });
}

// The classic SETNX, read, check, write, DEL, in place of approve-single. It is given every advantage: it reads
// the count from the database, writes in one statement and always unlocks. Only its waits are scaled down.
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from '@upstash/redis';
import { decodeJwt } from 'jose';
import pg from 'pg';

const TRIES = 61;
const BETWEEN_TRIES_MS = 20;
/** Stands for the recipe's call to its search index. */
const CHECK_MS = 15;

const { DATABASE_URL, LOCK_LEASE_MS } = process.env;
const redis = Redis.fromEnv({ retry: false, enableAutoPipelining: false, responseEncoding: false });
const db = new pg.Pool({ connectionString: DATABASE_URL })
  .on('error', () => {})
  .on('connect', (client) => client.on('error', () => {}));

const READ = `
  SELECT status, batch_id AS "batchId", group_id AS "groupId", quota_limit AS "limit", used
  FROM applications JOIN members USING (channel_id) JOIN quotas USING (batch_id, group_id)
  WHERE id = $1 AND user_id = $2`;

const WRITE = `
  WITH approved AS (
    UPDATE applications SET status = 'approved', charged_group_id = $6, decided_group_id = $6, decided_revision = revision
    WHERE id = $1 AND $4 = 'approved'
  ), counted AS (
    UPDATE quotas SET used = used + 1 WHERE (batch_id, group_id) = ($5, $6) AND $4 = 'approved'
  )
  INSERT INTO decisions (application_id, user_id, request_id, outcome, batch_id, quota_group_id, quota_limit,
    quota_used, attempt, action, decided_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, gen_random_uuid(), 'approve', now())`;

async function lock(key) {
  for (let tries = 0; tries < TRIES; tries++) {
    if (await redis.setnx(key, 1)) return redis.pexpire(key, Number(LOCK_LEASE_MS)).then(() => true);
    if ((await redis.pttl(key)) === -1) await redis.pexpire(key, Number(LOCK_LEASE_MS));
    await sleep(BETWEEN_TRIES_MS);
  }
  return false;
}

async function approve(id, user, requestId) {
  const read = async () => (await db.query(READ, [id, user])).rows[0];
  const { groupId, batchId } = await read();
  const key = `Check_Lock_${groupId}_${batchId}`;
  if (!(await lock(key))) return { outcome: 'lock_timeout', quota: null };
  try {
    const { status, limit, used } = await read();
    await sleep(CHECK_MS);
    const outcome = status === 'approved' ? 'already_approved' : used < limit ? 'approved' : 'quota_exceeded';
    const quota = status === 'approved' ? null : { groupId, batchId, limit, used: Math.min(used + 1, limit) };
    await db.query(WRITE, [id, user, requestId, outcome, batchId, quota?.groupId, quota?.limit, quota?.used]);
    return { outcome, quota };
  } finally {
    await redis.del(key).catch(() => {});
  }
}

export async function handler({ pathParameters: { id }, headers }) {
  const { sub } = decodeJwt(headers.authorization.replace('Bearer ', ''));
  const unknown = { outcome: 'outcome_unknown', quota: null };
  const result = await approve(id, sub, headers['idempotency-key']).catch(() => unknown);
  const statusCode = { approved: 200, already_approved: 200, quota_exceeded: 409 }[result.outcome] ?? 503;
  return {
    statusCode,
    body: JSON.stringify({ applicationId: id, ...result, ...(statusCode > 200 && { code: result.outcome }) }),
  };
}

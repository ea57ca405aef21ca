import { type Result, withoutNullCap } from '../contract/command.js';
import type { Database } from '../platform/db/database.js';
import { lockRequest } from '../platform/db/locks.js';
import { DECISION_QUOTA, storedDecision } from './decisions.js';
import { type Task, undecided, type Verdict } from './round.js';
import { requestOf } from './transaction.js';

/**
 * Ends all doubt about a task that others may be running. It waits for any transaction at work on the request, bars
 * later ones from running this attempt, and returns what was decided, which may be nothing.
 */
export function abandonTask(db: Database, task: Task): Promise<Verdict> {
  return db.transaction(async (tx) => {
    const request = [task.actor.userId, task.requestId];
    lockRequest(tx, requestOf(task));
    tx.send('INSERT INTO abandoned_attempts (attempt) VALUES ($1) ON CONFLICT DO NOTHING', [task.attempt]);
    const [[stored], decisions] = await Promise.all([
      tx.query<{ fingerprint: string }>('SELECT fingerprint FROM requests WHERE (user_id, id) = ($1, $2)', request),
      tx.query<Result & { attempt: string }>(
        `SELECT application_id AS "applicationId", outcome, ${DECISION_QUOTA} AS quota, cap, attempt
         FROM unnest($3::text[]) AS given (id), LATERAL (${storedDecision('given.id', '$1', '$2')}) d`,
        [...request, task.applicationIds],
      ),
    ]);
    if (stored && stored.fingerprint !== task.fingerprint) return undecided('key_reused');
    return {
      results: decisions.map(({ attempt: _, ...result }) => withoutNullCap(result)),
      replayed: decisions.some(({ attempt }) => attempt !== task.attempt),
    };
  });
}

/** Long past any deadline, an attempt needs no bar. */
export async function forgetOldAttempts(db: Database): Promise<void> {
  await db.query("DELETE FROM abandoned_attempts WHERE abandoned_at < now() - interval '1 day'");
}

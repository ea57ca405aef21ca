import type { Result } from '../contract/command.js';
import type { Database } from '../platform/db/database.js';
import { lockRequest } from '../platform/db/locks.js';
import { DECISION_QUOTA, loadRound, requestOf } from './load-round.js';
import { decideRound, type Part, undecided, type Verdict } from './round.js';
import { saveRound } from './save-round.js';

/** The deciding transaction: lock and load, apply the rules, save and commit. Two round trips, whatever its size. */
export function commitRound(db: Database, parts: Part[]): Promise<Verdict[]> {
  return db.transaction(async (tx) => {
    const state = await loadRound(tx, parts);
    const { verdicts, changes } = decideRound(state, parts);
    saveRound(tx, changes, state.nowMs);
    return verdicts;
  });
}

/**
 * Ends all doubt about a part that others may be running. It waits for any transaction at work on the request, bars
 * later ones from running this attempt, and returns what was decided, which may be nothing.
 */
export function abandonPart(db: Database, part: Part): Promise<Verdict> {
  return db.transaction(async (tx) => {
    const request = [part.actor.userId, part.requestId];
    lockRequest(tx, requestOf(part));
    tx.send('INSERT INTO abandoned_attempts (attempt) VALUES ($1) ON CONFLICT DO NOTHING', [part.attempt]);
    const [[stored], decisions] = await Promise.all([
      tx.query<{ fingerprint: string }>('SELECT fingerprint FROM requests WHERE (user_id, id) = ($1, $2)', request),
      tx.query<Result & { attempt: string }>(
        `SELECT application_id AS "applicationId", outcome, ${DECISION_QUOTA} AS quota, attempt
         FROM decisions d WHERE (user_id, request_id) = ($1, $2) AND application_id = ANY($3)`,
        [...request, part.applicationIds],
      ),
    ]);
    if (stored && stored.fingerprint !== part.fingerprint) return undecided('key_reused');
    return {
      results: decisions.map(({ attempt: _, ...result }) => result),
      replayed: decisions.some(({ attempt }) => attempt !== part.attempt),
    };
  });
}

/** Long past any deadline, an attempt needs no bar. */
export async function forgetOldAttempts(db: Database): Promise<void> {
  await db.query("DELETE FROM abandoned_attempts WHERE abandoned_at < now() - interval '1 day'");
}

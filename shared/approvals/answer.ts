import { type Answer, CAUSES, type Cause, type Command, countOutcomes, type Result } from '../contract/command.js';
import { keyReused } from '../contract/problem.js';
import { DatabaseUnavailable } from '../platform/db/database.js';
import { findSimilarUserId } from '../setup/channels.js';
import type { Verdict } from './round.js';
import type { Deciding } from './run-round.js';

/** Puts the verdicts on a command's tasks together, in the order that it gave, and logs them. */
export async function answer(deciding: Deciding, command: Command, verdicts: Verdict[]): Promise<Answer> {
  const { db, plan, telemetry } = deciding;
  const { actor, requestId, action, dryRun = false } = command;
  const byId = new Map<string, Result>();
  let cause: Cause | undefined;
  for (const [index, verdict] of verdicts.entries()) {
    for (const result of verdict.results) byId.set(result.applicationId, result);
    if (!verdict.cause) continue;
    if (verdict.cause === 'key_reused') throw keyReused();

    cause ??= verdict.cause;
    const outcome = verdict.unknown ? 'outcome_unknown' : CAUSES[verdict.cause];
    const left = plan.tasks[index]?.applicationIds.filter((id) => !byId.has(id)) ?? [];
    for (const applicationId of left) byId.set(applicationId, { applicationId, outcome, quota: null });
    // Stopping a job is no failure.
    if (verdict.cause === 'job_stopped') continue;
    telemetry.warn('left undecided', { requestId, cause: verdict.cause, count: left.length, error: verdict.error });
    telemetry.measure(`Undecided.${verdict.cause}`, left.length);
  }

  // Once anything may be stored, the caller needs each application's own outcome, and not one error for all.
  const failed = verdicts.find(({ error }) => error);
  if (failed && !verdicts.some(({ results, unknown }) => results.length > 0 || unknown)) {
    throw failed.cause === 'internal_error' ? new Error(failed.error) : new DatabaseUnavailable(false, failed.error);
  }

  const results = command.applicationIds.map((id) => byId.get(id) as Result);
  const replayed = verdicts.some((verdict) => verdict.replayed);
  const outcomes = countOutcomes(results);
  if (cause === 'job_stopped') delete outcomes[CAUSES[cause]];
  telemetry.info('decided', { userId: actor.userId, requestId, action, outcomes, replayed, dryRun, cause });
  if (!replayed && !dryRun) {
    for (const [outcome, count] of Object.entries(outcomes)) telemetry.measure(`Outcome.${outcome}`, count);
  }

  // Only a hint, so its failure must not cost the answer.
  const similarUserId = outcomes.forbidden && !cause && (await findSimilarUserId(db, actor.userId).catch(() => {}));
  return { requestId, results, replayed, dryRun, ...(cause && { cause }), ...(similarUserId && { similarUserId }) };
}

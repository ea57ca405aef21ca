import type { Turn } from '../lock/combining-lock.js';
import { describeError } from '../platform/telemetry.js';
import { abandonTask } from './abandon.js';
import type { Plan } from './plan.js';
import { type Task, undecided, type Verdict } from './round.js';
import { type Deciding, runAlone } from './run-round.js';

// What to do when Redis or PostgreSQL fails, or time runs out.

/** Logs how a turn at the lock went, and says what that means for the caller's task. */
export function verdictOf({ telemetry }: Deciding, task: Task, { ending, report }: Turn<Task, Verdict>): Verdict {
  const { tries, rounds, forged } = report;
  const waitedMs = Math.round(report.waitedMs);
  const fields = { lock: task.lockKey, userId: task.actor.userId, requestId: task.requestId, tries, waitedMs };

  telemetry.measure('LockWaitMs', waitedMs);
  for (const { size, release } of rounds) {
    telemetry.measure('RoundSize', size);
    if (release === 'lease_lost') telemetry.measure('LostLeases', 1);
    if (release !== 'released') telemetry.warn(release === 'failed' ? 'lock not released' : 'lease lost', fields);
  }
  if (forged > 0) telemetry.warn('unsigned entries dropped', { lock: task.lockKey, count: forged });

  if (ending.kind === 'timeout') {
    telemetry.warn('lock missed', fields);
    return undecided('lock_busy');
  }
  if (ending.kind === 'unavailable') {
    telemetry.warn('lock unavailable', { ...fields, error: ending.error.message });
    return undecided('redis_unavailable');
  }
  const { used, limit } = ending.outcome.results.findLast(({ quota }) => quota)?.quota ?? {};
  const message = rounds.length > 0 ? 'lock acquired' : 'served by the lock holder';
  telemetry.info(message, { ...fields, round: rounds.at(-1)?.size, used, limit });
  // Another holder reached the task only after its caller's wait had ended.
  return ending.outcome.cause === 'out_of_time' && rounds.length === 0 ? undecided('lock_busy') : ending.outcome;
}

/** Passes a decided task through. `queued` says that another holder may have run the task, or may still. */
export async function recover(deciding: Deciding, task: Task, first: Verdict, queued = false): Promise<Verdict> {
  let verdict = first;
  const sharedRoundFailed = first.cause === 'database_unavailable' && !first.error;
  if ((first.cause === 'redis_unavailable' || sharedRoundFailed) && !deciding.lock.required) {
    if (!sharedRoundFailed) deciding.telemetry.measure('DecidedWithoutLock', 1);
    verdict = await runAlone(deciding, task);
  }

  if (!verdict.cause || verdict.cause === 'key_reused' || verdict.cause === 'job_stopped') return verdict;
  const inDoubt = !task.dryRun && (queued || first.unknown || verdict.unknown);
  return verdict.error && !inDoubt ? { ...verdict, unknown: false } : settle(deciding, task, verdict);
}

/** "Nothing changed" is said only once the database has confirmed it, and will keep it so. */
async function settle({ db, telemetry }: Deciding, task: Task, { cause, error }: Verdict): Promise<Verdict> {
  try {
    // The first try may lose its wait to a blocked round, which then gives up the request's lock.
    const stored = await abandonTask(db, task).catch(() => abandonTask(db, task));
    return stored.results.length === task.applicationIds.length ? stored : { cause, error, ...stored };
  } catch (thrown) {
    telemetry.error('outcome unknown', { requestId: task.requestId, error: describeError(thrown) });
    return undecided('database_unavailable', { unknown: true });
  }
}

/** What a wrong guess can cause: a wrong lock may be busy or out of reach, and a wrong clock ends a task early. */
const CAUSED_BY_GUESSING: Verdict['cause'][] = ['lock_busy', 'redis_unavailable', 'out_of_time'];

/** Whether a guessed plan, which has one task, is certain to have changed nothing and may be the reason why. */
export function guessFailed({ plan, telemetry }: Deciding, [verdict]: Verdict[]): boolean {
  const [task] = plan.tasks;
  if (!task?.guessedGroupId || verdict?.unknown || !CAUSED_BY_GUESSING.includes(verdict?.cause)) return false;
  if (performance.now() > plan.answerBy) return false;
  telemetry.info('planning again', { requestId: task.requestId, guessedGroupId: task.guessedGroupId });
  return true;
}

/** Runs a command's next task, unless an earlier one makes that pointless, and stops waiting when the answer is due. */
export async function inTime({ answerBy }: Plan, earlier: Verdict[], run: () => Promise<Verdict>): Promise<Verdict> {
  const fatal = earlier.find(
    ({ cause, error }) => cause === 'key_reused' || (cause === 'database_unavailable' && error),
  );
  if (fatal) return undecided(fatal.cause);
  if (performance.now() > answerBy) return undecided('out_of_time');

  // The task's own deadline falls at the same moment, so it cannot begin to apply after this has answered.
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Verdict>((resolve) => {
    timer = setTimeout(resolve, answerBy - performance.now(), undecided('out_of_time', { unknown: true }));
  });
  return Promise.race([run(), late]).finally(() => clearTimeout(timer));
}

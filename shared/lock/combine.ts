import { type Ending, type Report, Turn } from './combining-lock.js';
import { CommitUnknown, LockTimeout, RedisUnavailable } from './errors.js';
import { admit, withLock } from './hold.js';
import { checkKeys } from './keys.js';
import { enclosing, type Lease, openLease, runUnder, type Site } from './lease.js';
import { type CallOptions, checkFunction, checkOptions, deadlineOf, demand, longestWaitMs } from './options.js';
import { termMs } from './term.js';
import { countdown } from './timers.js';

export interface CombineOptions<Task, Outcome, Db = unknown> extends Omit<CallOptions<Db>, 'required'> {
  key: string;
  /** Says what `work` does. Only callers with the same name run each other's tasks; all share the lock. */
  name: string;
  /** Signs what is stored in Redis. Give each stage its own. An unset variable is a `TypeError`. */
  secret: string | undefined;
  /** Travels as JSON, as does the outcome. */
  task: Task;
  /** The task's place in line, on a clock that all callers share. Now by default. */
  arrivalMs?: number;
  /** The most tasks for one call of `work`. The rest stay queued. */
  maxTasks?: number;
  /**
   * Runs tasks under the lock, oldest first, and returns one outcome for each, in order. Running one twice must be
   * harmless: its holder may die, or its caller take the lock just after it was served.
   */
  work(tasks: Task[], lease: Lease<Db>): Promise<Outcome[]>;
}

/** What a round tells a task's caller: its outcome, why there is none, or to run it alone since the round threw. */
type Reply<Outcome> = { outcome: Outcome } | { refusal: string } | { doubt: string } | 'run_alone';

/** With too few or too many outcomes, nobody can tell which is whose. */
class Miscount extends TypeError {}

/** The value as another process would get it, or undefined if JSON cannot carry it. */
function throughJson<T>(value: T): T | undefined {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

/** A task without a reply stays queued, so work that has finished gets one even for a bad result. */
function repliesTo<Outcome>(tasks: unknown[], outcomes: Outcome[]): Exclude<Reply<Outcome>, string>[] {
  const refused = { refusal: "The task ran, but work's result must be a list of outcomes that JSON can carry." };
  if (!Array.isArray(outcomes) || outcomes.length !== tasks.length) {
    throw new Miscount(
      `work's result must be a list of outcomes, one for each task, and it was given ${tasks.length}.`,
    );
  }
  return Array.from(outcomes, throughJson).map((outcome) => (outcome === undefined ? refused : { outcome }));
}

function check<Task, Outcome, Db>(options: CombineOptions<Task, Outcome, Db>) {
  const settings = checkOptions(options, ['key', 'name', 'secret', 'task', 'arrivalMs', 'maxTasks', 'work', 'context']);
  const { name, secret, arrivalMs = Date.now(), maxTasks = Infinity } = options;
  const [keys, task] = [checkKeys(options.key), throughJson(options.task)];
  demand(keys.length === 1, 'key', 'a single key in combine');
  demand(settings.required, 'required', 'true in combine');
  demand(typeof name === 'string' && name, 'name', 'a non-empty string');
  demand(typeof secret === 'string' && secret, 'secret', 'a non-empty string');
  demand(task !== undefined, 'task', 'a value that JSON can carry');
  demand(Number.isFinite(+arrivalMs), 'arrivalMs', 'a number');
  demand(maxTasks >= 1, 'maxTasks', `1 or more, not ${maxTasks}`);
  checkFunction(options.work, 'work');
  // Each name has a queue of its own, since the queue's key derives from the secret.
  return { settings, keys, maxTasks, task, arrivalMs, secret: JSON.stringify([name, secret]) };
}

export async function combine<Task, Outcome, Db>(
  site: Site,
  options: CombineOptions<Task, Outcome, Db>,
): Promise<Ending<Outcome> & Report> {
  const { settings, keys, maxTasks, ...entry } = check(options);
  // Other callers would be told of outcomes that the enclosing transaction may yet roll back.
  demand(!enclosing()?.transaction, 'combine', 'called outside a lock that has postgres');
  const deadlineMs = admit(keys, deadlineOf(options.context));
  const waitMs = Math.min(settings.waitMs, longestWaitMs(deadlineMs(), settings.leaseMs));
  const waitLeftMs = countdown(waitMs);
  const turn = new Turn<Task, Reply<Outcome>>(site.store, {
    ...entry,
    key: keys[0] as string,
    waitMs,
    get leaseMs() {
      return termMs(settings.leaseMs, deadlineMs());
    },
  });
  const run = async (tasks: Task[], lease: Lease<Db>) => repliesTo(tasks, await options.work(tasks, lease));

  try {
    while (await turn.take()) {
      const { token, leftMs, report } = turn;
      const tasks = turn.tasks.slice(0, maxTasks);
      const takenAt = performance.now();
      site.emit({ type: 'acquired', keys, waitedMs: report.waitedMs });
      let replies: Reply<Outcome>[] = tasks.map(() => 'run_alone');
      try {
        const holding = await openLease(site, { keys, token, leftMs, waitedMs: report.waitedMs }, settings, deadlineMs);
        replies = await runUnder(holding, (lease) => run(tasks, lease));
      } catch (error) {
        // With more tasks than its own, the caller cannot tell whose error this is.
        if (turn.tasks.length === 1) throw error;
        if (error instanceof Miscount) replies.fill({ refusal: error.message });
        if (error instanceof CommitUnknown) replies.fill({ doubt: error.message });
      } finally {
        await turn.release(replies);
        site.emit({ type: 'released', keys, heldMs: performance.now() - takenAt });
      }
    }
  } finally {
    site.store.afterDoubt(turn.token, () => turn.leave());
  }

  const { ending, report } = turn;
  if (ending.kind !== 'done') {
    const error = ending.kind === 'unavailable' ? ending.error : new LockTimeout(`${keys} was still held.`);
    site.emit({ type: 'missed', keys, error });
    return { ...ending, ...report };
  }

  let reply = ending.outcome;
  if (reply === 'run_alone') {
    // The caller may have rejoined the queue just before its reply came.
    await turn.leave();
    let started = false;
    try {
      const rest = { ...settings, waitMs: Math.max(0, waitLeftMs()) };
      reply = await withLock(site, keys, rest, deadlineMs, async (lease) => {
        started = true;
        return (await run([entry.task], lease))[0] as Exclude<Reply<Outcome>, string>;
      });
    } catch (error) {
      // The round that threw may have done a part of the task.
      if (!started && error instanceof LockTimeout) return { kind: 'timeout', ...report, queued: true };
      if (!started && error instanceof RedisUnavailable) return { kind: 'unavailable', error, ...report, queued: true };
      throw error;
    }
  }
  if ('doubt' in reply) throw new CommitUnknown(reply.doubt);
  if ('refusal' in reply) throw new TypeError(reply.refusal);
  return { kind: 'done', outcome: reply.outcome, ...report };
}

import { AsyncLocalStorage } from 'node:async_hooks';
import type { LockEvent } from './events.js';
import { type GuardClient, type GuardTimes, guard, keepAwake } from './guard.js';
import { inOrder } from './keys.js';
import type { Store } from './lock-store.js';
import { longestWaitMs, type Settings } from './options.js';
import { type Grant, startTerm } from './term.js';
import { later } from './timers.js';
import { connect, type Transaction, transact } from './transaction.js';

/** How long PostgreSQL gets for a new connection or a commit, unless the lease is longer. */
const REPLY_MS = 10_000;
/** The end of an invocation, which is kept for its answer. */
export const ANSWER_MS = 50;

export interface Lease<Db = unknown> {
  /** Every key that is held, those of enclosing locks too, sorted. */
  readonly keys: readonly string[];
  readonly waitedMs: number;
  /** False if the work runs without the lock, because Redis was unavailable and `required` is false. */
  readonly acquired: boolean;
  /** Aborts with `LeaseLost` once any of the keys may have passed to someone else. */
  readonly signal: AbortSignal;
  /** With `postgres`, the client of the guarded transaction. */
  readonly db: Db;
  /**
   * For a transaction of your own: takes the keys' PostgreSQL advisory locks until it ends, so that what follows runs
   * alone whatever becomes of the lease. Call it after BEGIN and before the first read. Throws `GuardRefused` outside
   * a READ COMMITTED transaction, and `LockTimeout`.
   */
  guard(client: GuardClient, times?: GuardTimes): Promise<void>;
}

/** What the calls of one `createLock` share. */
export interface Site {
  store: Store;
  emit(event: LockEvent): void;
}

/** A lease while its work runs. */
export interface Holding<Db = unknown> {
  readonly lease: Lease<Db>;
  readonly outer: Holding | undefined;
  readonly transaction: Transaction | undefined;
  readonly ended: boolean;
  deadlineMs(): number;
  /** For work that has returned: commits, or throws. */
  commit(): Promise<void>;
  /** For work that has thrown. */
  fail(error: unknown): Promise<void>;
  /** For work that may still be running: aborts the signal, rolls back, and leaves the lease to run out. */
  abandon(why: string): Error;
}

/** Follows the work through its awaits, so that a lock taken within it knows what is held already. */
export const scope = new AsyncLocalStorage<Holding | null>();

export function enclosing(): Holding | undefined {
  let holding = scope.getStore() ?? undefined;
  while (holding?.ended) holding = holding.outer;
  return holding;
}

/** Runs `check` before each read of the signal, since a process that was stopped runs on before its timers fire. */
function checkedOnRead(signal: AbortSignal, check: () => unknown): AbortSignal {
  let adding = false;
  // Node reads `aborted` just before it adds a listener, which would never hear of an abort at that moment.
  signal.addEventListener = (...args: Parameters<AbortSignal['addEventListener']>) => {
    adding = true;
    try {
      AbortSignal.prototype.addEventListener.apply(signal, args);
    } finally {
      adding = false;
    }
  };
  for (const name of ['aborted', 'reason', 'throwIfAborted']) {
    Object.defineProperty(signal, name, {
      get() {
        if (!adding) check();
        return Reflect.get(AbortSignal.prototype, name, signal);
      },
    });
  }
  return signal;
}

/** Looks after a grant until its work ends, and with `postgres` begins the guarded transaction. */
export async function openLease<Db>(
  { store, emit }: Site,
  grant: Grant,
  settings: Settings<Db>,
  deadlineMs: () => number,
): Promise<Holding<Db>> {
  const { postgres, leaseMs, waitMs } = settings;
  const outer = enclosing();
  const keys = inOrder([...grant.keys, ...(outer?.lease.keys ?? [])]);
  const term = startTerm(store, grant, settings, deadlineMs);
  term.signal.addEventListener('abort', () => emit({ type: 'lost', keys: grant.keys, error: term.signal.reason }));
  const held = (): boolean => term.check() && !outer?.lease.signal.aborted;
  const signal = checkedOnRead(AbortSignal.any(outer ? [term.signal, outer.lease.signal] : [term.signal]), held);

  // A second transaction would wait for the guard of the first, so a nested lock joins it.
  const joined = !postgres || postgres === outer?.transaction?.pool ? outer?.transaction : undefined;
  const leave = joined?.join();
  let own: Transaction | undefined;
  let ended = false;

  function abandon(why: string): Error {
    const error = term.lose(why);
    (own ?? joined)?.discard(error);
    return error;
  }
  const outOfTime = (): Error => abandon('the invocation is out of time');
  const deadline = later(outOfTime, deadlineMs());

  async function end(last: (tooLate?: Error) => Promise<void> | void): Promise<void> {
    try {
      await last(leave?.());
    } finally {
      ended = true;
      term.check();
      term.stop();
      clearTimeout(deadline);
    }
  }

  const fail = (error: unknown): Promise<void> => end(() => (own ? own.rollBack() : joined?.doom(error)));

  async function guardKeys(client: GuardClient, times?: GuardTimes): Promise<void> {
    // Called within a nested lock, an outer lease guards that one's keys too.
    const all = inOrder([...keys, ...(enclosing()?.lease.keys ?? [])]);
    const idleMs = await guard(client, all, leaseMs, longestWaitMs(deadlineMs(), leaseMs), times);
    if (client !== joined?.db) keepAwake(client, idleMs, held);
  }

  const patienceMs = Math.max(leaseMs, REPLY_MS);
  // A commit that begins at the last moment still gets a chance.
  const replyMs = (): number => Math.min(patienceMs, Math.max(deadlineMs() - ANSWER_MS, ANSWER_MS));
  let silence: NodeJS.Timeout | undefined;
  try {
    outer?.lease.signal.throwIfAborted();
    if (postgres && !joined) {
      const mostMs = longestWaitMs(deadlineMs(), leaseMs);
      const client = await connect(postgres, Math.min(waitMs, mostMs), Math.min(patienceMs, mostMs));
      own = transact(postgres, client, replyMs, ({ message }) => abandon(`its PostgreSQL session ended (${message})`));
      // The guard's own wait ends sooner.
      silence = later(() => abandon('PostgreSQL did not answer'), 3 * patienceMs);
      await own.begin();
    }
    const guarded = own ?? joined;
    if (guarded) await guardKeys(guarded.db);
    if (deadlineMs() <= 0) throw outOfTime();
  } catch (error) {
    await end(() => own?.rollBack());
    throw error;
  } finally {
    clearTimeout(silence);
  }

  const transaction = own ?? joined;
  const acquired = grant.leftMs !== undefined && outer?.lease.acquired !== false;
  return {
    lease: { keys, waitedMs: grant.waitedMs, acquired, signal, db: transaction?.db as Db, guard: guardKeys },
    outer,
    transaction,
    get ended() {
      return ended;
    },
    deadlineMs,
    commit() {
      // A lost lease is no reason not to commit, since the guard has held. But past the deadline nobody hears of it.
      if (deadlineMs() <= 0) outOfTime();
      return end((tooLate) => (tooLate ? Promise.reject(tooLate) : own?.commit()));
    },
    fail,
    abandon,
  };
}

/** Runs the work under the lease, and ends that. */
export async function runUnder<Db, T>(holding: Holding<Db>, work: (lease: Lease<Db>) => T): Promise<Awaited<T>> {
  let value: Awaited<T>;
  try {
    value = await scope.run(holding, work, holding.lease);
  } catch (error) {
    await holding.fail(error);
    throw error;
  }
  await holding.commit();
  return value;
}

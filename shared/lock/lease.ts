import { LeaseLost, LockTimeout } from './errors.js';
import { type GuardClient, type GuardTimes, guard } from './guard.js';
import { type LockStore, newToken, type RedisUnavailable } from './lock-store.js';
import type { LockOptions } from './options.js';
import { pace } from './pacing.js';
import { countdown, later } from './timers.js';

/** Leaves time for a second try when one renewal fails. */
const RENEWALS_PER_LEASE = 3;

export interface Lease {
  /** False if the work runs without the lock, because Redis was unavailable and `required` is false. */
  readonly acquired: boolean;
  /** Aborts with `LeaseLost` once the lease has run out, or a renewal has found the lock gone or with another holder. */
  readonly signal: AbortSignal;
  /**
   * Takes the key's PostgreSQL advisory lock until the client's transaction ends, so that what follows runs alone
   * whatever becomes of the lease. Call it after BEGIN and before the first read. Throws `GuardRefused` outside a
   * READ COMMITTED transaction, and `LockTimeout`.
   */
  guard(client: GuardClient, times?: GuardTimes): Promise<void>;
}

export interface Holding {
  lease: Lease;
  /** For work that has ended. It never fails: the lease frees a lock whose release does. */
  finish(): Promise<unknown>;
  /** For work that may still be running: aborts the signal, and leaves the lease to run out. */
  abandon(why: string): void;
}

/** What bounds a lease from outside. */
export interface Invocation {
  leftMs(): number;
  ended(): boolean;
}

const UNBOUNDED: Invocation = { leftMs: () => Infinity, ended: () => false };

/** Runs `check` before each read of the signal, since a process that was stopped runs on before its timers fire. */
function checkedOnRead(signal: AbortSignal, check: () => void): AbortSignal {
  for (const name of ['aborted', 'reason', 'throwIfAborted']) {
    Object.defineProperty(signal, name, {
      get() {
        check();
        return Reflect.get(AbortSignal.prototype, name, signal);
      },
    });
  }
  return signal;
}

/** Waits for the lock, and looks after its lease until `finish` or `abandon`. */
export async function hold(
  store: LockStore,
  key: string,
  { leaseMs, waitMs, renew, required }: Required<LockOptions>,
  invocation = UNBOUNDED,
): Promise<Holding> {
  const token = newToken();
  const controller = new AbortController();
  let leaseLeftMs = (): number => Infinity;
  let watching = true;
  let acquired = true;
  let expiry: NodeJS.Timeout | undefined;
  let renewal: NodeJS.Timeout | undefined;

  /** Counts the lease from before the request is sent, so that it never ends later here than in Redis. */
  const ask = async (send: (ms: number) => Promise<unknown>): Promise<boolean> => {
    const ms = Math.max(1, Math.min(leaseMs, Math.floor(invocation.leftMs())));
    const left = countdown(ms);
    if (!(await send(ms))) return false;
    leaseLeftMs = left;
    return true;
  };

  const stop = (): void => {
    watching = false;
    clearTimeout(expiry);
    clearTimeout(renewal);
  };

  const abandon = (why: string): void => {
    stop();
    controller.abort(new LeaseLost(`The lease on ${key} is lost: ${why}.`));
  };

  const check = (): void => {
    if (watching && leaseLeftMs() <= 0) abandon('it ran out');
  };

  const watchExpiry = (): void => {
    check();
    if (watching) expiry = later(watchExpiry, leaseLeftMs());
  };

  const renewLater = (): void => {
    if (!watching) return;
    const dueMs = leaseLeftMs() - leaseMs + leaseMs / RENEWALS_PER_LEASE;
    // After a failed or slow renewal the next is overdue, and gets a short pause instead.
    renewal = later(renewNow, Math.max(dueMs, leaseMs / 10));
  };

  const renewNow = async (): Promise<void> => {
    check();
    if (!watching || invocation.ended()) return;
    const last = invocation.leftMs() <= leaseMs;
    // A failure says nothing about the holder, so the lease stands for as long as it had left.
    const renewed = await ask((ms) => store.renew(key, token, ms)).catch(() => undefined);
    if (watching && renewed === false) abandon('the lock is gone or has another holder');
    if (!(renewed && last)) renewLater();
  };

  const free = (): Promise<unknown> => store.release(key, token).catch(() => {});
  const pacing = pace(waitMs);
  try {
    while (!(await ask((ms) => store.acquire(key, token, ms)))) {
      if (pacing.expired()) throw new LockTimeout(`${key} was still held after ${waitMs} ms.`);
      await pacing.pause();
    }
    watchExpiry();
    if (renew && invocation.leftMs() > leaseMs) renewLater();
  } catch (error) {
    // Redis may have granted the lock and lost the reply. Nobody waits on a Redis that has just failed.
    if ((error as RedisUnavailable).maybeActed) void free();
    if (required || error instanceof LockTimeout) throw error;
    acquired = false;
  }

  return {
    lease: {
      acquired,
      signal: checkedOnRead(controller.signal, check),
      guard: (client, times) => guard(client, key, leaseMs, invocation.leftMs(), times),
    },
    async finish() {
      check();
      stop();
      if (acquired) await free();
    },
    abandon,
  };
}

import { LeaseLost } from './errors.js';
import type { Store } from './lock-store.js';
import type { Settings } from './options.js';
import { countdown, later } from './timers.js';

/** Leaves time for a second try when one renewal fails. */
const RENEWALS_PER_LEASE = 3;

/** What the store gave a caller. */
export interface Grant {
  keys: string[];
  token: string;
  waitedMs: number;
  /** Tells what is left of the first lease. Missing if the caller goes on without the lock. */
  leftMs?: () => number;
}

export interface Term {
  signal: AbortSignal;
  /** Notices a lease that has run out, and tells whether the term goes on. */
  check(): boolean;
  /** Stops renewing, and aborts the signal. */
  lose(why: string): LeaseLost;
  /** Stops renewing. */
  stop(): void;
}

/** No lease outlasts the invocation. */
export const termMs = (leaseMs: number, deadlineMs: number): number =>
  Math.max(1, Math.min(leaseMs, Math.floor(deadlineMs)));

/** Keeps the time of one grant: renews it, and aborts the signal once it may have passed to someone else. */
export function startTerm(
  store: Store,
  { keys, token, leftMs: firstLeftMs }: Grant,
  { leaseMs, renew }: Settings,
  deadlineMs: () => number,
): Term {
  const controller = new AbortController();
  let leftMs = firstLeftMs ?? deadlineMs;
  let running = true;
  let expiry: NodeJS.Timeout | undefined;
  let renewal: NodeJS.Timeout | undefined;

  function stop(): void {
    running = false;
    clearTimeout(expiry);
    clearTimeout(renewal);
  }

  function lose(why: string): LeaseLost {
    const error = new LeaseLost(`The lease on ${keys.join(', ')} is lost: ${why}.`);
    if (running) controller.abort(error);
    stop();
    return error;
  }

  function check(): boolean {
    if (running && leftMs() <= 0) lose('it ran out');
    return running;
  }

  function watchExpiry(): void {
    if (check()) expiry = later(watchExpiry, leftMs());
  }

  function renewLater(): void {
    const dueMs = leftMs() - leaseMs + leaseMs / RENEWALS_PER_LEASE;
    // After a failed or slow renewal the next is overdue, and gets a short pause instead.
    if (running) renewal = later(renewNow, Math.max(dueMs, leaseMs / 10));
  }

  async function renewNow(): Promise<void> {
    if (!check()) return;
    const ms = termMs(leaseMs, deadlineMs());
    // Counted from before the request is sent, so that it never ends later here than in Redis.
    const renewedLeftMs = countdown(ms);
    // A failure says nothing about the holder, so the lease stands for as long as it had left.
    const renewed = await store.renew(keys, token, ms).catch(() => undefined);
    if (renewed) leftMs = renewedLeftMs;
    if (renewed === false) lose('the lock is gone or has another holder');
    if (!renewed || ms === leaseMs) renewLater();
  }

  expiry = later(watchExpiry, leftMs());
  if (renew && firstLeftMs && deadlineMs() > leaseMs) renewLater();
  store.onLoss?.(keys, () => lose('the lock is gone or has another holder'));
  return { signal: controller.signal, check, lose, stop };
}

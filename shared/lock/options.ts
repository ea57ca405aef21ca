import { countdown } from './timers.js';
import type { Pool } from './transaction.js';

export interface LockTimes {
  /** The lock frees itself this long after it was taken or last renewed. 3,000 by default. */
  leaseMs?: number;
  /** How long to wait for the lock before `LockTimeout`. 10,000 by default. */
  waitMs?: number;
}

export interface LockOptions<Db = unknown> extends LockTimes {
  /** A pg pool. The work runs in a guarded transaction on `db`, which commits if it returns and not if it throws. */
  postgres?: Pool<Db>;
  /** Renews the lease while the work runs. On by default. */
  renew?: boolean;
  /** With `false` the work runs without the lock when Redis is unavailable, for work that is guarded. */
  required?: boolean;
}

/** What the lock uses of Lambda's context. */
export interface Invocation {
  getRemainingTimeInMillis?(): number;
}

export interface CallOptions<Db = unknown> extends LockOptions<Db> {
  /** Lambda's context, whose deadline bounds the wait and the lease. */
  context?: Invocation;
}

export interface Settings<Db = unknown> extends Required<Omit<LockOptions, 'postgres'>> {
  postgres: Pool<Db> | undefined;
}

export function demand(valid: unknown, name: string, rule: string): asserts valid {
  if (!valid) throw new TypeError(`${name} must be ${rule}.`);
}

export const checkDuration = (ms: number, name: string): void => demand(ms >= 0, name, `0 or more, not ${ms}`);

export const checkFunction = (given: unknown, name: string): void =>
  demand(typeof given === 'function', name, 'a function');

/** An option that was ignored, such as another library's `ttl`, would leave its caller trusting it. */
export function checkNames(options: object, known: string[]): void {
  demand(typeof options === 'object' && options, 'The options', 'an object');
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`${unknown} is not an option here. The options are ${known.join(', ')}.`);
}

/** Fills in the defaults. `more` names the caller's own options. A time may be text, as from the environment. */
export function checkOptions<Db>(options: LockOptions<Db>, more: string[]): Settings<Db> {
  checkNames(options, [...more, 'postgres', 'leaseMs', 'waitMs', 'renew', 'required']);
  const { postgres, leaseMs = 3_000, waitMs = 10_000, renew = true, required = true } = options;
  // A pool that is missing by mistake would mean no guard.
  demand(!('postgres' in options) || typeof postgres?.idleCount === 'number', 'postgres', 'a pg Pool');
  demand(Number.isSafeInteger(+leaseMs) && leaseMs > 0, 'leaseMs', `a whole number above 0, not ${leaseMs}`);
  checkDuration(waitMs, 'waitMs');
  demand(typeof renew === 'boolean', 'renew', 'true or false');
  demand(typeof required === 'boolean', 'required', 'true or false');
  return { postgres, leaseMs: +leaseMs, waitMs: +waitMs, renew, required };
}

/** Returns a function that tells how long the invocation has left, less `keptMs`. */
export const deadlineOf = (context: Invocation | undefined, keptMs = 0): (() => number) =>
  countdown((context?.getRemainingTimeInMillis?.() ?? Infinity) - keptMs);

/** A wait leaves the work a whole lease, or half of the time if that is less. */
export const longestWaitMs = (leftMs: number, leaseMs: number): number =>
  Math.floor(Math.max(leftMs - leaseMs, leftMs / 2, 0));

export interface LockTimes {
  /** The lock frees itself this long after it was taken or last renewed, even if the work runs on. 3,000 by default. */
  leaseMs?: number;
  /** How long to wait for the lock before `LockTimeout`. 10,000 by default. */
  waitMs?: number;
}

export interface LockOptions extends LockTimes {
  /** Renews the lease while the work runs. On by default in the middleware, and off in `withLock`. */
  renew?: boolean;
  /** With `false` the work runs without the lock when Redis is unavailable, for work that calls `guard`. */
  required?: boolean;
}

export function demand(valid: unknown, name: string, rule: string): asserts valid {
  if (!valid) throw new TypeError(`${name} must be ${rule}.`);
}

export const checkDuration = (ms: number, name: string): void => demand(ms >= 0, name, `0 or more, not ${ms}`);

export const checkWork = (work: unknown): void => demand(typeof work === 'function', 'work', 'a function');

/** An id that is a number counts as its text. */
export function checkKey(key: unknown): string {
  demand((typeof key === 'string' && key) || Number.isFinite(key), 'key', 'a non-empty string');
  return String(key);
}

/** Fills in the defaults. A time may be text, as it is when it comes from the environment. */
export function checkOptions(options: LockOptions, renewByDefault = false): Required<LockOptions> {
  const { leaseMs = 3_000, waitMs = 10_000, renew = renewByDefault, required = true } = options;
  demand(Number.isSafeInteger(+leaseMs) && leaseMs > 0, 'leaseMs', `a whole number above 0, not ${leaseMs}`);
  checkDuration(waitMs, 'waitMs');
  return { leaseMs: +leaseMs, waitMs: +waitMs, renew, required };
}

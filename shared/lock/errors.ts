/** The work did not run, and may be asked for again. @middy/http-error-handler answers it with a 503. */
export class TryAgain extends Error {
  readonly statusCode = 503;
  readonly expose = true;
  readonly headers: Record<string, string> = { 'Retry-After': '1' };
}

/** The wait for the lock, its guard or a connection ended. */
export class LockTimeout extends TryAgain {
  override readonly name = 'LockTimeout';
}

/** Redis is down, timed out or returned an error. This says nothing about whether the lock is held. */
export class RedisUnavailable extends TryAgain {
  override readonly name = 'RedisUnavailable';
  /** False if nothing was sent. */
  readonly maybeActed: boolean;

  constructor(message: string, maybeActed: boolean) {
    super(message);
    this.maybeActed = maybeActed;
  }
}

/** The reason of `lease.signal`: someone else may hold the lock by now. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** The work ran, and its transaction may or may not have been committed. */
export class CommitUnknown extends Error {
  override readonly name = 'CommitUnknown';
}

/** The caller asked for a key that it holds, and would have waited for itself. */
export class LockReentered extends Error {
  override readonly name = 'LockReentered';
}

/** `guard` would not protect this client's work. */
export class GuardRefused extends Error {
  override readonly name = 'GuardRefused';
}

/** The lock was still held when the wait ended. */
export class LockTimeout extends Error {
  override readonly name = 'LockTimeout';
}

/** The reason of `lease.signal`: someone else may hold the lock by now. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** `guard` would not protect this client's work. */
export class GuardRefused extends Error {
  override readonly name = 'GuardRefused';
}

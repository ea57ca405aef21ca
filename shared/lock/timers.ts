/** The most that a Node timer or a PostgreSQL timeout can be set to. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** The nearest time that a Node timer or a PostgreSQL timeout takes. */
export const timerMs = (ms: number): number => Math.ceil(Math.min(Math.max(ms, 1), MAX_TIMER_MS));

/** A timer that keeps no process alive. */
export const later = (run: () => void, ms: number): NodeJS.Timeout => setTimeout(run, timerMs(ms)).unref();

/** Stops waiting for `reply` after `ms`, with a `TimeoutError`. */
export const within = <T>(ms: number, reply: Promise<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    const timer = later(() => reject(new DOMException('timed out', 'TimeoutError')), ms);
    reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });

/**
 * Returns a function that tells how much of `ms` is left, by whichever clock has moved further. The monotonic clock
 * may stand still while a Lambda is frozen, and the wall clock may be set back.
 */
export function countdown(ms: number): () => number {
  const wall = Date.now();
  const monotonic = performance.now();
  return () => ms - Math.max(Date.now() - wall, performance.now() - monotonic);
}

/**
 * Returns a function that tells how much of `ms` is left, by whichever clock has moved further. The monotonic clock
 * may stand still while a Lambda is frozen, and the wall clock may be set back.
 */
export function countdown(ms: number): () => number {
  const wall = Date.now();
  const monotonic = performance.now();
  return () => ms - Math.max(Date.now() - wall, performance.now() - monotonic);
}

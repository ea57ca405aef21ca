import { setTimeout as sleep } from 'node:timers/promises';

/** Polling faster is pointless, since an outcome takes at least one transaction. */
const ROUND_MS = 12;
const TRIPS_BETWEEN_LOOKS = 1.5;
const MIN_PAUSE_MS = 10;
const MAX_PAUSE_MS = 250;
const SLOWDOWN = 8;

/**
 * Paces one caller's polling of a lock, since Upstash bills every poll. The pause grows with the time that the last
 * poll took, which rises when Redis or the network is busy, and with how long the caller has waited.
 */
export class Pacing {
  readonly #started = performance.now();
  #woke = this.#started;
  #headStartMs = ROUND_MS;
  readonly #waitMs: number;

  constructor(waitMs: number) {
    this.#waitMs = waitMs;
  }

  get waitedMs(): number {
    return performance.now() - this.#started;
  }

  get expired(): boolean {
    return this.waitedMs >= this.#waitMs;
  }

  /** The jitter keeps waiters from all polling at the same moment. */
  async pause(): Promise<void> {
    const byTrips = (performance.now() - this.#woke) * TRIPS_BETWEEN_LOOKS + this.#headStartMs;
    const typicalMs = Math.min(Math.max(MIN_PAUSE_MS, byTrips, this.waitedMs / SLOWDOWN), MAX_PAUSE_MS);
    await sleep(Math.max(0, Math.min(typicalMs * (0.5 + Math.random()), this.#waitMs - this.waitedMs)));
    this.#woke = performance.now();
    this.#headStartMs = 0;
  }
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A waiter is served by the round after the one under way, so its first look comes about that much later. */
const FIRST_LOOK_MS = 30;
const TRIPS_TO_FIRST_LOOK = 2;
const TRIPS_BETWEEN_LOOKS = 1.5;
const MIN_PAUSE_MS = 10;
const MAX_PAUSE_MS = 250;
const SLOWDOWN = 8;

export interface Pacing {
  elapsedMs(): number;
  expired(): boolean;
  /** The jitter keeps waiters from all polling at the same moment. */
  pause(): Promise<void>;
}

/**
 * Paces one caller's polling of a lock, since Upstash bills every poll. The pause grows with the time that the last
 * poll took, which rises when Redis or the network is busy, and with how long the caller has waited.
 */
export function pace(waitMs: number): Pacing {
  const started = performance.now();
  const elapsedMs = (): number => performance.now() - started;
  let wokeAtMs = 0;
  return {
    elapsedMs,
    expired: () => elapsedMs() >= waitMs,
    async pause() {
      const nowMs = elapsedMs();
      const byTrips = wokeAtMs ? (nowMs - wokeAtMs) * TRIPS_BETWEEN_LOOKS : nowMs * TRIPS_TO_FIRST_LOOK + FIRST_LOOK_MS;
      const typicalMs = Math.min(Math.max(MIN_PAUSE_MS, byTrips, nowMs / SLOWDOWN), MAX_PAUSE_MS);
      await sleep(Math.max(0, Math.min(typicalMs * (0.75 + Math.random() / 2), waitMs - nowMs)));
      wokeAtMs = elapsedMs();
    },
  };
}

/**
 * A circuit breaker: after a service times out, calls skip it for a pause that doubles while the timeouts go on.
 * An error reply does not trip it, since that arrives at once and costs the caller no time.
 */
export class Breaker {
  #pauseMs = 0;
  #pausedUntil = 0;
  readonly #firstPauseMs: number;
  readonly #maxPauseMs: number;

  constructor(firstPauseMs: number, maxPauseMs: number) {
    this.#firstPauseMs = firstPauseMs;
    this.#maxPauseMs = maxPauseMs;
  }

  get paused(): boolean {
    return performance.now() < this.#pausedUntil;
  }

  async watch<T>(call: Promise<T>): Promise<T> {
    try {
      const reply = await call;
      this.#pauseMs = 0;
      this.#pausedUntil = 0;
      return reply;
    } catch (error) {
      if ((error as Error).name === 'TimeoutError' && !this.paused) {
        this.#pauseMs = Math.min(this.#pauseMs * 2 || this.#firstPauseMs, this.#maxPauseMs);
        this.#pausedUntil = performance.now() + this.#pauseMs;
      }
      throw error;
    }
  }
}

/**
 * Remembers that a service was silent, so that not every call pays its timeout. A refusal comes at once and costs
 * nothing, so it is not remembered. The pause doubles while the silence lasts.
 */
export class Breaker {
  private pauseMs = 0;
  private pausedUntil = 0;

  constructor(
    private readonly firstPauseMs: number,
    private readonly maxPauseMs: number,
  ) {}

  get paused(): boolean {
    return performance.now() < this.pausedUntil;
  }

  async watch<T>(call: Promise<T>): Promise<T> {
    try {
      const reply = await call;
      this.pauseMs = 0;
      this.pausedUntil = 0;
      return reply;
    } catch (error) {
      if ((error as Error).name === 'TimeoutError' && !this.paused) {
        this.pauseMs = Math.min(this.pauseMs * 2 || this.firstPauseMs, this.maxPauseMs);
        this.pausedUntil = performance.now() + this.pauseMs;
      }
      throw error;
    }
  }
}

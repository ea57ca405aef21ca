import { setTimeout } from 'node:timers/promises';

const PAUSE_AFTER_ERROR_MS = 2_000;

export interface RepeatOptions {
  pauseMs: number;
  onError(error: Error): void;
}

export interface Repeating {
  /** Aborts the task's signal, and waits for the run that is under way. */
  stop(): Promise<void>;
}

/** Runs a task again and again, one run at a time, until stopped. A run that fails does not end it. */
export function repeat(task: (signal: AbortSignal) => Promise<unknown>, options: RepeatOptions): Repeating {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      let { pauseMs } = options;
      try {
        await task(signal);
      } catch (error) {
        if (!signal.aborted) options.onError(error as Error);
        pauseMs = Math.max(pauseMs, PAUSE_AFTER_ERROR_MS);
      }
      await setTimeout(pauseMs, undefined, { signal }).catch(() => {}); // Stopping cuts the pause short.
    }
  }

  const ended = loop();
  return {
    stop() {
      stopping.abort();
      return ended;
    },
  };
}

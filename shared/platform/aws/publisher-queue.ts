import { Breaker } from '../../lock/breaker.js';
import { describeError, type Telemetry } from '../telemetry.js';
import type { AwsCredentials } from './call.js';
import { callQueue } from './queue.js';

const WAKE_TIMEOUT_MS = 250;
const PAUSE_MS = { first: 1_000, max: 30_000 };

/** A message here says only "look at the log", so any may be lost or repeated. */
export interface PublisherQueue {
  send(delaySeconds?: number): Promise<void>;
  /** For a writer whose caller is waiting: brief, and never fails. The sweep makes up for one that is lost. */
  wake(): Promise<void>;
}

export function connectPublisherQueue(credentials: AwsCredentials, url: string, telemetry: Telemetry): PublisherQueue {
  const breaker = new Breaker(PAUSE_MS.first, PAUSE_MS.max);
  const send = (DelaySeconds = 0, timeoutMs?: number): Promise<void> =>
    callQueue(credentials, url, 'SendMessage', { MessageBody: 'wake', DelaySeconds }, timeoutMs);
  return {
    send,
    async wake() {
      if (breaker.paused) return;
      await breaker
        .watch(send(0, WAKE_TIMEOUT_MS))
        .catch((error) => telemetry.warn('publisher not woken', { error: describeError(error) }));
    },
  };
}

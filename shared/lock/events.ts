import type { LeaseLost, LockTimeout, RedisUnavailable } from './errors.js';

export type LockEvent = { keys: readonly string[] } & (
  | { type: 'acquired'; waitedMs: number }
  | { type: 'released'; heldMs: number }
  | { type: 'missed'; error: LockTimeout | RedisUnavailable }
  | { type: 'lost'; error: LeaseLost }
  | { type: 'record_failed'; messageId: string; error: unknown }
);

export interface EventOptions {
  /** For logs and metrics. It replaces the default, which warns of a lost lease and of a failed SQS record. */
  onEvent?(event: LockEvent): void;
}

/** Nothing else would tell of these two. */
function warn(event: LockEvent): void {
  if (event.type === 'lost') console.warn(event.error.message);
  if (event.type === 'record_failed') console.warn(`The SQS record ${event.messageId} failed.`, event.error);
}

/** A listener that fails must not keep a lock from its release. */
export const emitter =
  (onEvent = warn) =>
  (event: LockEvent): void =>
    void (async () => onEvent(event))().catch((error) => console.warn('onEvent failed.', error));

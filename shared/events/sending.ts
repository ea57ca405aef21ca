import { setTimeout as sleep } from 'node:timers/promises';
import type { Topic, TopicMessage } from '../platform/aws/topic.js';
import { describeError } from '../platform/telemetry.js';
import { inBatches } from './messages.js';

const CALLS_IN_FLIGHT = 16;
const MAX_TRIES = 3;
const RETRY_PAUSE_MS = 100;

export interface Sent {
  /** How many messages SNS took before the first that it did not. */
  count: number;
  error?: string;
}

/** Sends until all are taken, a batch has failed every try, or `goOn` says no. No call outlives it. */
export async function sendAll(topic: Topic, messages: TopicMessage[], goOn: () => boolean): Promise<Sent> {
  const taken = new Set<string>();
  let error: string | undefined;

  async function send(batch: TopicMessage[], tries = 1): Promise<void> {
    if (error || !goOn()) return;
    const { takenIds, fault = 'SNS did not confirm a message' } = await topic
      .publish(batch)
      .catch((thrown) => ({ takenIds: [], fault: describeError(thrown) }));
    for (const id of takenIds) taken.add(id);
    const rest = batch.filter(({ id }) => !taken.has(id));
    if (rest.length === 0) return;
    if (tries === MAX_TRIES) error = fault;
    else await sleep(RETRY_PAUSE_MS * tries).then(() => send(rest, tries + 1));
  }

  // The lanes share one iterator, so each takes the next batch that no other has.
  const batches = inBatches(messages).values();
  const lanes = Array.from({ length: CALLS_IN_FLIGHT }, async () => {
    for (const batch of batches) await send(batch);
  });
  await Promise.all(lanes);
  const firstLeft = messages.findIndex(({ id }) => !taken.has(id));
  return { count: firstLeft < 0 ? messages.length : firstLeft, error };
}

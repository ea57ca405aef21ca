import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client.js';

const POLL_EVERY_MS = 300;
const EXPIRE_EVERY_MS = 1_000;
const DRAIN_MS = 20_000;

/** Lambda's poller for the publisher's queue. A wake-up that fails is left to the sweep. */
export async function pollWakeUps({ stage, caller, handler }: Client, goOn: () => boolean): Promise<void> {
  while (goOn()) {
    if (stage.topic.receive()) await caller.trigger(handler, 'publish');
    await sleep(POLL_EVERY_MS);
  }
}

/** Ends the publisher's lease early, whether its holder is dead or still at work. */
export async function expireLeaseOften({ stage }: Client, goOn: () => boolean): Promise<void> {
  while (goOn()) {
    // It fails while PostgreSQL is away.
    await stage.db.query('UPDATE publisher SET held_until = now()').catch(() => {});
    await sleep(EXPIRE_EVERY_MS);
  }
}

/** Waits a while for the publisher to reach the end of the log. The checker reports any event that SNS did not get. */
export async function drainLog({ stage }: Client): Promise<void> {
  const BEHIND = 'SELECT FROM new_events UNION ALL SELECT FROM events, publisher WHERE seq > published LIMIT 1';
  for (const end = performance.now() + DRAIN_MS; performance.now() < end; await sleep(200)) {
    if ((await stage.db.query(BEHIND)).rowCount === 0) return;
  }
}

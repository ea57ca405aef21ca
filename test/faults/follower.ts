import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client.js';
import type { LogEvent } from './history.js';

const IDLE_MS = 200;
const CATCH_UP_MS = 20_000;

/** A consumer that keeps nothing but its cursor. Once the work is over it reads on to the end. Returns all that it read. */
export async function follow({ stage, caller, sale, random }: Client, goOn: () => boolean): Promise<LogEvent[]> {
  const events: LogEvent[] = [];
  let after: string | undefined;
  for (let giveUpAt = performance.now() + CATCH_UP_MS; performance.now() < giveUpAt; ) {
    const last = !goOn();
    const page = await caller.readLog(random.pick(stage.handlers), after, random.pick([7, 100, 500]));
    if (!last) giveUpAt = performance.now() + CATCH_UP_MS;
    for (const event of page?.items ?? []) {
      events.push(event);
      sale.hear(event);
    }
    after = page?.cursor ?? after;
    if (last && page && !page.more) break;
    if (!page?.more) await sleep(IDLE_MS);
  }
  return events;
}

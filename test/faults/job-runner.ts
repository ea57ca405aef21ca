import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client.js';

const IDLE_MS = 15;
const SWEEP_EVERY_MS = 2_000;
const DRAIN_MS = 20_000;

const UNFINISHED = "state IN ('queued', 'running')";

// A job is due after 30 s and given up after far longer. The run moves those times in the database, and not its clock.
const MAKE_DUE = `UPDATE jobs SET due_at = now() WHERE ${UNFINISHED} AND progressed_at < now() - interval '1 second'`;
const MAKE_HOPELESS = `
  UPDATE jobs SET due_at = now(), tries = 1000, progressed_at = now() - interval '30 days'
  WHERE (user_id, id) = ($1, $2) AND ${UNFINISHED}`;

/** Lambda's SQS poller. */
export async function poll({ stage: { queue }, caller, random, handler }: Client, goOn: () => boolean): Promise<void> {
  while (goOn()) {
    const messages = queue.receive(random.between(1, 4));
    if (messages.length === 0) {
      await sleep(IDLE_MS);
      continue;
    }
    const requests = messages.map(({ request }) => request);
    const calls = await caller.deliver(handler, requests);
    for (const [n, message] of messages.entries()) queue.finish(message, calls[n]?.end === 'done');
  }
}

/** The sweep's schedule. */
export async function sweepOften(client: Client, goOn: () => boolean): Promise<void> {
  while (goOn()) {
    await sweepAfter(client, MAKE_DUE);
    await sleep(SWEEP_EVERY_MS);
  }
}

/** Has the sweep give a job up, perhaps while a worker is on it. */
export function stall(client: Client, { user, key }: { user: string; key: string }): Promise<void> {
  return sweepAfter(client, MAKE_HOPELESS, [user, key]);
}

/** Retries failed jobs, and waits a while for all to end. The checker reports any that did not. */
export async function drain(client: Client): Promise<void> {
  const { db, queue } = client.stage;
  for (const end = performance.now() + DRAIN_MS; performance.now() < end; await sleep(200)) {
    // Asked first, since a message that is on its way may still make a job.
    const quiet = queue.isEmpty();
    const { rows } = await db.query(`SELECT user_id, id, state FROM jobs WHERE ${UNFINISHED} OR state = 'failed'`);
    if (quiet && rows.length === 0) return;
    for (const job of rows.filter(({ state }) => state === 'failed')) {
      await client.once({ kind: 'retry', user: job.user_id, key: job.id });
    }
  }
}

async function sweepAfter(client: Client, ageing: string, values: string[] = []): Promise<void> {
  // It fails while PostgreSQL is away, and the sweep is to meet that too.
  await client.stage.db.query(ageing, values).catch(() => {});
  await client.caller.trigger(client.anyHandler(), 'sweep');
}

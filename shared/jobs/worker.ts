import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Decide, DecidingContext } from '../approvals/quota-lock.js';
import type { RequestName } from '../contract/command.js';
import { type Cause, countOutcomes } from '../contract/command.js';
import { JobMessage, RequestMessage } from '../contract/inputs.js';
import { parse, parseJsonObject } from '../contract/parse.js';
import { DatabaseUnavailable } from '../platform/db/database.js';
import { describeError } from '../platform/telemetry.js';
import type { Services } from '../services.js';
import { enqueue } from './enqueue.js';
import { createJob } from './jobs.js';
import { finishChunk, noteObstacle, takeChunk } from './progress.js';

/** No chunk is begun with less than this left of the invocation, or a quarter of it if that is less. */
const HANDOVER_RESERVE_MS = 10_000;

const OBSTACLES: Record<Exclude<Cause, 'job_stopped'>, string> = {
  lock_busy: 'Its quota lock was held by someone else for too long.',
  out_of_time: "A chunk did not finish within the worker's time.",
  redis_unavailable: 'Its quota lock could not be taken, because Redis is unavailable.',
  database_unavailable: 'The database was away or busy.',
  internal_error: 'Something went wrong on our side. The log says what.',
};

interface Worker {
  services: Services;
  decide: Decide;
}

interface Delivery {
  messageId: string;
  job: RequestName;
  turns: number;
  blocked: boolean;
}

/** The SQS handler. */
export function workJobs(services: Services): (event: SQSEvent, context: DecidingContext) => Promise<SQSBatchResponse> {
  return async ({ Records }, context) => {
    const failed = await work({ services, decide: context.decide }, Records, () => context.getRemainingTimeInMillis());
    return { batchItemFailures: failed.map((itemIdentifier) => ({ itemIdentifier })) };
  };
}

/** Turns messages into jobs and works on them until time runs short. Returns the messages that SQS should send again. */
async function work(worker: Worker, records: SQSRecord[], remainingMs: () => number): Promise<string[]> {
  const reserveMs = Math.min(HANDOVER_RESERVE_MS, remainingMs() / 4);
  const failed: string[] = [];
  const fail = (messageId: string, error: unknown): void => {
    worker.services.telemetry.warn('message failed', { messageId, error: describeError(error) });
    failed.push(messageId);
  };

  const line: Delivery[] = [];
  for (const { messageId, body } of records) {
    try {
      if (remainingMs() < reserveMs) throw new Error('No time was left to begin.');
      line.push({ messageId, job: await accept(worker.services, body), turns: 0, blocked: false });
    } catch (error) {
      fail(messageId, error);
    }
  }
  // A chunk at a time and in turn, so that a long job does not hold up a short one.
  for (let delivery = line.shift(); delivery; delivery = line.shift()) {
    try {
      if (remainingMs() < reserveMs) await handOver(worker.services, delivery);
      else if (await takeTurn(worker, delivery)) line.push(delivery);
    } catch (error) {
      fail(delivery.messageId, error);
    }
  }
  return failed;
}

async function accept({ db }: Services, body: string): Promise<RequestName> {
  const message = parseJsonObject(body, 'message');
  if (Object.hasOwn(message, 'job')) return parse(JobMessage, message, 'message').job;

  const { userId, requestId, ...input } = parse(RequestMessage, message, 'message');
  await createJob(db, { userId, operator: false }, requestId, input);
  return { userId, requestId };
}

/** Decides the job's next chunk, and returns false once the job has ended. Deciding a chunk twice changes nothing. */
async function takeTurn({ services: { db, lock }, decide }: Worker, delivery: Delivery): Promise<boolean> {
  const { job } = delivery;
  const chunk = await takeChunk(db, job, delivery.turns++ === 0 ? 1 : 0);
  if (!chunk) return false;

  const started = performance.now();
  const { results, cause } = await decide(chunk.command).catch(async (error) => {
    await noteObstacle(
      db,
      job,
      OBSTACLES[error instanceof DatabaseUnavailable ? 'database_unavailable' : 'internal_error'],
    );
    throw error;
  });
  delivery.blocked = cause !== undefined;
  if (!cause) await finishChunk(db, job, chunk, countOutcomes(results, chunk.counts));
  if (!cause || cause === 'job_stopped') return !cause;

  await noteObstacle(db, job, OBSTACLES[cause]);
  // A busy lock is tried again here, since a redelivery takes minutes; but only after a real wait, or this would spin.
  const waited = lock.waitMs > 0 && performance.now() - started >= lock.waitMs;
  if (cause === 'lock_busy' && waited) return true;
  // A job that was cancelled meanwhile is no failure.
  if (!(await takeChunk(db, job, 0))) return false;
  throw new Error(OBSTACLES[cause]);
}

/** A job that is moving goes on under a new message, so that its length uses up none of SQS's five deliveries. */
async function handOver(services: Services, { job, turns, blocked }: Delivery): Promise<void> {
  if (blocked) throw new Error(OBSTACLES.lock_busy);
  if (turns === 0) throw new Error('No time was left to begin.');
  if (!(await enqueue(services, job))) throw new Error('The job could not be handed over.');
}

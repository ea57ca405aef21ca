import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { fillWaitingLists } from '../approvals/fill.js';
import type { Decide, DecidingContext } from '../approvals/quota-lock.js';
import type { RequestName } from '../contract/command.js';
import { type Cause, countOutcomes } from '../contract/command.js';
import { JobMessage, RequestMessage } from '../contract/inputs.js';
import { parse, parseJsonObject } from '../contract/parse.js';
import { FILL_MESSAGE } from '../platform/aws/waitlist-queue.js';
import { DatabaseUnavailable } from '../platform/db/database.js';
import { describeError } from '../platform/telemetry.js';
import type { Services } from '../services.js';
import { enqueue } from './enqueue.js';
import { JOB_ERRORS } from './errors.js';
import { createJob } from './jobs.js';
import { type Chunk, finishChunk, noteObstacle, takeChunk } from './progress.js';

/** No chunk is begun with less than this left of the invocation, or a quarter of it if that is less. */
const HANDOVER_RESERVE_MS = 10_000;

/** Its message is shown as the job's `error`. */
export class Obstacle extends Error {}

/** One step of a job. It returns what held it up, if anything did. */
export type Turn = (worker: Worker, job: RequestName, chunk: Chunk) => Promise<Cause | 'rows_busy' | undefined>;

interface Worker {
  services: Services;
  decide: Decide;
  erase: Turn;
}

interface Delivery {
  messageId: string;
  job: RequestName;
  turns: number;
  blockedBy?: string;
}

/** The SQS handler. */
export function workJobs(
  services: Services,
  erase: Turn,
): (event: SQSEvent, context: DecidingContext) => Promise<SQSBatchResponse> {
  return async ({ Records }, context) => {
    const failed = await work({ services, decide: context.decide, erase }, Records, () =>
      context.getRemainingTimeInMillis(),
    );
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

  // One pass serves all who asked for it. It leaves half the time to the jobs.
  const wakeUp = records.find(({ body }) => body === FILL_MESSAGE);
  if (wakeUp) await fill(worker, remainingMs).catch((error) => fail(wakeUp.messageId, error));

  const line: Delivery[] = [];
  for (const { messageId, body } of records.filter(({ body }) => body !== FILL_MESSAGE)) {
    try {
      if (remainingMs() < reserveMs) throw new Error('No time was left to begin.');
      line.push({ messageId, job: await accept(worker.services, body), turns: 0 });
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

async function fill({ services, decide }: Worker, remainingMs: () => number): Promise<void> {
  const halfMs = remainingMs() / 2;
  if (!(await fillWaitingLists(services.db, decide, () => remainingMs() > halfMs))) await services.wakeWaitlists?.();
}

async function accept({ db }: Services, body: string): Promise<RequestName> {
  const message = parseJsonObject(body, 'message');
  if (Object.hasOwn(message, 'job')) return parse(JobMessage, message, 'message').job;

  const { userId, requestId, ...input } = parse(RequestMessage, message, 'message');
  await createJob(db, { userId, operator: false }, requestId, input);
  return { userId, requestId };
}

/** Deciding a chunk twice changes nothing. `andThen` runs before the job moves on, and must be as safe to repeat. */
export async function decideChunk(
  { services, decide }: Worker,
  job: RequestName,
  { command, ...chunk }: Chunk,
  andThen?: () => Promise<void>,
): Promise<Cause | undefined> {
  if (!command) throw new Error('The job has no chunk at its position.');
  const { results, cause } = await decide(command);
  if (cause) return cause;
  await andThen?.();
  await finishChunk(services.db, job, { ...chunk, command }, countOutcomes(results, chunk.counts));
}

/** Takes the job's next step, and returns false once the job has ended. */
async function takeTurn(worker: Worker, delivery: Delivery): Promise<boolean> {
  const { db, lock } = worker.services;
  const { job } = delivery;
  const chunk = await takeChunk(db, job, delivery.turns++ === 0 ? 1 : 0);
  if (!chunk) return false;

  const started = performance.now();
  const cause = await (chunk.erases ? worker.erase : decideChunk)(worker, job, chunk).catch(async (error) => {
    const usual = JOB_ERRORS[error instanceof DatabaseUnavailable ? 'database_unavailable' : 'internal_error'];
    await noteObstacle(db, job, error instanceof Obstacle ? error.message : usual);
    throw error;
  });
  if (cause === 'job_stopped') return false;
  delivery.blockedBy = cause && JOB_ERRORS[cause];
  if (!cause) return true;

  await noteObstacle(db, job, JOB_ERRORS[cause]);
  // A busy lock is tried again here, since a redelivery takes minutes; but only after a real wait, or this would spin.
  const waited = lock.waitMs > 0 && performance.now() - started >= lock.waitMs;
  if (cause === 'rows_busy' || (cause === 'lock_busy' && waited)) return true;
  // A job that was cancelled meanwhile is no failure.
  if (!(await takeChunk(db, job, 0))) return false;
  throw new Error(JOB_ERRORS[cause]);
}

/** A job that is moving goes on under a new message, so that its length uses up none of SQS's five deliveries. */
async function handOver(services: Services, { job, turns, blockedBy }: Delivery): Promise<void> {
  if (blockedBy) throw new Error(blockedBy);
  if (turns === 0) throw new Error('No time was left to begin.');
  if (!(await enqueue(services, job))) throw new Error('The job could not be handed over.');
}

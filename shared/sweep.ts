import { forgetOldAttempts } from './approvals/abandon.js';
import { fillWaitingLists } from './approvals/fill.js';
import { decide } from './approvals/quota-lock.js';
import { numberEvents } from './events/numbering.js';
import { watchPublisher } from './events/publisher.js';
import { enqueue } from './jobs/enqueue.js';
import { JOB_ERRORS } from './jobs/errors.js';
import { type DueJob, failJob, listDueJobs } from './jobs/progress.js';
import { forgetExpiredRequests } from './platform/db/requests.js';
import type { Services } from './services.js';
import { auditCounters, differs, listOpenBatches } from './setup/audit.js';
import { logClosings } from './setup/closings.js';
import { repairIndex } from './solr/indexing.js';

const MAX_JOBS = 200;
const MAX_TRIES = 5;
const MAX_IDLE_HOURS = 6;
const RESERVE_MS = 8_000;

/** Repairs what a crash or an outage left behind, and checks the counters. Any step is safe to run twice at once. */
export async function sweep(services: Services, remainingMs: () => number): Promise<void> {
  const inTime = (): boolean => remainingMs() > RESERVE_MS;
  // First, so that its events are numbered in this same sweep.
  const closings = await Promise.allSettled([logClosings(services.db)]);
  const steps = await Promise.allSettled([
    resendJobs(services, inTime),
    fillWaitingLists(services.db, (command) => decide(services, command, remainingMs()), inTime),
    auditOpenBatches(services, inTime),
    services.solr && repairIndex(services, services.solr, inTime),
    numberEvents(services.db, inTime),
    watchPublisher(services),
    forgetOldAttempts(services.db),
    forgetExpiredRequests(services.db, inTime),
  ]);
  for (const step of [...closings, ...steps]) if (step.status === 'rejected') throw step.reason;
}

async function resendJobs(services: Services, inTime: () => boolean): Promise<void> {
  const { db, telemetry } = services;
  const due = await listDueJobs(db, MAX_JOBS);
  telemetry.measure('StalledJobs', due.length);
  for (const job of due) {
    if (!inTime()) return;
    const error = whyHopeless(job);
    if (!error) await enqueue(services, job);
    else if (await failJob(db, job, error)) {
      telemetry.error('job failed', { userId: job.userId, requestId: job.requestId, error });
      telemetry.measure('FailedJobs', 1);
    }
  }
}

function whyHopeless({ tries, error, idleMinutes }: DueJob): string | undefined {
  if (tries >= MAX_TRIES) return `${tries} workers in a row made no progress. ${error ?? JOB_ERRORS.unknown}`;
  if (idleMinutes > MAX_IDLE_HOURS * 60)
    return `No worker finished a chunk in ${MAX_IDLE_HOURS} hours. ${JOB_ERRORS.no_worker}`;
}

async function auditOpenBatches({ db, telemetry }: Services, inTime: () => boolean): Promise<void> {
  let mismatches = 0;
  const campaignIds = new Set<string>();
  for (const { id: batchId, campaignId } of await listOpenBatches(db)) {
    if (!inTime()) break;
    const unseen = campaignId && !campaignIds.has(campaignId) ? campaignId : null;
    if (unseen) campaignIds.add(unseen);
    const { groups, caps } = await db.transaction((tx) => auditCounters(tx, batchId, unseen));
    const wrong = [...groups, ...caps].filter(differs);
    // A cap's key is a seller's text, which no erasure could take out of the log.
    for (const counter of wrong) telemetry.error('counter differs from rows', { batchId, ...counter, key: undefined });
    mismatches += wrong.length;
  }
  telemetry.measure('CounterMismatches', mismatches);
}

import type { Actor, RequestName } from '../contract/command.js';
import { idText } from '../contract/fields.js';
import { parse } from '../contract/parse.js';
import { Problem } from '../contract/problem.js';
import { IDEMPOTENCY_KEY } from '../platform/http/http.js';
import type { Routes } from '../platform/http/route.js';
import type { Services } from '../services.js';
import { enqueue } from './enqueue.js';
import { cancelJob, createJob, listJobResults, listJobs, requireJob, reviveJob } from './jobs.js';

type About = { actor: Actor; query: { userId?: string } };

function ownerOf({ actor, query: { userId = actor.userId } }: About): string {
  if (actor.operator || actor.reader || userId === actor.userId) return userId;
  throw new Problem('forbidden', {
    en: "Only an operator may see another user's jobs. A reader may too, but cannot cancel or retry them.",
    zh: '只有營運人員可以查看其他人的工作。唯讀角色也可以查看，但不能取消或重試。',
  });
}

function jobOf(request: About & { params: { id: string } }): RequestName {
  return { userId: ownerOf(request), requestId: request.params.id };
}

export const JOB_ROUTES = {
  async createJob(services, { actor, requestId, body, headers }) {
    // The key becomes the job's id, and so part of a path.
    const job = { userId: actor.userId, requestId: parse(idText, requestId, IDEMPOTENCY_KEY) };
    const created = await createJob(services.db, actor, requestId, body);
    if (created.isNew) await enqueue(services, job);
    headers.location = `/v1/jobs/${requestId}`;
    return { ...created.job, ...(!created.isNew && { replayed: true as const }) };
  },
  listJobs: ({ db }, request) => listJobs(db, ownerOf(request), request.query),
  getJob: ({ db }, request) => requireJob(db, jobOf(request)),
  listJobResults: ({ db }, request) => listJobResults(db, jobOf(request), request.query),
  async retryJob(services, request) {
    const job = await reviveJob(services.db, request.actor, jobOf(request));
    await enqueue(services, jobOf(request));
    return job;
  },
  cancelJob: ({ db }, request) => cancelJob(db, jobOf(request)),
} satisfies Routes<Services>;

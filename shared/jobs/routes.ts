import * as v from 'valibot';
import type { Actor, RequestName } from '../contract/command.js';
import { idText, LIMITS, text } from '../contract/fields.js';
import { JobInput } from '../contract/inputs.js';
import { parse } from '../contract/parse.js';
import { Problem } from '../contract/problem.js';
import { JobRecord, ResultRecord } from '../contract/records.js';
import { IDEMPOTENCY_KEY } from '../platform/http/http.js';
import { pageOf, paging, type Route, route } from '../platform/http/route.js';
import { enqueue } from './enqueue.js';
import { cancelJob, createJob, listJobResults, listJobs, requireJob, reviveJob } from './jobs.js';

const access = 'user';
const whose = { userId: v.optional(text(LIMITS.chars.userId)) };
const Whose = v.strictObject(whose);
const WhosePage = v.strictObject({ ...whose, ...paging });

type About = { actor: Actor; query: v.InferOutput<typeof Whose> };

function ownerOf({ actor, query: { userId = actor.userId } }: About): string {
  if (actor.operator || userId === actor.userId) return userId;
  throw new Problem('forbidden', {
    en: "Only an operator may see another user's jobs.",
    zh: '只有營運人員可以查看其他人的工作。',
  });
}

function jobOf(request: About & { params: { id: string } }): RequestName {
  return { userId: ownerOf(request), requestId: request.params.id };
}

export const JOBS: Route[] = [
  route({
    method: 'POST',
    path: '/v1/jobs',
    summary: 'Decide a long list in the background',
    access,
    keyed: true,
    body: JobInput,
    status: 202,
    reply: v.object({ ...JobRecord.entries, replayed: v.optional(v.literal(true)) }),
    async handle(services, { actor, requestId, body, headers }) {
      // The key becomes the job's id, and so part of a path.
      const job = { userId: actor.userId, requestId: parse(idText, requestId, IDEMPOTENCY_KEY) };
      const created = await createJob(services.db, actor, requestId, body);
      if (created.isNew) await enqueue(services, job);
      headers.location = `/v1/jobs/${requestId}`;
      return { ...created.job, ...(!created.isNew && { replayed: true as const }) };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/jobs',
    summary: 'Jobs, newest first',
    access,
    query: WhosePage,
    reply: pageOf(JobRecord),
    handle: ({ db }, request) => listJobs(db, ownerOf(request), request.query),
  }),
  route({
    method: 'GET',
    path: '/v1/jobs/{id}',
    summary: 'A job and its progress',
    access,
    query: Whose,
    reply: JobRecord,
    handle: ({ db }, request) => requireJob(db, jobOf(request)),
  }),
  route({
    method: 'GET',
    path: '/v1/jobs/{id}/results',
    summary: "A job's results, in the order given",
    access,
    query: WhosePage,
    reply: pageOf(ResultRecord),
    handle: ({ db }, request) => listJobResults(db, jobOf(request), request.query),
  }),
  route({
    method: 'POST',
    path: '/v1/jobs/{id}/retry',
    summary: 'Let a failed job go on where it stopped',
    access,
    query: Whose,
    reply: JobRecord,
    async handle(services, request) {
      const job = await reviveJob(services.db, request.actor, jobOf(request));
      await enqueue(services, jobOf(request));
      return job;
    },
  }),
  route({
    method: 'POST',
    path: '/v1/jobs/{id}/cancel',
    summary: 'Stop a job, keeping what it decided',
    access,
    query: Whose,
    reply: JobRecord,
    handle: ({ db }, request) => cancelJob(db, jobOf(request)),
  }),
];

import { beforeEach, describe, expect } from 'vitest';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { barrier } from '../support/barrier.js';
import { SAVING } from '../support/postgres-tap.js';
import { takeMessages } from '../support/queue.js';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

const messages = () => takeMessages(system);

async function sweepWhenDue() {
  await system.sql('UPDATE jobs SET due_at = now()');
  await system.invoke('sweep', {});
}

async function startJob(options, through = system) {
  const sale = await seedSale(system, options);
  const ann = through.as(sale.ann);
  await succeeds(ann.post('/v1/jobs', { action: 'approve', applicationIds: sale.ids }, { key: 'j' }));
  return { sale, ann, job: async () => (await ann.get('/v1/jobs/j')).body };
}

beforeEach(async () => {
  await system.sql("UPDATE jobs SET state = 'cancelled' WHERE state IN ('queued', 'running')");
  await messages();
});

test('a job is decided in the order given, across chunks, and a repeated id once', async () => {
  const sale = await seedSale(system, { limit: 700, applications: 1_200 });
  const ann = system.as(sale.ann);
  const body = { action: 'approve', applicationIds: [...sale.ids.toReversed(), 'nothing', sale.ids.at(-1)] };
  const created = await ann.post('/v1/jobs', body, { key: 'j' });

  expect(created).toMatchObject({
    status: 202,
    headers: { location: '/v1/jobs/j' },
    body: { state: 'queued', total: 1_202, decided: 0 },
  });
  expect((await ann.post('/v1/jobs', body, { key: 'j' })).body).toEqual({ ...created.body, replayed: true });
  expect((await ann.post('/v1/jobs', { ...body, action: 'reject' }, { key: 'j' })).status).toBe(422);
  const [message, ...more] = await messages();
  expect([more, ...(await Promise.all([system.deliver([message]), system.deliver([message])]))]).toEqual([[], [], []]);

  expect(await ann.all('/v1/jobs')).toMatchObject([
    { state: 'done', decided: 1_202, counts: { approved: 701, quota_exceeded: 500, not_found: 1 } },
  ]);
  const results = await ann.all('/v1/jobs/j/results?limit=333');
  expect(results.map(({ applicationId }) => applicationId)).toEqual(body.applicationIds);
  expect(results.at(-1)).toEqual(results[0]);
  expect(await sale.stored()).toEqual({ used: 700, approved: sale.ids.slice(500) });
  expect((await ann.post('/v1/jobs/j/cancel')).body).toMatchObject({ status: 409, code: 'invalid_state' });
});

test("an operator's job acts as an operator, but a message in their name does not", async ({ sale }) => {
  await system.operator.post(
    '/v1/jobs',
    { action: 'withdraw', applicationIds: [sale.ids[0]], reason: 'Gone' },
    { key: 'http' },
  );
  await system.deliver([
    ...(await messages()),
    { requestId: 'sqs', userId: 'olivia', action: 'withdraw', applicationIds: [sale.ids[1]] },
  ]);

  expect(await system.operator.all('/v1/jobs?limit=1')).toMatchObject([
    { id: 'sqs', counts: { forbidden: 1 } },
    { id: 'http', counts: { withdrawn: 1 } },
  ]);
  expect((await system.read(sale.ids[0])).reason).toBe('Gone');
});

/** A worker that stops just before its second chunk takes the lock. */
async function pausedAfterOneChunk(timeoutMs?) {
  const tap = await system.tapUpstash();
  const gate = barrier();
  tap.once('release', async (forward) => {
    const reply = await forward();
    await gate.wait();
    return reply;
  });
  const working = (await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url })).deliver(await messages(), timeoutMs);
  await gate.reached;
  return { working, resume: gate.open };
}

test('a reviewer who clicks meanwhile is served between two chunks', async () => {
  const { sale, job } = await startJob({ limit: 501, applications: 1_000 });
  const { working, resume } = await pausedAfterOneChunk();
  expect(await job()).toMatchObject({ state: 'running', decided: 500 });

  expect((await system.as(sale.bob).approve(sale.ids.at(-1))).body.quota).toEqual(sale.quota(501));
  resume();
  await working;
  expect((await job()).counts).toEqual({ approved: 500, quota_exceeded: 499, already_approved: 1 });
});

test('a cancelled job keeps what it decided, and decides no more', async () => {
  const { sale, ann, job } = await startJob({ limit: 2_000, applications: 1_100 });
  const { working, resume } = await pausedAfterOneChunk();
  const cancelled = (await ann.post('/v1/jobs/j/cancel')).body;
  resume();

  expect(await working).toEqual([]);
  expect(cancelled).toMatchObject({ state: 'cancelled', decided: 500, counts: { approved: 500 } });
  expect(await job()).toEqual(cancelled);
  expect([(await ann.all('/v1/jobs/j/results')).length, (await sale.stored()).used]).toEqual([500, 500]);
  expect((await ann.post('/v1/jobs/j/retry')).status).toBe(409);
});

test('a chunk that waits for its lock when the job is cancelled is not decided', async () => {
  const { sale, ann, job } = await startJob({});
  await system.redis.set(sale.lockKey, '1');
  const working = system.deliver(await messages());
  await expect.poll(() => system.redis.keys('checklock:queue:*')).toHaveLength(1);
  await ann.post('/v1/jobs/j/cancel');
  await system.redis.del(sale.lockKey);

  expect(await working).toEqual([]);
  expect([(await job()).decided, (await sale.stored()).used]).toEqual([0, 0]);
});

test('a job that outlasts its invocation goes on under a new message', async () => {
  const { sale, job } = await startJob({ limit: 2_000, applications: 1_000 });
  const { handler } = await system.load('approve-queue');
  let left = 60_000;
  await system.redis.set(sale.lockKey, '1');
  const working = handler(
    { Records: [{ messageId: 'm', body: (await messages())[0] }] },
    { getRemainingTimeInMillis: () => left },
  );
  await expect.poll(() => system.redis.keys('checklock:queue:*')).toHaveLength(1);
  left = 5_000;
  await system.redis.del(sale.lockKey);

  expect(await working).toEqual({ batchItemFailures: [] });
  expect(await job()).toMatchObject({ state: 'running', decided: 500 });
  await system.deliver(await messages());
  expect(await job()).toMatchObject({ state: 'done', counts: { approved: 1_000 } });
});

test('the sweep sends a job that was stored but never enqueued', async () => {
  const { job } = await startJob(
    {},
    await system.deploy({ SQS_QUEUE_URL: `http://${LOOPBACK}:${await freePort()}/1/q` }),
  );
  expect(await messages()).toEqual([]);
  await sweepWhenDue();
  await system.invoke('sweep', {});

  const sent = await messages();
  expect(sent).toHaveLength(1);
  await system.deliver(sent);
  expect((await job()).state).toBe('done');
});

test('a job that cannot finish fails and says why, and goes on when it is retried', async () => {
  const { sale, ann, job } = await startJob({});
  const strict = await system.deploy({ UPSTASH_REDIS_REST_TOKEN: 'wrong', LOCK_REQUIRED: 'true' });
  for (let tries = 0; tries < 5; tries++) {
    expect(await strict.deliver(await messages())).toEqual(['m0']);
    await sweepWhenDue();
  }

  expect(await job()).toMatchObject({
    state: 'failed',
    decided: 0,
    error: expect.stringContaining('lock could not be taken'),
    errorCode: 'redis_unavailable',
  });
  expect(await messages()).toEqual([]);
  expect((await system.operator.post(`/v1/jobs/j/retry?userId=${sale.ann}`)).body).toMatchObject({
    state: 'queued',
    error: null,
    errorCode: null,
  });
  await system.deliver(await messages());
  expect(await ann.all('/v1/jobs')).toMatchObject([{ state: 'done', counts: { approved: 3 } }]);
});

/** Lets the sweep give up on the jobs under way, as after five workers that made no progress. */
async function giveUp() {
  await messages();
  await system.sql('UPDATE jobs SET tries = 5');
  await sweepWhenDue();
}

test.each([
  ['an operator, retried by its owner who is none any more', true, 'owner', false, 1],
  ['an operator, retried by its owner who still is one', true, 'owner', true, 3],
  ['an operator, retried by another', true, 'other', true, 3],
  ['a reviewer, retried by its owner who has become an operator', false, 'owner', true, 1],
  ['a reviewer, retried by an operator', false, 'other', true, 1],
])('a retry never adds rights: the job of %s', async (_, began, who, operator, approved) => {
  const sale = await seedSale(system, { limit: 1 });
  const post = async (userId, operator, url, options?) =>
    succeeds(system.http('POST', url, { token: await system.issuer.sign(userId, { operator }), ...options }));
  await post(sale.ann, began, '/v1/jobs', { body: { action: 'approve', applicationIds: sale.ids }, key: 'j' });
  await giveUp();
  expect((await system.as(sale.ann).get('/v1/jobs/j')).body.state).toBe('failed');

  await post(who === 'owner' ? sale.ann : sale.bob, operator, `/v1/jobs/j/retry?userId=${sale.ann}`);
  await system.deliver(await messages());
  expect(await sale.stored()).toEqual({ used: approved === 1 ? 1 : 0, approved: sale.ids.slice(0, approved) });
});

test('a stopped job counts the chunk that it decided but never moved past', async () => {
  const { sale, ann, job } = await startJob({ limit: 2 });
  const sql = (change) => system.sql(`UPDATE jobs SET ${change} WHERE user_id = '${sale.ann}'`);
  await giveUp();
  expect(await job()).toMatchObject({ state: 'failed', decided: 0 });

  // Queued again, and left as by a worker that died after its commit.
  await sql("state = 'queued', tries = 0");
  await sweepWhenDue();
  await system.deliver(await messages());
  await sql("state = 'running', position = 0, counts = '{}'");
  const progress = { decided: 3, counts: { approved: 2, quota_exceeded: 1 } };
  expect(await job()).toMatchObject({ state: 'running', ...progress });

  await giveUp();
  expect(await job()).toMatchObject({ state: 'failed', ...progress });
  expect((await ann.post('/v1/jobs/j/cancel')).body).toMatchObject({ state: 'cancelled', ...progress });
  // Stopped before its counts were kept.
  await sql('stopped_chunk_counts = NULL');
  expect(await ann.all('/v1/jobs')).toMatchObject([{ state: 'cancelled', ...progress }]);
});

describe.runIf(realServers)('a job survives the death of its worker', () => {
  test.each([
    ['before it takes a chunk', /SET state = 'running'/],
    ['before a chunk commits', SAVING],
    ['after a chunk commits, before it moves on', /UPDATE jobs SET position/],
  ])('%s', async (_, statement) => {
    const { sale, job } = await startJob({ limit: 600, applications: 700 });
    const tap = await system.tapPostgres();
    const worker = await system.spawn({ DATABASE_URL: tap.url, LOCK_LEASE_MS: '500' });
    const gate = tap.holdBefore(statement);
    const lost = expect(worker.deliver(await messages())).rejects.toThrow('ended');
    await gate.reached;
    await Promise.all([worker.stop(), lost]);
    expect((await job()).decided).toBe((await sale.stored()).used);

    await sweepWhenDue();
    await system.deliver(await messages());
    expect(await job()).toMatchObject({ state: 'done', decided: 700, counts: { approved: 600, quota_exceeded: 100 } });
    expect(await sale.stored()).toEqual({ used: 600, approved: sale.ids.slice(0, 600) });
  });
});

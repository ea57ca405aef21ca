import { randomUUID } from 'node:crypto';
import { describe, expect } from 'vitest';
import { Seal } from '../../shared/lock/seal.js';
import { never } from '../support/barrier.js';
import { SAVING, TAKING_ROW_LOCKS } from '../support/postgres-tap.js';
import { seedSale } from '../support/sale.js';
import { stallWrites, waitingForLocks } from '../support/stall.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

/** Queues one approval after another behind a foreign holder. */
async function lineUp(sale, ids, handlers = system) {
  const queue = await system.queueOf(sale);
  await system.redis.set(sale.lockKey, '1');
  const replies = [];
  for (const id of ids) {
    const before = (await queue.entries()).length;
    replies.push(handlers.as(sale.ann).approve(id, { key: id, timeoutMs: 120_000 }));
    await queue.reaches(before + 1);
  }
  return {
    queue,
    replies,
    outcomes: async () => (await Promise.all(replies)).map(({ body }) => body.outcome ?? body.code),
  };
}

/** Waiters that see the lock as held until `wake` is called, so that the test chooses who holds it next. */
async function sleepers(settings = {}) {
  const tap = await system.tapUpstash();
  let joins = Number.POSITIVE_INFINITY;
  tap.handle = (kind, forward) => {
    if (kind === 'acquire' && joins-- > 0) return forward();
    return Response.json({ result: { acquire: [0], mget: [null, '1'], release: 0 }[kind] });
  };
  return {
    ...(await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url, LOCK_WAIT_MS: '60000', ...settings })),
    doze() {
      joins = 0;
    },
    cutOff() {
      tap.handle = () => 'cut';
    },
    wake() {
      tap.handle = (_kind, forward) => forward();
    },
  };
}

test('the last places go to the oldest waiters, in one transaction', async () => {
  const sale = await seedSale(system, { limit: 3, applications: 6 });
  const order = sale.ids.toReversed();
  const line = await lineUp(sale, order);
  await system.redis.del(sale.lockKey);

  expect(await line.outcomes()).toEqual([...Array(3).fill('approved'), ...Array(3).fill('quota_exceeded')]);
  expect(await system.sql('SELECT DISTINCT xmin::text FROM decisions WHERE batch_id = $1', [sale.batch])).toHaveLength(
    1,
  );
  expect(await line.queue.entries()).toEqual([]);
});

test('a newcomer that finds the lock free serves those who waited before itself', async () => {
  const sale = await seedSale(system, { limit: 1 });
  const waiters = await sleepers();
  const line = await lineUp(sale, [sale.ids[0]], waiters);
  waiters.doze();
  await system.redis.del(sale.lockKey);

  expect((await system.as(sale.bob).approve(sale.ids[1])).body.code).toBe('quota_exceeded');
  waiters.wake();
  expect(await line.outcomes()).toEqual(['approved']);
});

test('a bad command fails alone', async ({ sale }) => {
  await system.sql(`ALTER TABLE decisions ADD CHECK (application_id <> '${sale.ids[1]}')`);
  const line = await lineUp(sale, sale.ids);
  await system.redis.del(sale.lockKey);

  expect(await line.outcomes()).toEqual(['approved', 'internal_error', 'approved']);
});

test('a holder whose round failed leaves the rest to the next, once half its lease is gone', async () => {
  const sale = await seedSale(system, { applications: 4 });
  await system.sql(`ALTER TABLE decisions ADD CHECK (application_id <> '${sale.ids[0]}' OR pg_sleep(0.05) IS NULL)`);
  const waiters = await sleepers();
  const line = await lineUp(sale, sale.ids.slice(0, 3), waiters);
  waiters.doze();
  await system.redis.del(sale.lockKey);
  const holder = await system.spawn({ LOCK_LEASE_MS: '50' });
  await holder.as(sale.bob).approve(sale.ids[3]);
  waiters.wake();

  expect(await line.outcomes()).toEqual(['internal_error', 'approved', 'approved']);
  await expect.poll(holder.logs).toContainEqual(expect.objectContaining({ RoundSize: [1, 3] }));
});

test('every key that the lock leaves expires', async ({ sale }) => {
  const line = await lineUp(sale, sale.ids);
  expect(await system.redis.pttl(line.queue.key)).toBeGreaterThan(0);
  await system.redis.del(sale.lockKey);
  await line.outcomes();

  const ttls = await Promise.all((await system.redis.keys('checklock:*')).map((key) => system.redis.pttl(key)));
  expect(ttls.length).toBeGreaterThan(1);
  expect(ttls).not.toContain(-1);
});

test('a waiter whose queue was lost joins again', async ({ sale }) => {
  const line = await lineUp(sale, [sale.ids[0]]);
  await system.redis.del(line.queue.key);

  await line.queue.reaches(1);
  await system.redis.del(sale.lockKey);
  expect(await line.outcomes()).toEqual(['approved']);
});

describe('a command is never applied after its caller has left', () => {
  test('when the caller was told lock_timeout but could not take its entry back', async ({ sale }) => {
    const waiters = await sleepers({ LOCK_WAIT_MS: '300' });
    const line = await lineUp(sale, [sale.ids[0]], waiters);
    expect(await line.outcomes()).toEqual(['lock_timeout']);
    await line.queue.reaches(1);
    await system.redis.del(sale.lockKey);

    await system.as(sale.bob).approve(sale.ids[1]);
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[1]] });
    expect(await line.queue.entries()).toEqual([]);
  });

  test('when the caller was told lock_unavailable long before its deadline', async ({ sale }) => {
    const tap = await system.tapUpstash();
    tap.handle = (kind, forward) => (kind === 'mget' ? 'cut' : forward());
    const strict = await system.deploy({
      UPSTASH_REDIS_REST_URL: tap.url,
      LOCK_REQUIRED: 'true',
      LOCK_WAIT_MS: '20000',
    });
    const line = await lineUp(sale, [sale.ids[0]], strict);
    expect(await line.outcomes()).toEqual(['lock_unavailable']);
    await system.redis.del(sale.lockKey);

    await system.as(sale.bob).approve(sale.ids[1]);
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[1]] });
  });

  test("when the caller died, and its deadline has passed on the database's clock", async ({ sale }) => {
    const doomed = await system.spawn({ LOCK_WAIT_MS: '2000' });
    const line = await lineUp(sale, [sale.ids[0]], doomed);
    await Promise.all([doomed.stop(), expect(line.outcomes()).rejects.toThrow('ended')]);
    const { task } = line.queue.seal.open(line.queue.key, (await line.queue.entries())[0]);
    await system.sql('SELECT pg_sleep_until(to_timestamp($1::float8 / 1000 + 0.01))', [task.deadlineMs]);
    await system.redis.del(sale.lockKey);

    await system.as(sale.bob).approve(sale.ids[1]);
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[1]] });
  });
});

test('a waiter that never hears its outcome reads it from the database, and does not claim a timeout', async ({
  sale,
}) => {
  const waiters = await sleepers({ LOCK_WAIT_MS: '3000' });
  const line = await lineUp(sale, [sale.ids[0]], waiters);
  waiters.doze();
  await system.redis.del(sale.lockKey);
  await system.as(sale.bob).approve(sale.ids[1]);

  expect((await line.replies[0]).body).toEqual({
    applicationId: sale.ids[0],
    outcome: 'approved',
    quota: sale.quota(1),
  });
});

test.runIf(realServers)('a waiter that gives up while the holder saves its task waits for that commit', async () => {
  const sale = await seedSale(system);
  const stall = await stallWrites(system, 'applications', `NEW.id = '${sale.ids[0]}'`);
  const waiters = await sleepers({ LOCK_REQUIRED: 'true', LOCK_WAIT_MS: '20000' });
  const line = await lineUp(sale, [sale.ids[0]], waiters);
  waiters.doze();
  await system.redis.del(sale.lockKey);
  const holder = system.as(sale.bob).approve(sale.ids[1]);
  await stall.reached();
  waiters.cutOff();
  await Promise.race([line.replies[0], expect.poll(() => waitingForLocks(system)).toBe(1)]);
  await stall.end();

  expect([await line.outcomes(), (await holder).status]).toEqual([['approved'], 200]);
});

describe('what Redis holds is not trusted', () => {
  const entryFor = (sale) => ({
    id: randomUUID(),
    arrivalMs: 0,
    task: {
      attempt: randomUUID(),
      requestId: 'planted',
      fingerprint: '',
      actor: { userId: sale.ann, operator: false },
      action: 'approve',
      applicationIds: [sale.ids[0]],
      channelIds: [sale.channel],
      deadlineMs: 9e15,
    },
  });

  test.each([
    ['control: a genuine entry', ({ seal, key }, entry) => seal.close(key, entry), 2],
    ['an unsigned entry', (_queue, entry) => JSON.stringify(entry), 1],
    ['an altered entry', ({ seal, key }, entry) => seal.close(key, entry).replace('false', 'true'), 1],
    ["another stage's entry", ({ key }, entry) => new Seal('another secret').close(key, entry), 1],
    ["another lock's entry", ({ seal }, entry) => seal.close(seal.queueKey('Check_Lock_x_y'), entry), 1],
    ['an entry of an unknown version', ({ seal, key }, entry) => seal.close(key, entry).replace(/^v\d+\./, 'v0.'), 1],
  ])('%s', async (_, make, approvals) => {
    const sale = await seedSale(system);
    const queue = await system.queueOf(sale);
    await system.redis.zadd(queue.key, { score: 0, member: make(queue, entryFor(sale)) });

    expect((await system.as(sale.bob).approve(sale.ids[1])).body.outcome).toBe('approved');
    expect((await sale.stored()).approved).toHaveLength(approvals);
    expect(await queue.entries()).toEqual([]);
  });

  test('a forged outcome is ignored', async () => {
    const sale = await seedSale(system, { limit: 0 });
    const line = await lineUp(sale, [sale.ids[0]]);
    const where = `checklock:outcome:${line.queue.seal.open(line.queue.key, (await line.queue.entries())[0]).id}`;
    const lie = { replayed: false, results: [{ applicationId: sale.ids[0], outcome: 'approved', quota: null }] };
    await system.redis.set(where, new Seal('guess').close(where, lie), { px: 60_000 });
    await system.redis.del(sale.lockKey);

    expect(await line.outcomes()).toEqual(['quota_exceeded']);
  });

  test('two stages have different queues for one lock', () => {
    expect(new Seal('staging').queueKey('Check_Lock_a_b')).not.toBe(new Seal('production').queueKey('Check_Lock_a_b'));
  });
});

describe.runIf(realServers)('a holder that is killed', () => {
  test.each([
    ['before it locks any row', TAKING_ROW_LOCKS, 0],
    ['before its commit', SAVING, 0],
    ['after its commit', undefined, 3],
  ])('%s costs one lease, and nothing is counted twice', async (_, statement, committed) => {
    const sale = await seedSale(system);
    const [postgres, upstash] = [await system.tapPostgres(), await system.tapUpstash()];
    const holder = await system.spawn({ DATABASE_URL: postgres.url, UPSTASH_REDIS_REST_URL: upstash.url });
    const waiters = await sleepers();
    const line = await lineUp(sale, sale.ids.slice(0, 2), waiters);
    waiters.doze();
    await system.redis.del(sale.lockKey);

    upstash.handle = (kind, forward) => (kind === 'release' ? never() : forward());
    const gate = statement && postgres.holdBefore(statement);
    const lost = expect(holder.as(sale.bob).approve(sale.ids[2], { key: 'k' })).rejects.toThrow('ended');
    await (gate ? gate.reached : expect.poll(() => upstash.calls).toContain('release'));
    await Promise.all([holder.stop(), lost]);
    expect((await sale.stored()).used).toBe(committed);
    // Nothing but this lease stands between the waiters and their answers.
    expect(await system.redis.pttl(sale.lockKey)).toSatisfy((ms) => ms !== -1 && ms <= 3_000);

    waiters.wake();
    expect((await Promise.all(line.replies)).map(({ body }) => body)).toEqual(
      [0, 1].map((n) => ({ applicationId: sale.ids[n], outcome: 'approved', quota: sale.quota(n + 1) })),
    );
    expect((await system.as(sale.bob).approve(sale.ids[2], { key: 'k' })).body.quota).toEqual(sale.quota(3));
    expect(await sale.stored()).toEqual({ used: 3, approved: sale.ids });
  });
});

import { describe, expect } from 'vitest';
import { TAKING_ROW_LOCKS } from '../support/postgres-tap.js';
import { seedSale } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

test('the lock has a token and a lease, and a refusal releases it', async () => {
  const sale = await seedSale(system, { limit: 0 });
  const { tap, as } = await system.throughUpstash({ LOCK_LEASE_MS: '30000' });
  let held: unknown[] = [];
  tap.once('release', async (forward) => {
    held = await Promise.all([system.redis.get(sale.lockKey), system.redis.pttl(sale.lockKey)]);
    return forward();
  });

  expect((await as(sale.ann).approve(sale.ids[0])).body.code).toBe('quota_exceeded');
  expect(held).toEqual([
    expect.stringMatching(/^checklock:[\w-]{36}$/),
    expect.toSatisfy((ms) => ms > 0 && ms <= 30_000),
  ]);
  expect(tap.calls).toEqual(['acquire', 'release']);
  expect(await system.redis.exists(sale.lockKey)).toBe(0);
});

test('an error thrown under the lock releases it, and changes nothing', async ({ sale }) => {
  await system.sql(`ALTER TABLE decisions ADD CHECK (application_id <> '${sale.ids[0]}')`);

  expect((await system.as(sale.ann).approve(sale.ids[0])).body).toMatchObject({ status: 500, code: 'internal_error' });
  expect(await system.redis.exists(sale.lockKey)).toBe(0);
  expect(await sale.stored()).toEqual({ used: 0, approved: [] });
});

test('an acquire whose reply was lost recognises its own token', async ({ sale }) => {
  const { tap, as } = await system.throughUpstash({ LOCK_LEASE_MS: '120000', LOCK_REQUIRED: 'true' });
  tap.once('acquire', (forward) => forward().then(() => 'cut'));

  expect((await as(sale.ann).approve(sale.ids[0])).body.outcome).toBe('approved');
  expect(tap.calls).toEqual(['acquire', 'acquire', 'release']);
  expect(await system.redis.exists(sale.lockKey)).toBe(0);
});

test('a release that fails never changes the answer', async ({ sale }) => {
  const { tap, as } = await system.throughUpstash();
  tap.handle = (kind, forward) => (kind === 'release' ? 'cut' : forward());

  expect(await as(sale.ann).approve(sale.ids[0])).toMatchObject({ status: 200, body: { outcome: 'approved' } });
});

describe('a foreign holder', () => {
  test('is waited for', async ({ sale }) => {
    const { tap, as } = await system.throughUpstash();
    await system.redis.set(sale.lockKey, '1', { px: 60_000 });
    const approval = as(sale.ann).approve(sale.ids[0]);

    await expect.poll(() => tap.calls.filter((kind) => kind === 'mget').length).toBeGreaterThan(1);
    expect((await sale.stored()).used).toBe(0);
    await system.redis.del(sale.lockKey);
    expect((await approval).body.outcome).toBe('approved');
  });

  test('keeps its key and its expiry, and the waiter may send the same request again', async ({ sale }) => {
    const ann = (await system.deploy({ LOCK_WAIT_MS: '100' })).as(sale.ann);
    await system.redis.set(sale.lockKey, '1', { ex: 600 });

    expect(await ann.approve(sale.ids[0], { key: 'k' })).toMatchObject({
      status: 503,
      headers: { 'retry-after': '1' },
      body: { code: 'lock_timeout', requestId: 'k' },
    });
    expect(await system.redis.get(sale.lockKey)).toBe('1');
    expect(await system.redis.ttl(sale.lockKey)).toBeGreaterThan(500);
    await system.redis.del(sale.lockKey);
    expect((await ann.approve(sale.ids[0], { key: 'k' })).body).toEqual({
      applicationId: sale.ids[0],
      outcome: 'approved',
      quota: sale.quota(1),
    });
  });

  test("without an expiry gets the recipe's 120 s, and the wait ends within the Lambda's time", async ({ sale }) => {
    const { as } = await system.deploy({ LOCK_WAIT_MS: '60000' });
    await system.redis.set(sale.lockKey, '1');

    // Running out of time would have given outcome_unknown.
    expect((await as(sale.ann).approve(sale.ids[0], { timeoutMs: 3_000 })).body.code).toBe('lock_timeout');
    expect(await system.redis.ttl(sale.lockKey)).toSatisfy((seconds) => seconds > 100 && seconds <= 120);
  });
});

describe.runIf(realServers)('a holder that outlives its lease', () => {
  async function stalledApproval(sale, id) {
    const postgres = await system.tapPostgres();
    const handlers = await system.spawn({ DATABASE_URL: postgres.url, LOCK_LEASE_MS: '60000' });
    const gate = postgres.holdBefore(TAKING_ROW_LOCKS);
    const reply = handlers.as(sale.ann).approve(id);
    await gate.reached;
    return { handlers, reply, resume: gate.open };
  }

  test('cannot exceed the quota', async () => {
    const sale = await seedSale(system, { limit: 1 });
    const stalled = await stalledApproval(sale, sale.ids[0]);
    await system.redis.pexpire(sale.lockKey, 1);

    expect((await system.as(sale.bob).approve(sale.ids[1])).body.outcome).toBe('approved');
    stalled.resume();
    expect((await stalled.reply).body).toMatchObject({ code: 'quota_exceeded', quota: sale.quota(1) });
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[1]] });
    await expect
      .poll(stalled.handlers.logs)
      .toContainEqual(expect.objectContaining({ level: 'WARN', message: 'lease lost' }));
  });

  test("does not free its successor's lock", async ({ sale }) => {
    const first = await stalledApproval(sale, sale.ids[0]);
    await system.redis.pexpire(sale.lockKey, 1);
    const second = await stalledApproval(sale, sale.ids[1]);
    const successorToken = await system.redis.get(sale.lockKey);

    first.resume();
    expect((await first.reply).body.outcome).toBe('approved');
    expect(await system.redis.get(sale.lockKey)).toBe(successorToken);
    second.resume();
    expect((await second.reply).body.quota).toEqual(sale.quota(2));
    expect(await system.redis.exists(sale.lockKey)).toBe(0);
  });
});

test('the log says who got or missed which lock, after how many tries, and what quota they saw', async ({ sale }) => {
  const { as, logs } = await system.spawn({ LOCK_WAIT_MS: '50' });
  await as(sale.ann).approve(sale.ids[0]);
  await system.redis.set(sale.lockKey, '1');
  await as(sale.bob).approve(sale.ids[1]);

  await expect
    .poll(() => logs().filter(({ lock }) => lock === sale.lockKey))
    .toMatchObject([
      { message: 'lock acquired', userId: sale.ann, tries: 1, used: 1, limit: 10 },
      { message: 'lock missed', userId: sale.bob, tries: 1, waitedMs: expect.any(Number) },
    ]);
});

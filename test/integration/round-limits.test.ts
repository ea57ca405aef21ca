import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createLock } from '../../shared/lock/index.js';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();
const PATIENT = { LOCK_WAIT_MS: '60000', LOCK_LEASE_MS: '60000', LOCK_REQUIRED: 'true' };
const ROUNDS = 'SELECT DISTINCT xmin::text FROM decisions WHERE batch_id = $1';
const TIMEOUT = { timeoutMs: 80_000 };

/** Each waiter sleeps from when it has joined the queue until the test calls its entry here. */
const sleepers = vi.hoisted(() => [] as (() => void)[]);
vi.mock(import('../../shared/lock/pacing.js'), async (original) => {
  const { pace } = await original();
  return { pace: (waitMs) => ({ ...pace(waitMs), pause: () => new Promise<void>((wake) => sleepers.push(wake)) }) };
});
beforeEach(() => void sleepers.splice(0));

/** Starts the callers one after another, each once the last is asleep. Each function returned wakes one for its reply. */
async function lineUp(count, call) {
  const callers = [];
  for (let n = 0; n < count; n++) {
    const reply = call(n);
    await expect.poll(() => sleepers.length, { interval: 1 }).toBe(n + 1);
    callers.push(() => {
      sleepers[n]();
      return reply;
    });
  }
  return callers;
}

async function inTurn(callers) {
  const replies = [];
  for (const wake of callers) replies.push(await wake());
  return replies;
}

/**
 * Queues `commands` bulk requests of `size` applications, with a quota that has no room for the last. The oldest runs
 * the first round alone. Returns how many of its commands that round took.
 */
async function serve({ commands, size }) {
  const sale = await seedSale(system, { limit: (commands - 1) * size, applications: commands * size });
  const queue = await system.queueOf(sale);
  const handlers = await system.deploy(PATIENT);
  await system.redis.set(sale.lockKey, '1');

  const [oldest, ...others] = await lineUp(commands, (n) => {
    const body = { applicationIds: sale.ids.slice(n * size, (n + 1) * size) };
    return succeeds(handlers.as(sale.ann).post('/v1/applications/approve', body, { key: `k${n}`, ...TIMEOUT }));
  });
  const entries = await queue.entries();
  const line = entries.map((entry) => queue.seal.open(queue.key, entry).task.requestId);
  await system.redis.del(sale.lockKey);
  const first = await oldest();

  const decided = await system.sql('SELECT DISTINCT request_id AS id FROM decisions WHERE batch_id = $1', [sale.batch]);
  const taken = decided.length;
  expect(decided.map(({ id }) => id).sort()).toEqual(line.slice(0, taken).sort());
  expect(await queue.entries()).toEqual(entries.slice(taken));

  const outcomes = [first, ...(await inTurn(others))].map(({ results }) => [...new Set(results.map((r) => r.outcome))]);
  expect(outcomes).toEqual([...Array(commands - 1).fill(['approved']), ['quota_exceeded']]);
  expect(await system.sql(ROUNDS, [sale.batch])).toHaveLength(2);
  return taken;
}

test('a bad command among many is found by halving the round', async () => {
  const sale = await seedSale(system, { limit: 32, applications: 32 });
  await system.sql(`ALTER TABLE decisions ADD CHECK (application_id <> '${sale.ids[5]}')`);
  const { as } = await system.deploy(PATIENT);
  await system.redis.set(sale.lockKey, '1');
  const callers = await lineUp(31, (n) => as(sale.ann).approve(sale.ids[n], TIMEOUT));
  await system.redis.del(sale.lockKey);
  await as(sale.bob).approve(sale.ids[31], TIMEOUT);

  const outcomes = (await inTurn(callers)).map(({ body }) => body.outcome ?? body.code);
  expect(outcomes.filter((outcome) => outcome !== 'approved')).toEqual(['internal_error']);
  expect(await system.sql(ROUNDS, [sale.batch])).toHaveLength(5);
});

describe.runIf(realServers)('a round leaves the newest commands to the next, which serves them in order', () => {
  test('past 250 commands', async () => {
    expect(await serve({ commands: 253, size: 1 })).toBe(250);
  });

  test('past 2,000 applications', async () => {
    expect(await serve({ commands: 6, size: 500 })).toBe(4);
  });

  // Over HTTP, 2,000 applications come first: only the exported lock takes tasks this large.
  test('once it has read 1 MB of entries', async () => {
    const { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token } = system.settings;
    const rounds = [];
    const work = async (tasks) => rounds.push(tasks.map(({ n }) => n)) && tasks.map(({ n }) => n);
    const options = { key: 'large', name: 'numbers', secret: 's', leaseMs: 60_000, waitMs: 60_000, work };
    await system.redis.set('large', '1');
    const callers = await lineUp(6, (n) =>
      createLock({ url, token }).combine({ ...options, task: { n, text: 'x'.repeat(300_000) }, arrivalMs: n }),
    );
    await system.redis.del('large');

    expect((await inTurn(callers)).map(({ outcome }) => outcome)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(rounds).toEqual([
      [0, 1, 2, 3],
      [4, 5],
    ]);
  });
});

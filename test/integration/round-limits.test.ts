import { describe, expect, test } from 'vitest';
import { createLock } from '../../shared/lock/index.js';
import { Seal } from '../../shared/lock/seal.js';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();
const TIMEOUT = { timeoutMs: 80_000 };

/** Handlers that join the queue, but are told that the lock is held until `wake`. */
async function sleepers() {
  const tap = await system.tapUpstash();
  const forwarded = [];
  tap.handle = (kind, forward) => {
    if (kind === 'mget') return Response.json({ result: [null, '1'] });
    forwarded.push(forward());
    return forwarded.at(-1);
  };
  const settings = { UPSTASH_REDIS_REST_URL: tap.url, LOCK_WAIT_MS: '60000', LOCK_LEASE_MS: '60000' };
  return {
    ...(await system.deploy({ ...settings, LOCK_REQUIRED: 'true' })),
    url: tap.url,
    /** From now on, none of them reaches Redis. */
    async doze() {
      tap.handle = (kind) => Response.json({ result: { acquire: [0], mget: [null, '1'] }[kind] });
      await Promise.all(forwarded);
    },
    wake() {
      tap.handle = (_kind, forward) => forward();
    },
  };
}

/**
 * Queues `commands` bulk requests of `size` applications, with a quota that has no room for the last. The oldest runs
 * the first round alone. Returns how many of its commands that round took.
 */
async function serve({ commands, size }) {
  const sale = await seedSale(system, { limit: (commands - 1) * size, applications: commands * size });
  const [{ secret }] = await system.sql('SELECT secret FROM installation');
  const seal = new Seal(secret);
  const queueKey = seal.queueKey(sale.lockKey);
  const [oldest, others] = [await sleepers(), await sleepers()];
  await system.redis.set(sale.lockKey, '1');

  const replies = [];
  for (const upTo of [1, commands - 1, commands]) {
    for (let n = replies.length; n < upTo; n++) {
      const body = { applicationIds: sale.ids.slice(n * size, (n + 1) * size) };
      const caller = (n === 0 ? oldest : others).as(sale.ann);
      replies.push(succeeds(caller.post('/v1/applications/approve', body, { key: `k${n}`, ...TIMEOUT })));
      // In tens, so that nobody times out while waiting for a connection to the database.
      if (n % 10 === 0 || n === upTo - 1) await expect.poll(() => system.redis.zcard(queueKey)).toBe(n + 1);
    }
  }
  const entries = await system.redis.zrange<string[]>(queueKey, 0, -1);
  const line = entries.map((entry) => seal.open(queueKey, entry).task.requestId);
  await others.doze();
  await system.redis.del(sale.lockKey);
  oldest.wake();
  await replies[0];

  const decided = await system.sql('SELECT DISTINCT request_id AS id FROM decisions WHERE batch_id = $1', [sale.batch]);
  const taken = decided.length;
  expect(decided.map(({ id }) => id).sort()).toEqual(line.slice(0, taken).sort());
  expect(await system.redis.zrange(queueKey, 0, -1)).toEqual(entries.slice(taken));

  others.wake();
  const outcomes = (await Promise.all(replies)).map(({ results }) => [...new Set(results.map((r) => r.outcome))]);
  expect(outcomes).toEqual([...Array(commands - 1).fill(['approved']), ['quota_exceeded']]);
  const rounds = await system.sql('SELECT DISTINCT xmin::text FROM decisions WHERE batch_id = $1', [sale.batch]);
  expect(rounds).toHaveLength(2);
  return taken;
}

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
    const waiters = await sleepers();
    const rounds = [];
    const work = async (tasks) => rounds.push(tasks.map(({ n }) => n)) && tasks.map(({ n }) => n);
    const options = { key: 'large', secret: 's', leaseMs: 60_000, waitMs: 60_000, work };
    await system.redis.set('large', '1');
    const endings = [0, 1, 2, 3, 4, 5].map((n) =>
      createLock({ url: n === 0 ? url : waiters.url, token }).combine({
        ...options,
        task: { n, text: 'x'.repeat(300_000) },
        arrivalMs: n,
      }),
    );
    await expect.poll(() => system.redis.zcard(new Seal('s').queueKey('large'))).toBe(6);
    await waiters.doze();
    await system.redis.del('large');
    await endings[0];
    waiters.wake();

    expect((await Promise.all(endings)).map(({ outcome }) => outcome)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(rounds[0]).toEqual([0, 1, 2, 3]);
    expect(rounds[1].slice(-2)).toEqual([4, 5]);
  });
});

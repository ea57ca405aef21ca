import { describe, expect } from 'vitest';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { never } from '../support/barrier.js';
import { seedSale } from '../support/sale.js';
import { test, useSystem } from '../support/system.js';

const system = useSystem();

const OUTAGES = {
  'cuts the connection': () => 'cut',
  'is silent': never,
  'has used up its plan': () => Response.json({ error: 'ERR max requests limit exceeded' }, { status: 400 }),
  'is behind a broken proxy': () => new Response('<html>Bad gateway</html>', { status: 502 }),
  'answers nonsense': () => Response.json({ result: null }),
};

describe.each(Object.entries(OUTAGES))('when Redis %s', (_, handle) => {
  async function deploy(settings = {}) {
    const handlers = await system.throughUpstash(settings);
    handlers.tap.handle = handle;
    return handlers;
  }

  test('approvals go on, within the quota', async () => {
    const sale = await seedSale(system, { limit: 2, applications: 5 });
    const { as, http } = await deploy();
    const replies = await Promise.all(sale.ids.map((id) => as(sale.ann).approve(id)));

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409, 409]);
    expect(await http('GET', '/health')).toMatchObject({ status: 200, body: { status: 'degraded', redis: 'down' } });
  });

  test('LOCK_REQUIRED refuses, stores nothing, and still replays what was decided before', async () => {
    const sale = await seedSale(system, { limit: 0 });
    await system.as(sale.ann).approve(sale.ids[1], { key: 'earlier' });
    const ann = (await deploy({ LOCK_REQUIRED: 'true' })).as(sale.ann);

    expect((await ann.approve(sale.ids[0], { key: 'k' })).body).toMatchObject({
      status: 503,
      code: 'lock_unavailable',
    });
    expect((await ann.approve(sale.ids[1], { key: 'earlier' })).body).toMatchObject({
      code: 'quota_exceeded',
      replayed: true,
    });
    expect((await system.as(sale.ann).approve(sale.ids[0], { key: 'k' })).body).not.toHaveProperty('replayed');
  });
});

test('after silence, later calls do not pay the timeout, and Redis is used again once it is back', async () => {
  const sale = await seedSale(system, { limit: 0 });
  const tap = await system.tapUpstash();
  const working = tap.handle;
  tap.handle = OUTAGES['is silent'];
  const ann = (await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url })).as(sale.ann);

  for (const id of sale.ids) expect((await ann.approve(id)).status).toBe(409);
  expect(tap.calls).toEqual(['acquire', 'acquire']);
  tap.handle = working;
  await expect.poll(() => ann.approve(sale.ids[0]).then(() => tap.calls), { interval: 250 }).toContain('release');
});

test('an approval without the lock leaves a warning and a metric', async ({ sale }) => {
  const { as, logs } = await system.spawn({ UPSTASH_REDIS_REST_URL: `http://${LOOPBACK}:${await freePort()}` });

  expect((await as(sale.ann).approve(sale.ids[0])).status).toBe(200);
  await expect.poll(logs).toContainEqual(expect.objectContaining({ level: 'WARN', message: 'lock unavailable' }));
  await expect.poll(logs).toContainEqual(expect.objectContaining({ DecidedWithoutLock: 1, 'Outcome.approved': 1 }));
});

import { describe, expect } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

/** The metrics that a process has written, once it has written this one. */
async function metricsOf({ logs }, awaited) {
  const names = () => logs().flatMap((line) => line._aws?.CloudWatchMetrics[0].Metrics.map(({ Name }) => Name) ?? []);
  await expect.poll(names).toContain(awaited);
  return names()
    .filter((name) => /^(Undecided|Outcome|DecidedWithoutLock)/.test(name))
    .sort();
}

describe('logs and metrics name why an application was left undecided', () => {
  test.each([
    ['lock_busy', 'lock_timeout', { LOCK_WAIT_MS: '0' }],
    ['redis_unavailable', 'lock_unavailable', { LOCK_REQUIRED: 'true', UPSTASH_REDIS_REST_TOKEN: 'wrong' }],
  ])('%s', async (cause, code, settings) => {
    const sale = await seedSale(system);
    await system.redis.set(sale.lockKey, '1');
    const handlers = await system.spawn(settings);

    expect((await handlers.as(sale.ann).approve(sale.ids[0])).body).toMatchObject({ code, cause });
    expect(await metricsOf(handlers, 'LockWaitMs')).toEqual([`Outcome.${code}`, `Undecided.${cause}`]);
  });

  test.runIf(realServers)('the database', async () => {
    const [one, two] = [await seedSale(system), await seedSale(system)];
    await succeeds(system.operator.put(`/v1/groups/${two.group}/members?userId=${one.ann}`));
    await system.inOpenTransaction('SELECT FROM quotas WHERE batch_id = $1 FOR UPDATE', [two.batch]);
    const handlers = await system.spawn();

    expect((await handlers.as(one.ann).approveAll([one.ids[0], two.ids[0]])).body.cause).toBe('database_unavailable');
    expect(await metricsOf(handlers, 'LockWaitMs')).toEqual([
      'Outcome.approved',
      'Outcome.unavailable',
      'Undecided.database_unavailable',
    ]);
  });

  test('a job that is cancelled feeds no alarm', async ({ sale }) => {
    await system.redis.set(sale.lockKey, '1');
    const worker = await system.spawn();
    const delivery = worker.deliver([{ requestId: 'j', userId: sale.ann, applicationIds: sale.ids }]);
    await expect.poll(async () => (await system.as(sale.ann).get('/v1/jobs/j')).body.state).toBe('running');
    await succeeds(system.as(sale.ann).post('/v1/jobs/j/cancel'));
    await system.redis.del(sale.lockKey);

    expect(await delivery).toEqual([]);
    expect(await metricsOf(worker, 'LockWaitMs')).toEqual([]);
  });
});

import { expect, test, vi } from 'vitest';
import { barrier } from '../support/barrier.js';
import { lambdaContext } from '../support/events.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

vi.mock('checklock', () => import('../../shared/index.js'));
vi.mock('checklock/lock', () => import('../../shared/lock/index.js'));

const system = useSystem();

/** With no queue and no token settings, which a user's own handler need not have. */
async function loadProgram(path) {
  for (const setting of ['DATABASE_URL', 'UPSTASH_REDIS_REST_URL', 'UPSTASH_REDIS_REST_TOKEN', 'LOG_LEVEL']) {
    vi.stubEnv(setting, system.settings[setting]);
  }
  return import(/* @vite-ignore */ `../../${path}`).finally(vi.unstubAllEnvs);
}

test("a user's own handler shares the quota with the deployed ones, and decides an event once", async () => {
  const sale = await seedSale(system, { limit: 2 });
  await system.operator.put(`/v1/groups/${sale.group}/members?userId=scoring-service`);
  await system.as(sale.ann).approve(sale.ids[0]);
  const { handler } = await loadProgram('examples/handlers/auto-approve.ts');
  const event = { id: 'event-1', detail: { passed: sale.ids.slice(1) } };

  expect(await handler(event, lambdaContext())).toEqual(['approved', 'quota_exceeded']);
  expect(await handler(event, lambdaContext())).toEqual(['approved', 'quota_exceeded']);
});

test('a program for the released lock keeps a second caller out, and is released after an error', async () => {
  const { publishPage } = await loadProgram('test/lock/example-released.ts');
  const building = barrier();
  const first = publishPage('friday', building.wait);
  await building.reached;

  expect(await publishPage('friday', () => expect.unreachable())).toBe('busy');
  building.open();
  expect(await first).toBe('published');
  await expect(publishPage('friday', () => Promise.reject(new Error('no template')))).rejects.toThrow('no template');
  expect(await system.redis.exists('publish:friday')).toBe(0);
});

test('a program for the released lock combines the tasks that wait', async () => {
  const { double } = await loadProgram('test/lock/example-released.ts');
  const rounds = [];
  await system.redis.set('sums', '1');
  const endings = [3, 1, 2].map((task) => double(task, rounds));
  await expect.poll(async () => system.redis.zcard((await system.redis.keys('checklock:queue:*'))[0] ?? '')).toBe(3);
  await system.redis.del('sums');

  expect((await Promise.all(endings)).map(({ outcome }) => outcome)).toEqual([6, 2, 4]);
  expect(rounds).toEqual([[1, 2, 3]]);
});

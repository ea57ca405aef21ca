import { expect, test, vi } from 'vitest';
import { lambdaContext } from '../support/events.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

vi.mock('checklock', () => import('../../shared/index.js'));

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

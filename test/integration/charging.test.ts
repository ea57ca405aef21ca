import { expect, test } from 'vitest';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

test.each([
  ['flash_sale', 'ann', true],
  ['flash_sale', 'head', false],
  ['regular', 'ann', false],
  ['regular', 'head', false],
])('the rules, the lock and the summary agree on whether, in a %s, %s is charged', async (kind, name, charged) => {
  const sale = await seedSale(system, { kind });
  const groupId = name === 'ann' ? sale.group : sale.top;
  await system.operator.put(`/v1/batches/${sale.batch}/quotas/${groupId}`, { limit: 5 });
  const tap = await system.tapUpstash();
  const { body } = await (await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url })).as(sale[name]).approve(sale.ids[0]);
  const { groups } = (await system.operator.get(`/v1/batches/${sale.batch}`)).body;

  expect({
    rules: body.quota !== null,
    lock: tap.calls.includes('acquire'),
    summary: groups.find((group) => group.groupId === groupId).enforced,
  }).toEqual({ rules: charged, lock: charged, summary: charged });
});

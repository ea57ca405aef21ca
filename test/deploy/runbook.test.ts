import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

test("the manual's SQL puts wrong counters right, with the cap still in place", async () => {
  const { ann, batch, ids, stored } = await seedSale(system);
  await succeeds(system.operator.put(`/v1/batches/${batch}`, { caps: { total: 1 } }));
  await succeeds(system.as(ann).approve(ids[0]));
  await system.sql('UPDATE quotas SET used = 0; UPDATE cap_counters SET used = 0');

  for (const [, sql] of readFileSync('docs/operating.md', 'utf8').matchAll(/```sql\n(.*?)```/gs))
    await system.sql(sql.replaceAll("'B'", `'${batch}'`));

  expect(await stored()).toEqual({ used: 1, approved: [ids[0]] });
  expect((await system.as(ann).approve(ids[1])).body).toMatchObject({ outcome: 'cap_exceeded', cap: { used: 1 } });
});

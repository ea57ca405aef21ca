import { expect, test } from 'vitest';
import { outcomes, seedSale } from '../support/sale.js';
import { waitingFor } from '../support/stall.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();

// PostgreSQL checks a row again after waiting for it. A join to a UNION loses it then, if read by index.
test.runIf(realServers)('a quota that is written while a round waits for it is still found', async () => {
  const options = encodeURIComponent('-c enable_seqscan=off');
  const steered = await system.deploy({ DATABASE_URL: `${system.settings.DATABASE_URL}?options=${options}` });
  const sale = await seedSale(system);
  const [approved, pending] = sale.ids;
  await system.as(sale.ann).approve(approved);
  const commit = await system.inOpenTransaction('UPDATE quotas SET used = used WHERE batch_id = $1', [sale.batch]);

  const approving = steered.as(sale.ann).approveAll([pending, approved]);
  await expect.poll(() => waitingFor(system, 'transactionid')).toBe(1);
  await commit();

  expect(outcomes(await approving)).toEqual(['approved', 'already_approved']);
  expect(await sale.stored()).toEqual({ used: 2, approved: [approved, pending] });
});

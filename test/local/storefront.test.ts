import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startFront } from '../cli/sheets-front.js';
import { seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';
import { scratchFolder } from './servers.js';

const system = useSystem();

test("the example storefront lists none of the doctor's trial approvals", async () => {
  const { operator } = system;
  const { ids } = await seedSale(system);
  const applications = ['listed', 'followed'].map((id) => ({ id, title: id }));
  await succeeds(operator.put('/v1/channels/checklock-doctor', { name: 'Doctor', kind: 'flash_sale' }));
  await succeeds(operator.put('/v1/batches/trial', { channelId: 'checklock-doctor', name: 'Trial' }));
  await succeeds(operator.post('/v1/batches/trial/applications', { applications }));
  for (const id of ['listed', ids[0]]) await succeeds(operator.approve(id));

  const front = await startFront((method, url, body) => system.as('shop', 'reader').send(method, url, body));
  const file = join(scratchFolder(), 'deals.json');
  const env = { CHECKLOCK_URL: front.url, CHECKLOCK_TOKEN: 'unused' };
  const child = execFile(process.execPath, ['--import', 'tsx', 'examples/storefront.ts', file], { env });
  onTestFinished(() => void [child.kill('SIGKILL'), front.stop()]);
  const deals = () => existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).deals.map(({ id }) => id);
  await expect.poll(deals).toEqual([ids[0]]);

  for (const id of ['followed', ids[1]]) await succeeds(operator.approve(id));
  await expect.poll(deals).toEqual([ids[0], ids[1]]);
});

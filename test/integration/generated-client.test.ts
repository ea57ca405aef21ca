import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import generate, { astToString } from 'openapi-generator';
import { expect, onTestFinished, test } from 'vitest';
import { startFront } from '../cli/sheets-front.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

// Each @ts-expect-error fails the check if its types have turned into `any`.
const PROGRAM = `
import createClient from 'openapi-fetch';
import { Client } from '../../clients/api/index.js';
import type { components, operations, paths } from './api.js';

export async function generated(baseUrl: string, id: string): Promise<components['schemas']['Application'][] | undefined> {
  const query: operations['listApplications']['parameters']['query'] = { limit: 1 };
  const { data } = await createClient<paths>({ baseUrl }).GET('/v1/batches/{id}/applications', { params: { path: { id }, query } });
  // @ts-expect-error
  data?.items[0]?.colour;
  return data?.items;
}

export async function ours(api: Client): Promise<components['schemas']['Batch']> {
  // @ts-expect-error
  await api.call('getBatch');
  // @ts-expect-error
  await api.call('putQuota', { id: 'b', groupId: 'g', body: { limit: '1' } });
  // @ts-expect-error
  await api.call('approve', { id: 'a', query: { dryRun: true } });
  // @ts-expect-error
  (await api.all('listGroups', {}))[0]?.colour;
  return api.call('getBatch', { id: 'b' });
}
`;

test('a client that is generated from the document type-checks beside ours, and makes a call', async () => {
  mkdirSync('dist', { recursive: true });
  const folder = mkdtempSync(resolve('dist/generated-'));
  const program = join(folder, 'program.ts');
  const front = await startFront((method, url) => system.operator.send(method, url));
  onTestFinished(() => {
    front.stop();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, 'api.ts'), astToString(await generate((await system.http('GET', '/openapi.json')).body)));
  writeFileSync(program, PROGRAM);

  const flags = '--ignoreConfig --strict --noEmit --skipLibCheck --module nodenext --types node'.split(' ');
  expect(spawnSync('node_modules/.bin/tsc', [...flags, program], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });

  const sale = await seedSale(system);
  expect(await (await import(program)).generated(front.url, sale.batch)).toMatchObject([{ status: 'pending' }]);
});

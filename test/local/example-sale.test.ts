import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { Client } from '../../clients/api/index.js';
import { loadExampleSale } from '../../tools/local/example-sale.js';
import { startStack } from '../../tools/local/stack.js';
import { welcome } from '../../tools/local/welcome.js';
import { run, scratchEnv, stoppedAfterTest } from './servers.js';

const DAY_MS = 86_400_000;

const operatorOf = async ({ url, sign }) => new Client({ url, token: await sign('olivia', { operator: true }) });

test('the printed curl line works in a data folder whose sale ended long ago', async () => {
  const env = scratchEnv();
  const ownTime = '2020-01-01T00:00:00.000Z';
  const earlier = await startStack({ env, example: false });
  try {
    const operator = await operatorOf(earlier);
    await loadExampleSale(operator, Date.now() - 800 * DAY_MS);
    await operator.call('putBatch', { id: 'double-twelve-evening', body: { closesAt: ownTime } });
    expect(await operator.call('getBatch', { id: 'double-twelve' })).toMatchObject({ state: 'closed' });
  } finally {
    await earlier.stop();
  }

  const stack = await stoppedAfterTest(startStack({ env }));
  const { stdout } = await run('sh', ['-c', `${welcome(stack, { env }).match(/curl .*/)}`]);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'approved' });
  const operator = await operatorOf(stack);
  const batch = (id) => operator.call('getBatch', { id });
  expect(await batch('double-twelve-noon')).toMatchObject({ state: 'open' });
  expect(await batch('double-twelve-evening')).toMatchObject({ state: 'closed', closesAt: ownTime });

  // Whatever the day of a start, every slot that is moved has about a month left.
  const year = new Date().getUTCFullYear() + 2;
  for (const day of ['01-01', '11-11', '11-13', '12-11', '12-12', '12-31']) {
    const nowMs = Date.parse(`${year}-${day}T12:00:00Z`);
    await loadExampleSale(operator, nowMs);
    for (const { closesAt, endsAt } of [await batch('double-twelve'), await batch('double-twelve-noon')])
      expect(Date.parse(closesAt ?? endsAt) - nowMs).toBeGreaterThan(28 * DAY_MS);
  }
});

test("the example sheet's slots stay open for decades", () => {
  const rows = parse(readFileSync('examples/batches.csv'), { columns: true });
  const deadlines = rows.map(({ closesAt, endsAt }) => Date.parse(closesAt || endsAt));
  expect(Math.min(...deadlines) - Date.now()).toBeGreaterThan(20 * 365 * DAY_MS);
});

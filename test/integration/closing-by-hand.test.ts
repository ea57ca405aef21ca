import { expect, test } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();

test('closing a batch that the clock has closed is in the log of changes, once', async () => {
  const { batch } = await seedSale(system);
  const put = (body) => succeeds(system.operator.put(`/v1/batches/${batch}`, body));
  const changes = async () => (await succeeds(system.operator.get('/v1/changes?order=oldest'))).items;
  expect(await put({ closesAt: '2020-01-01T00:00:00Z' })).toMatchObject({ state: 'closed' });
  const earlier = (await changes()).length;

  await put({ name: 'Friday' });
  await put({ state: 'closed' });
  await put({ state: 'closed' });

  expect((await changes()).slice(earlier)).toMatchObject([
    { kind: 'batch', subjectId: batch, before: { state: 'open' }, after: { state: 'closed' } },
  ]);
  expect(await put({ closesAt: null })).toMatchObject({ state: 'closed' });
});

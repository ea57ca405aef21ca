import { expect } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { test } from '../support/system.js';
import { search, storedVersions, useSolrSystem } from './core.js';
import { tapSolr } from './solr-tap.js';

const { system, core, solrUrl } = useSolrSystem();
const CURRENT = { pending: 0, lagSeconds: 0, rebuilding: false };

test('the sweep notices an empty index and rebuilds it', async ({ sale }) => {
  await system.as(sale.ann).approve(sale.ids[0]);
  await core.empty();
  expect(await core.count('*:*')).toBe(0);

  await system.invoke('sweep', {});
  await expect.poll(() => core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
  expect(await succeeds(system.operator.get('/v1/reindex'))).toEqual(CURRENT);
});

test('a rebuild undoes nothing that is decided while it runs', async () => {
  const sale = await seedSale(system, { limit: 20, applications: 30 });
  await core.empty();
  const tap = await tapSolr(solrUrl);
  const page = tap.holdNext();
  const rebuilding = (await system.deploy({ SOLR_URL: tap.url })).operator.post('/v1/reindex');
  await page.reached;

  await succeeds(system.operator.delete(`/v1/applications/${sale.ids[29]}`));
  await Promise.all(sale.ids.slice(0, 10).map((id) => succeeds(system.as(sale.ann).approve(id))));
  expect(await succeeds(system.operator.get('/v1/reindex'))).toMatchObject({ rebuilding: true });
  expect(await search(system.operator, sale.batch, 'a28')).toMatchObject({ by: 'postgres', ids: [sale.ids[28]] });
  await Promise.all([page.deliver(), system.as(sale.bob).approveAll(sale.ids.slice(10, 20))]);

  expect(await rebuilding).toMatchObject({ status: 202, body: { rebuilding: false } });
  await expect.poll(() => core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
  expect(await core.approved(sale.batch, sale.group)).toBe(20);
});

test('the sweep finishes a rebuild that Solr broke off after its first page', async () => {
  const sale = await seedSale(system, { applications: 1_200 });
  await system.invoke('sweep', {});
  await core.empty();
  const tap = await tapSolr(solrUrl);
  tap.handle = (forward) => (tap.calls === 1 ? forward() : new Response('', { status: 503 }));
  const { operator } = await system.deploy({ SOLR_URL: tap.url });

  expect(await operator.post('/v1/reindex')).toMatchObject({ status: 202, body: { rebuilding: true } });
  await system.invoke('sweep', {});
  expect(await succeeds(operator.get('/v1/reindex'))).toEqual(CURRENT);
  await core.commit();
  expect(await core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
});

test('only an operator can rebuild, and only with Solr on', async ({ sale }) => {
  expect((await system.as(sale.head).post('/v1/reindex')).status).toBe(403);
  expect((await (await system.deploy()).operator.post('/v1/reindex')).body.code).toBe('invalid_state');
});

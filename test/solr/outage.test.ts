import { expect } from 'vitest';
import { startSolr } from '../../tools/local/solr.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';
import { never } from '../support/barrier.js';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { test } from '../support/system.js';
import { search, storedVersions, useSolrSystem } from './core.js';
import { coreAt } from './core-at.js';
import { tapSolr } from './solr-tap.js';

const { system, core, solrUrl } = useSolrSystem();
const health = (functions) => succeeds(functions.http('GET', '/health'));

test('a silent Solr fails no approval, is not waited for twice, and loses no update', async ({ sale }) => {
  const tap = await tapSolr(solrUrl);
  tap.handle = never;
  const silenced = await system.deploy({ SOLR_URL: tap.url });

  for (const id of sale.ids) expect((await silenced.as(sale.ann).approve(id)).status).toBe(200);
  expect(tap.calls).toBe(1);
  expect(await search(silenced.operator, sale.batch, 'item')).toMatchObject({ by: 'postgres', ids: sale.ids });
  expect(await health(silenced)).toMatchObject({ status: 'degraded', solr: 'down', index: { pending: 3 } });

  tap.handle = (forward) => forward();
  await silenced.invoke('sweep', {});
  await expect.poll(() => core.approved(sale.batch, sale.group)).toBe(3);
});

test('a write that Solr is too slow to acknowledge stays queued, and repeating it does no harm', async ({ sale }) => {
  const tap = await tapSolr(solrUrl);
  tap.handle = (forward) => forward().then(never);
  const slowed = await system.deploy({ SOLR_URL: tap.url });

  expect(outcomes(await slowed.as(sale.ann).approveAll(sale.ids))).toEqual(['approved', 'approved', 'approved']);
  await expect.poll(() => core.approved(sale.batch, sale.group)).toBe(3);
  expect((await health(system)).index.pending).toBe(3);
  await system.invoke('sweep', {});
  await core.commit();
  expect((await health(system)).index.pending).toBe(0);
  expect(await core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
});

test('an index that is behind shows in /health, the audit and the metric, and is not searched', async ({ sale }) => {
  const withoutSolr = await system.deploy();
  await withoutSolr.as(sale.ann).approveAll(sale.ids);
  await system.sql("UPDATE index_queue SET queued_at = now() - interval '60 s'");

  expect(await health(withoutSolr)).toMatchObject({ status: 'ok', solr: 'off', index: null });
  const { index } = await health(system);
  expect(index.pending).toBe(3);
  expect(index.lagSeconds).toBeGreaterThanOrEqual(60);
  const { groups } = await succeeds(system.operator.get(`/v1/batches/${sale.batch}/audit`));
  expect(groups).toMatchObject([{ used: 3, rows: 3, solr: 0 }]);
  expect(await search(system.operator, sale.batch, 'item')).toMatchObject({ by: 'postgres', ids: sale.ids });

  const tap = await tapSolr(solrUrl);
  tap.handle = () => new Response('', { status: 503 });
  const { invoke, logs } = await system.spawn({ SOLR_URL: tap.url });
  const lags = () => logs().flatMap(({ IndexLagMs }) => IndexLagMs ?? []);
  await invoke('sweep', {});
  tap.handle = (forward) => forward();
  await invoke('sweep', {});
  await expect.poll(lags).toHaveLength(2);
  expect(lags()[0]).toBeGreaterThanOrEqual(60_000);
  expect(lags()[1]).toBe(0);
  await expect.poll(() => search(system.operator, sale.batch, 'item')).toMatchObject({ by: 'solr', ids: sale.ids });
});

test('Solr is stopped during approvals, is restarted, and catches up by itself', async () => {
  const dataDir = scratchFolder();
  const solr = await stoppedAfterTest(startSolr({ dataDir }));
  const own = coreAt(solr.url);
  await own.warmUp();
  const live = { ...system, ...(await system.deploy({ SOLR_URL: solr.url })) };
  const sale = await seedSale(live, { limit: 30, applications: 31 });
  const approve = (from, to) => Promise.all(sale.ids.slice(from, to).map((id) => live.as(sale.ann).approve(id)));
  const audited = async () => (await succeeds(live.operator.get(`/v1/batches/${sale.batch}/audit`))).groups;

  const before = await approve(0, 10);
  await expect.poll(() => own.approved(sale.batch, sale.group)).toBe(10);
  const [during] = await Promise.all([approve(10, 20), solr.stop()]);
  const after = await approve(20, 30);
  await succeeds(live.operator.delete(`/v1/applications/${sale.ids[30]}`));
  await live.invoke('sweep', {});

  expect([...before, ...during, ...after].map(({ status }) => status)).toEqual(Array(30).fill(200));
  expect(await health(live)).toMatchObject({ status: 'degraded', solr: 'down' });
  expect(await audited()).toMatchObject([{ rows: 30, solr: null }]);
  expect(await search(live.operator, sale.batch, 'a29')).toMatchObject({ by: 'postgres', ids: [sale.ids[29]] });

  await stoppedAfterTest(startSolr({ dataDir, port: solr.port }));
  expect(await own.get(sale.ids[0])).toMatchObject({ status: 'approved' });
  expect(await own.get(sale.ids[29])).toMatchObject({ status: 'pending' });
  await live.invoke('sweep', {});

  await expect.poll(() => own.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
  await expect.poll(audited).toMatchObject([{ rows: 30, solr: 30 }]);
  expect(await health(live)).toMatchObject({ status: 'ok', solr: 'ok', index: { pending: 0 } });
});

import { expect } from 'vitest';
import { erase, holds, newSeller, startErasure } from '../support/erasure.js';
import { succeeds } from '../support/sale.js';
import { test } from '../support/system.js';
import { useSolrSystem } from './core.js';
import { tapSolr } from './solr-tap.js';

const { system, solrUrl } = useSolrSystem();

/** Whether a search shows the word, and whether the newest documents hold it, committed or not. */
async function inSolr(word, ids) {
  const paths = ['select?q=*:*&rows=10000&fl=*', `get?ids=${ids}`];
  const found = await Promise.all(
    paths.map(async (path) => holds(await (await fetch(`${solrUrl}/${path}`)).text(), word)),
  );
  const { response } = await (await fetch(`${solrUrl}/select?q=${word}`)).json();
  return [...found, response.numFound > 0];
}
const [EVERYWHERE, NOWHERE] = [true, false].map((found) => [found, found, found]);

async function indexedSeller(sale) {
  const seller = newSeller();
  const ids = ['a', 'wide', 'gone', 'sold'].map((name) => `${sale.batch}-${name}`);
  await succeeds(sale.load(ids.map((id, n) => seller.row(id, n === 1 ? seller.wide : seller.name))));
  await expect.poll(() => inSolr(seller.word, ids)).toEqual(EVERYWHERE);
  return { ...seller, ids };
}

test('once the job is done Solr has none of the text, even where it had missed a deletion or an edit', async ({
  sale,
}) => {
  const { name, word, ids } = await indexedSeller(sale);
  const { operator } = await system.deploy({ SOLR_URL: '' });
  const sold = { id: ids[3], seller: 'Other', title: 'Kettle', sku: null, ifRevision: 1 };
  await succeeds(operator.delete(`/v1/applications/${ids[2]}`));
  await succeeds(operator.post(`/v1/batches/${sale.batch}/applications`, { applications: [sold] }));

  await erase(system, name);
  expect(await inSolr(word, ids)).toEqual(NOWHERE);
  expect(await inSolr('kettle', ids)).toEqual(EVERYWHERE);
});

test('a write that reaches Solr after the erasure brings nothing back', async ({ sale }) => {
  const { name, word, ids } = await indexedSeller(sale);
  const tap = await tapSolr(solrUrl);
  const held = tap.holdNext();
  const approving = (await system.deploy({ SOLR_URL: tap.url })).as(sale.ann).approve(ids[0]);
  await held.reached;

  await erase(system, name);
  expect(await held.deliver()).toBe(200);
  await approving;
  await fetch(`${solrUrl}/update?commit=true`);
  expect(await inSolr(word, ids)).toEqual(NOWHERE);
});

test('while Solr is away the job is not done, and says why', async ({ sale }) => {
  const { name, word, ids } = await indexedSeller(sale);
  const tap = await tapSolr(solrUrl);
  tap.handle = async () => new Response('', { status: 503 });
  const job = await startErasure(system, name);

  expect(await job.work(await system.deploy({ SOLR_URL: tap.url }))).toEqual(['m0']);
  expect(await job.read()).toMatchObject({
    state: 'running',
    error: expect.stringContaining('Solr'),
    errorCode: 'solr_unavailable',
  });
  await job.work();
  expect(await job.read()).toMatchObject({ state: 'done', error: null });
  expect(await inSolr(word, ids)).toEqual(NOWHERE);
});

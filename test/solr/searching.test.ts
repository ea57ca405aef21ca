import { beforeAll, expect, test } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { search, useSolrSystem } from './core.js';
import { tapSolr } from './solr-tap.js';

const { system, core, solrUrl } = useSolrSystem();
const sales = {};
const find = (q, more?) => search(system.as(sales.own.ann), sales.own.batch, q, more);

beforeAll(async () => {
  sales.own = await seedSale(system, { applications: 0 });
  sales.foreign = await seedSale(system, { applications: 0 });
  await succeeds(
    sales.own.load([
      { id: 'pot', title: '不鏽鋼電熱水壺 1.7L', sku: 'KT-170', seller: 'Café Émile' },
      { id: 'kettle', title: 'Steel kettle, 100% recycled', sku: 'ＫＴ_200', seller: '好物商行' },
      { id: 'bottle', title: '保溫壺 冷水專用 2m²', sku: 'BT-171', seller: 'Steel or Glass' },
    ]),
  );
  await succeeds(sales.foreign.load([{ id: 'secret', title: 'Secret kettle 水壺', sku: 'KT-170' }]));
  await core.commit();
});

test.each([
  ['壺', ['pot', 'bottle']],
  ['水壺', ['pot']],
  ['壺水', []],
  ['鏽鋼電熱', ['pot']],
  ['水壺1.7l', ['pot']],
  ['商行', ['kettle']],
  ['KETTLE', ['kettle']],
  ['kett', ['kettle']],
  ['ｋｅｔｔｌｅ', ['kettle']],
  ['émile', ['pot']],
  ['KT-17', ['pot']],
  ['kt', ['pot', 'kettle']],
  ['kt_200', ['kettle']],
  ['200', ['kettle']],
  ['steel', ['kettle', 'bottle']],
  ['steel　好物', ['kettle']],
  ['kettle 水壺', []],
  // The end of a title and the start of its SKU.
  ['recycled-kt', []],
])('Solr finds %s in %j', async (q, ids) => {
  expect(await find(q)).toMatchObject({ by: 'solr', ids });
});

test('the matches really come from Solr', async () => {
  // Only Solr takes one punctuation mark for another.
  expect(await find('KT/170')).toMatchObject({ by: 'solr', ids: ['pot'] });
  const withoutSolr = await system.deploy();
  expect(await search(withoutSolr.operator, sales.own.batch, 'KT/170')).toMatchObject({ by: 'postgres', ids: [] });
});

test.each([
  ['%', ['kettle']],
  ['*:*', []],
  ['kettle \\', []],
  ['"', []],
  // A number to Unicode, but no word to Solr. PostgreSQL folds it to 2.
  ['²', ['kettle', 'bottle']],
])('%s, in which Solr sees no word, is left to PostgreSQL', async (q, ids) => {
  expect(await find(q)).toMatchObject({ status: 200, by: 'postgres', ids });
});

test.each([
  ['{!lucene}kettle', []],
  ['{!lucene}*:*', []],
  ['id:secret', []],
  ['kettle OR 水壺', []],
  ['steel OR glass', ['bottle']],
  ['-kettle', ['kettle']],
  ['k*e', []],
  ['$w0', []],
  ['kettle $batch', []],
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are Solr's macros
  ['${x}', []],
  ['${x:kettle}', []],
  ['kettle ${w0}', []],
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: these are Solr's macros
  ['"kettle', ['kettle']],
  ["kettle'}", ['kettle']],
  ['kettle\\', ['kettle']],
  ['(kettle&fq=', []],
])('%s is text and not syntax', async (q, ids) => {
  expect(await find(q)).toMatchObject({ status: 200, by: 'solr', ids });
});

test.each([
  ['KT/170', ['pot']],
  ['ttle', ['kettle', 'bottle']],
  ['ｐＯ 水壺', ['pot']],
  ['p.t', []],
  // PostgreSQL would find it inside a word.
  ['ecycled', []],
])('across batches, Solr finds %s in ids too, and the list, its sorting and its counts agree', async (q, ids) => {
  const ask = (path) => system.as(sales.own.ann).get(`${path}q=${encodeURIComponent(q)}`);
  const sorted = `/v1/applications?batchId=${sales.own.batch}&sort=attributes.price&`;
  const replies = await Promise.all(['/v1/applications?', sorted, '/v1/application-counts?'].map(ask));

  expect(replies.map(({ headers }) => headers['checklock-search'])).toEqual(['solr', 'solr', 'solr']);
  expect(replies.map(({ body }) => body.items?.map(({ id }) => id) ?? body.counts.pending)).toEqual([
    ids,
    ids,
    ids.length,
  ]);
});

test('a search shows nothing of a batch that the user cannot read', async () => {
  expect(await search(system.as(sales.foreign.ann), sales.foreign.batch, 'secret')).toMatchObject({ ids: ['secret'] });
  expect(await find('secret')).toMatchObject({ by: 'solr', ids: [] });
  const refused = await search(system.as(sales.own.ann), sales.foreign.batch, 'secret');
  expect([403, 404]).toContain(refused.status);
});

test('a parent group narrows what Solr found to the groups under it', async () => {
  const sale = await seedSale(system, { applications: 0 });
  const groups = [null, sale.group, sale.other];
  await succeeds(
    sale.load(groups.map((assignedGroupId, n) => ({ id: `under-${n}`, title: 'Torch', assignedGroupId }))),
  );
  await core.commit();
  const { headers, body } = await system.operator.get(`/v1/applications?q=torch&underGroupId=${sale.top}`);

  expect([headers['checklock-search'], ...body.items.map(({ id }) => id)]).toEqual(['solr', 'under-1', 'under-2']);
});

test('paging and the other filters work together with q, and a cursor outlives Solr', async () => {
  const sale = await seedSale(system, { applications: 0 });
  const ids = Array.from({ length: 30 }, (_, n) => `p${30 - n}`);
  const item = (id, n) => ({ id, title: n % 2 ? 'Fan' : 'Lamp', seller: n % 3 ? 'Acme' : 'Bolt' });
  await succeeds(sale.load(ids.map(item)));
  await system.as(sale.ann).approveAll([ids[1], ids[2], ids[18], ids[28]]);
  await core.commit();
  const lamps = ids.filter((_, n) => n % 2 === 0);
  const all = async (query) =>
    (await system.operator.all(`/v1/batches/${sale.batch}/applications?q=lamp&${query}`)).map(({ id }) => id);

  expect(await all('limit=4')).toEqual(lamps);
  expect(await all('limit=1&status=approved')).toEqual([ids[2], ids[18], ids[28]]);
  expect(await all('limit=2&seller=Bolt&status=pending')).toEqual([ids[0], ids[6], ids[12], ids[24]]);

  const first = await search(system.operator, sale.batch, 'lamp', '&limit=2&status=approved');
  expect(first).toMatchObject({ by: 'solr', ids: [ids[2], ids[18]] });
  const tap = await tapSolr(solrUrl);
  tap.handle = () => new Response('', { status: 503 });
  const { operator } = await system.deploy({ SOLR_URL: tap.url });
  const rest = await search(operator, sale.batch, 'lamp', `&limit=2&status=approved&cursor=${first.next}`);
  expect(rest).toMatchObject({ by: 'postgres', ids: [ids[28]], next: null });
});

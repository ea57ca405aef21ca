import { describe, expect } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { test, useSystem } from '../support/system.js';

const system = useSystem();
const idsOf = (items) => items.map((item) => item.id ?? item.applicationId);

test('filters narrow the applications and the decisions', async () => {
  const sale = await seedSale(system, { limit: 1 });
  const [a, b, c] = sale.ids;
  await sale.load([{ id: c, title: 'T', seller: 'Acme', assignedGroupId: sale.other }]);
  await system.as(sale.ann).approveAll([a, b]);
  await system.as(sale.head).approve(b);
  const found = async (url) => idsOf(await system.as(sale.bob).all(url));
  const applications = (query) => found(`/v1/batches/${sale.batch}/applications?limit=1&${query}`);
  const decisions = (query) => found(`/v1/decisions?limit=1&batchId=${sale.batch}&${query}`);

  expect(await applications('status=approved')).toEqual([a, b]);
  expect(await applications(`decidedBy=${sale.head}`)).toEqual([b]);
  expect(await applications(`seller=Acme&assignedGroupId=${sale.other}`)).toEqual([c]);
  expect(await decisions(`userId=${sale.ann}`)).toEqual([a, b]);
  expect(await decisions('outcome=quota_exceeded')).toEqual([b]);
  const { decidedAt } = await system.read(b);
  expect(await decisions(`since=${decidedAt}`)).toEqual([b]);
  expect((await system.as(sale.bob).get(`/v1/batches/${sale.batch}`)).body).toMatchObject({
    total: 3,
    uncharged: 1,
    counts: { pending: 1, approved: 2 },
    groups: [{ groupId: sale.group, used: 1, enforced: true }],
  });
});

test('q needs every word, in any case or width, and takes no pattern', async () => {
  const sale = await seedSale(system, { applications: 0 });
  await sale.load([
    { id: 'q1', title: '不鏽鋼電熱水壺 1.7L', sku: 'KT-170', seller: 'Café Émile' },
    { id: 'q2', title: 'Steel kettle, 100% recycled', sku: 'ＫＴ_200', seller: '好物商行' },
  ]);
  const search = async (q) =>
    idsOf(await system.operator.all(`/v1/batches/${sale.batch}/applications?q=${encodeURIComponent(q)}`));

  const expected = {
    壺: ['q1'],
    '水壺　kt': ['q1'],
    'KETTLE 好物': ['q2'],
    'kettle 水壺': [],
    kt: ['q1', 'q2'],
    émile: ['q1'],
  };
  for (const [q, ids] of Object.entries({
    ...expected,
    '%': ['q2'],
    '％': ['q2'],
    kt_: ['q2'],
    '\\': [],
    ' ': ['q1', 'q2'],
  })) {
    expect([q, await search(q)]).toEqual([q, ids]);
  }
});

test('the audit notices a counter that differs from its rows, and so does the sweep', async ({ sale }) => {
  await system.as(sale.ann).approveAll(sale.ids);
  await system.sql("UPDATE applications SET status = 'pending', charged_group_id = NULL WHERE id = $1", [sale.ids[0]]);
  const { invoke, logs } = await system.spawn();
  await invoke('sweep', {});

  expect(await sale.audit()).toMatchObject({
    consistent: false,
    groups: [{ groupId: sale.group, used: 3, rows: 2 }],
  });
  await expect.poll(logs).toContainEqual(expect.objectContaining({ CounterMismatches: 1 }));
});

test.each([
  [undefined, 'has used 1 of its 1 places'],
  ['zh-TW,zh;q=0.9,en;q=0.8', '配額為 1 件，已使用 1 件'],
  ['zh-Hant', '配額為 1 件'],
  ['en;q=0.2, zh-TW', '配額為 1 件'],
  ['en-GB,zh;q=0.5', 'has used 1'],
  ['fr', 'has used 1'],
])('with Accept-Language %s the refusal says "%s"', async (language, words) => {
  const sale = await seedSale(system, { limit: 1 });
  await system.as(sale.ann).approve(sale.ids[0]);
  const { body } = await system.as(sale.ann).approve(sale.ids[1], { headers: { 'accept-language': language } });
  expect(body.detail).toContain(words);
});

describe('paging', () => {
  test('neither skips nor repeats when rows leave the filter, go or come', async () => {
    const sale = await seedSale(system, { applications: 6 });
    const url = `/v1/batches/${sale.batch}/applications?status=pending&limit=2`;
    const first = (await system.operator.get(url)).body;
    await system.as(sale.ann).approve(sale.ids[0]);
    await system.operator.delete(`/v1/applications/${sale.ids[1]}`);
    await sale.load([{ id: '0-sorts-first', title: 'Late' }]);
    const rest = (await system.operator.get(`${url}0&cursor=${first.next}`)).body;

    expect(idsOf([...first.items, ...rest.items])).toEqual([...sale.ids, '0-sorts-first']);
    expect(rest.next).toBeNull();
  });

  test('cuts a page short of what Lambda can send', async () => {
    const sale = await seedSale(system, { applications: 0 });
    const attributes = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [index, '"'.repeat(1_000)]));
    const ids = Array.from({ length: 40 }, (_, index) => `big${index}`);
    await succeeds(sale.load(ids.map((id) => ({ id, title: 'Big', attributes }))));
    const url = `/v1/batches/${sale.batch}/applications`;

    expect(JSON.stringify(JSON.stringify((await system.operator.get(url)).body)).length).toBeLessThan(6_000_000);
    expect(idsOf(await system.operator.all(url))).toEqual(ids);
  });
});

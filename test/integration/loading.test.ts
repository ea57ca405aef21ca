import { describe, expect } from 'vitest';
import { codeOf, seedSale, succeeds } from '../support/sale.js';
import { race } from '../support/stall.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();
const portal = () => system.as('portal', 'submitter');
const load = (sale, applications, more = {}, caller = system.operator) =>
  caller.post(`/v1/batches/${sale.batch}/applications`, { applications, ...more });
const submit = (sale, applications) => load(sale, applications, {}, portal());

async function moveOut(sale, id) {
  const batchId = `${sale.batch}-next`;
  await succeeds(system.operator.put(`/v1/batches/${batchId}`, { channelId: sale.channel, name: 'Next' }));
  await succeeds(system.operator.post(`/v1/applications/${id}/move`, { batchId }));
  return batchId;
}

describe('attributes', () => {
  test('that a row leaves out stay, in their order; null removes one, and only `merge: false` replaces them', async ({
    sale,
  }) => {
    const [id] = sale.ids;
    await sale.load([{ id, title: 'Kettle', attributes: { stock: 5, price: 1, 顏色: '紅 "x"\n', size: 'L' } }]);
    await sale.load([{ id, attributes: { new: 1.5, price: 2, size: null, unknown: null } }]);
    const attributes = { stock: 5, price: 2, 顏色: '紅 "x"\n', new: 1.5 };

    expect(JSON.stringify((await system.read(id)).attributes)).toBe(JSON.stringify(attributes));
    expect((await load(sale, [{ id, title: 'Kettle', attributes }], { merge: false })).body.unchanged).toBe(1);
    const again = [
      { id, attributes: { stock: 5 } },
      { id: 'new', title: 'T', attributes: { a: null } },
    ];
    expect((await sale.load(again)).body).toMatchObject({ unchanged: 1, created: 1 });
    expect((await system.read('new')).attributes).toEqual({});
    await succeeds(load(sale, [{ id, title: 'Kettle', attributes: { stock: 5 } }], { merge: false }));
    expect((await system.read(id)).attributes).toEqual({ stock: 5 });
  });

  test('and titles that are wrong are named', async ({ sale }) => {
    const [id] = sale.ids;
    const fifty = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`a${n}`, n]));
    await succeeds(sale.load([{ id, attributes: fifty }]));
    const refusals = [
      sale.load([{ id: 'unknown', sku: 'K' }]),
      sale.load([{ id, attributes: { more: 1 } }]),
      load(sale, [{ id, sku: 'K' }], { merge: false }),
      load(sale, [{ id, title: 'T', attributes: { price: null } }], { merge: false }),
    ];

    expect((await Promise.all(refusals)).map(({ body }) => [body.status, body.field])).toEqual([
      [400, 'applications[0].title'],
      [400, 'applications[0].attributes'],
      [400, 'applications[0].title'],
      [400, 'applications[0].attributes.price'],
    ]);
  });
});

test('a portal that sends everything each hour, with new stock, reopens nothing and fails nowhere', async () => {
  const sale = await seedSale(system, { applications: 0 });
  const ids = ['approved', 'rejected', 'withdrawn', 'pending', 'moved'];
  const send = (stock) =>
    submit(
      sale,
      ids.map((id) => ({ id, title: id, seller: 'Acme', sku: id, attributes: { price: 10, stock } })),
    );
  await succeeds(sale.putBatch({ caps: { perSeller: 1, perProduct: 1 } }));
  await succeeds(send(99));
  await succeeds(system.as(sale.ann).approve('approved'));
  await succeeds(system.as(sale.ann).post('/v1/applications/rejected/reject'));
  await succeeds(portal().post('/v1/applications/withdrawn/withdraw'));
  const next = await moveOut(sale, 'moved');
  await succeeds(system.operator.approve('moved'));

  for (const [stock, closing] of [null, sale.batch, next].entries()) {
    if (closing) await succeeds(system.operator.put(`/v1/batches/${closing}`, { state: 'closed' }));
    expect((await send(stock)).body).toMatchObject({ created: 0, updated: 5, reopened: 0 });
    expect((await send(stock)).body).toMatchObject({ updated: 0, unchanged: 5 });
    expect(await Promise.all(ids.map(system.read))).toMatchObject(
      ids.map((id) => ({
        ...(id === 'moved' ? { status: 'approved', batchId: next } : { status: id, batchId: sale.batch }),
        attributes: { price: 10, stock },
      })),
    );
  }
  expect((await sale.stored()).used).toBe(1);
});

test.each([
  ['a new row', () => ({ id: 'late', title: 'T' }), '200'],
  ["a pending row's price", ({ ids }) => ({ id: ids[1], attributes: { price: 1 } }), '200'],
  ["an approved row's price", ({ ids }) => ({ id: ids[0], attributes: { price: 1 } }), '409 batch_closed'],
])('a closed batch refuses %s to a submitter', async (_, row, toOperator) => {
  const sale = await seedSale(system);
  await succeeds(system.as(sale.ann).approve(sale.ids[0]));
  await sale.setState('closed');

  expect(await codeOf(submit(sale, [row(sale)]))).toBe('409 batch_closed');
  expect(await codeOf(sale.load([row(sale)]))).toBe(toOperator);
});

test('a moved application is edited under the rules of the batch that it is in, and only through one that held it', async ({
  sale,
}) => {
  const [id, unmoved] = sale.ids;
  const next = await moveOut(sale, id);
  const quota = `/v1/batches/${next}/quotas`;
  await succeeds(system.operator.put(`${quota}/${sale.group}`, { limit: 1 }));
  await succeeds(system.as(sale.ann).approve(id));
  await sale.setState('closed');

  expect((await submit(sale, [{ id, title: 'Watch' }])).body).toMatchObject({ reopened: 1 });
  expect(await system.read(id)).toMatchObject({ batchId: next, status: 'pending', title: 'Watch' });
  expect(await system.operator.all(quota)).toMatchObject([{ used: 0 }]);
  expect(await codeOf(sale.load([{ id: unmoved, title: 'Watch' }], next))).toBe('409 batch_mismatch');
  await sale.setState('open');
  await succeeds(system.operator.put(`/v1/batches/${next}`, { state: 'closed' }));
  expect(await codeOf(submit(sale, [{ id, title: 'Clock' }]))).toBe('409 batch_closed');
});

test.each([
  [{ attributes: { price: 5 }, ifRevision: 1 }, '409 changed'],
  [{ attributes: { price: 5 }, ifRevision: 3 }, '409 changed'],
  [{ attributes: { price: 77 }, ifRevision: 1 }, '200'],
  [{ attributes: { price: 5 }, ifRevision: 2 }, '200', { attributes: { price: 5 } }],
  [{ id: 'brand-new', title: 'T', ifRevision: 9 }, '200'],
  [{ seller: 'Bolt' }, '409 seller_mismatch'],
  [{ seller: null }, '409 seller_mismatch'],
  [{ seller: ' ' }, '409 seller_mismatch'],
  [{ seller: 'Bolt', ifRevision: 1 }, '409 changed'],
  [{ seller: 'Bolt', ifRevision: 2 }, '200', { seller: 'Bolt' }],
  [{ seller: 'ＡＣＭＥ ' }, '200', { seller: 'ＡＣＭＥ ' }],
])("over Acme's application at revision 2, the row %j gets %s", async (row, code, changes = {}) => {
  const sale = await seedSale(system);
  const [id] = sale.ids;
  const stored = { seller: 'Acme', attributes: { price: 77 } };
  await succeeds(submit(sale, [{ id, ...stored }]));

  expect(await codeOf(submit(sale, [{ id, ...row }]))).toBe(code);
  expect(await system.read(id)).toMatchObject({ ...stored, ...changes });
});

test('a refused load lists every row with a fault of its own, before any quota, and loads nothing', async () => {
  const [sale, elsewhere] = [await seedSale(system, { applications: 5, limit: 1 }), await seedSale(system)];
  const [fine, stale, taken, decided, misassigned] = sale.ids;
  await succeeds(sale.load([{ id: taken, seller: 'Acme' }]));
  await succeeds(system.as(sale.ann).approve(decided));
  await sale.setState('closed');
  const good = [
    { id: fine, title: 'Fine' },
    { id: 'over', title: 'T', status: 'approved', chargedGroupId: sale.group },
  ];
  const bad = [
    [{ id: stale, title: 'T', ifRevision: 7 }, 'changed'],
    [{ id: taken, seller: 'Bolt' }, 'seller_mismatch'],
    [{ id: decided, title: 'Watch' }, 'batch_closed'],
    [{ id: elsewhere.ids[0], title: 'T' }, 'batch_mismatch'],
    [{ id: 'untitled' }, 'invalid_request'],
    [{ id: misassigned, assignedGroupId: 'nobody' }, 'not_found'],
    [{ id: 'second', title: 'T', assignedGroupId: 'nobody' }, 'not_found'],
    [{ id: 'foreign', title: 'T', assignedGroupId: elsewhere.group }, 'channel_mismatch'],
    [{ id: 'undecided', title: 'T', decidedBy: 'ann' }, 'invalid_request'],
    [{ id: fine, title: 'Twice' }, 'invalid_request'],
  ];

  for (const more of [{}, { dryRun: true }]) {
    const { body } = await load(sale, [...good, ...bad.map(([row]) => row)], more);
    expect(body.refusals).toMatchObject(bad.map(([{ id }, code], n) => ({ index: n + 2, applicationId: id, code })));
    expect(body).toMatchObject({ status: 409, code: 'changed', field: body.refusals[0].field });
  }
  expect(await codeOf(sale.load(good))).toBe('409 quota_exceeded');
  expect((await system.read(fine)).revision).toBe(1);
});

describe.runIf(realServers)('of two loads at once, the later is refused', () => {
  test.each([
    ['that saw one revision', 0, { title: 'One', ifRevision: 1 }, { title: 'Two', ifRevision: 1 }, 'changed'],
    ['that give an application its seller', 0, { seller: 'Acme' }, { seller: 'Bolt' }, 'seller_mismatch'],
    ['that create one id', 9, { title: 'T', seller: 'Acme' }, { title: 'T', seller: 'Bolt' }, 'seller_mismatch'],
  ])('%s', async (_, index, first, second, code) => {
    const sale = await seedSale(system);
    const id = sale.ids[index] ?? 'contested';
    const [one, two] = [first, second].map((row) => () => submit(sale, [{ id, ...row }]));

    expect(await race(system, 'applications', `NEW.id = '${id}'`, one, two)).toEqual([200, code]);
    expect(await system.read(id)).toMatchObject(first.seller ? first : { title: first.title });
  });
});

import { describe, expect } from 'vitest';
import { TAKING_ROW_LOCKS } from '../support/postgres-tap.js';
import { codeOf, outcomes, seedSale, succeeds } from '../support/sale.js';
import { race, stallWrites, waitingForLocks } from '../support/stall.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();
const edit = (sale, applications, more = {}) =>
  system.operator.post(`/v1/batches/${sale.batch}/applications`, { applications, ...more });
const review = (sale, reviewedFields) => sale.putBatch({ channelId: sale.channel, name: 'Friday', reviewedFields });
const approve = (sale, id, body, handlers = system) =>
  handlers.as(sale.ann).post(`/v1/applications/${id}/approve`, body);

test('a revision rises with each edit, and not with a decision or a load that changes nothing', async ({ sale }) => {
  const [id] = sale.ids;
  expect(await system.read(id)).toMatchObject({ revision: 1, decidedRevision: null });
  for (const price of [490, 490]) await edit(sale, [{ id, attributes: { price } }]);
  await approve(sale, id);
  expect(await system.read(id)).toMatchObject({ revision: 2, decidedRevision: 2 });

  expect((await edit(sale, [{ id, attributes: { stock: 4 } }])).body).toMatchObject({
    updated: 1,
    reopened: 0,
    editedAfterDecision: 1,
  });
  expect(await system.read(id)).toMatchObject({ status: 'approved', revision: 3, decidedRevision: 2 });
  await system.as(sale.ann).post(`/v1/applications/${id}/revoke`);
  expect(await system.read(id)).toMatchObject({ revision: 3, decidedRevision: null });
});

test("ids that are the names of an object's members have revisions like any other", async () => {
  const sale = await seedSale(system, { applications: 0 });
  const applicationIds = ['constructor', '__proto__', 'prototype', 'toString'];
  await succeeds(sale.load(applicationIds.map((id) => ({ id, title: id }))));
  const send = (revisions) => system.as(sale.ann).post('/v1/applications/approve', { applicationIds, revisions });

  const seen = Object.fromEntries([
    ['constructor', 1],
    ['__proto__', 2],
    ['prototype', 2],
  ]);
  expect(outcomes(await send(seen))).toEqual(['approved', 'changed', 'changed', 'approved']);
  const tooMany = Object.fromEntries(Array.from({ length: 50_001 }, (_, n) => [`!${n}`, 1]));
  expect([await codeOf(send(tooMany)), await codeOf(send([1]))]).toEqual(['413 too_large', '400 invalid_request']);
});

test('new stock alone refuses no decision, but hides no other edit', async () => {
  const sale = await seedSale(system, { applications: 4 });
  const [stocked, priced, assigned, ahead] = sale.ids;
  const restock = (stock) =>
    edit(
      sale,
      sale.ids.map((id) => ({ id, attributes: { stock } })),
    );
  await restock(9);
  await edit(sale, [
    { id: priced, attributes: { price: 1 } },
    { id: assigned, assignedGroupId: sale.group },
  ]);
  await restock(8);

  const revisions = { [stocked]: 1, [priced]: 2, [assigned]: 2, [ahead]: 4 };
  const reply = await system.as(sale.ann).post('/v1/applications/approve', { applicationIds: sale.ids, revisions });
  expect(outcomes(reply)).toEqual(['approved', 'changed', 'changed', 'changed']);
  expect((await approve(sale, priced, { revision: 3 })).status).toBe(200);
});

describe('a decision on what is no longer so is refused', () => {
  test('alone, and under its key for good', async ({ sale }) => {
    const [id] = sale.ids;
    await edit(sale, [{ id, attributes: { price: 99_999 } }]);
    const send = (body) => system.as(sale.ann).post(`/v1/applications/${id}/approve`, body, { key: 'k' });

    expect(await send({ revision: 1 })).toMatchObject({ status: 409, body: { code: 'changed', quota: null } });
    expect((await send({ revision: 1 })).body).toMatchObject({ code: 'changed', replayed: true });
    expect((await send({ revision: 2 })).body.code).toBe('idempotency_key_reused');
    expect((await approve(sale, id, { revision: 2, batchId: 'other' })).body.code).toBe('changed');
    expect((await approve(sale, id, { revision: 2, batchId: sale.batch })).body.quota).toEqual(sale.quota(1));
    expect((await approve(sale, id, { revision: 1 })).body.outcome).toBe('already_approved');
  });

  test('in a bulk request, a job and a message', async () => {
    const sale = await seedSale(system, { applications: 6 });
    await edit(
      sale,
      sale.ids.map((id) => ({ id, sku: 'K' })),
    );
    const request = (n) => {
      const [stale, fresh] = sale.ids.slice(2 * n);
      return { applicationIds: [stale, fresh], revisions: { [stale]: 1, [fresh]: 2 }, batchId: sale.batch };
    };
    const ann = system.as(sale.ann);
    expect(outcomes(await ann.post('/v1/applications/approve', request(0)))).toEqual(['changed', 'approved']);
    await succeeds(ann.post('/v1/jobs', { action: 'reject', ...request(1) }, { key: 'j' }));
    await system.deliver([
      { job: { userId: sale.ann, requestId: 'j' } },
      { requestId: 'm', userId: sale.ann, ...request(2) },
    ]);

    expect((await ann.get('/v1/jobs/j')).body).toMatchObject({ state: 'done', counts: { changed: 1, rejected: 1 } });
    expect((await ann.get('/v1/jobs/m')).body).toMatchObject({ state: 'done', counts: { changed: 1, approved: 1 } });
  });

  test('when the id was deleted and loaded again', async ({ sale }) => {
    await succeeds(system.operator.delete(`/v1/applications/${sale.ids[0]}`));
    await succeeds(sale.load([{ id: sale.ids[0], title: 'Something else' }]));

    expect((await approve(sale, sale.ids[0], { revision: 1 })).body.code).toBe('changed');
  });

  test.runIf(realServers)('when the edit comes while the approval is on its way', async ({ sale }) => {
    const approving = (handlers) => approve(sale, sale.ids[0], { revision: 1 }, handlers);
    const { reply: approval, resume } = await system.pausedBefore(TAKING_ROW_LOCKS, approving);
    await succeeds(edit(sale, [{ id: sale.ids[0], title: 'Toaster' }]));
    resume();

    expect((await approval).body.code).toBe('changed');
  });
});

test('a revision for an id that is not listed is refused', async ({ sale }) => {
  const body = { applicationIds: [sale.ids[0]], revisions: { typo: 1 } };

  expect((await system.as(sale.ann).post('/v1/applications/approve', body)).body).toMatchObject({
    status: 400,
    field: 'revisions.typo',
  });
  expect((await system.as(sale.ann).post('/v1/jobs', { action: 'approve', ...body })).status).toBe(400);
});

describe('reviewed fields', () => {
  async function decidedSale() {
    const sale = await seedSale(system, { applications: 4 });
    await succeeds(review(sale, ['title', 'attributes.price']));
    await edit(
      sale,
      sale.ids.map((id) => ({ id, attributes: { price: 490, stock: 5 } })),
    );
    await system.as(sale.ann).approveAll(sale.ids.slice(0, 2));
    await system.as(sale.ann).post(`/v1/applications/${sale.ids[2]}/reject`, { reason: 'dear' });
    await system.operator.post(`/v1/applications/${sale.ids[3]}/withdraw`);
    return sale;
  }

  test.each([
    [undefined, { title: 'Watch' }, true],
    [undefined, { sku: 'W' }, true],
    [undefined, { seller: 'Bolt', ifRevision: 2 }, true],
    [undefined, { url: 'https://example.com/watch' }, true],
    [undefined, { attributes: { price: 9_999 } }, true],
    [undefined, { attributes: { price: null } }, true],
    [undefined, { attributes: { later: 'new' } }, true],
    [undefined, { attributes: null }, true],
    [undefined, { attributes: { stock: 0 } }, false],
    [undefined, { attributes: { stock: null } }, false],
    [['*'], { attributes: { stock: 0 } }, true],
    [['!title', '*'], { title: 'Watch' }, false],
    [[], { title: 'Watch', attributes: { price: 9_999 } }, false],
  ])('with %j, does %j reopen an approval and a rejection? %s', async (fields, change, reopens) => {
    const sale = await seedSale(system, { applications: 2 });
    const all = (values) => sale.ids.map((id) => ({ id, ...values }));
    if (fields) await succeeds(review(sale, fields));
    await succeeds(sale.load(all({ sku: 'K', seller: 'Acme', attributes: { price: 10, stock: 5 } })));
    await approve(sale, sale.ids[0]);
    await system.as(sale.ann).post(`/v1/applications/${sale.ids[1]}/reject`);

    expect((await edit(sale, all(change))).body).toMatchObject({ updated: 2, reopened: reopens ? 2 : 0 });
    expect([
      (await system.read(sale.ids[0])).status,
      (await system.read(sale.ids[1])).status,
      (await sale.stored()).used,
    ]).toEqual(reopens ? ['pending', 'pending', 0] : ['approved', 'rejected', 1]);
  });

  test('a load that changes one sends the decided back to pending, with a refund', async () => {
    const sale = await decidedSale();
    const [price, stock, rejected, withdrawn] = sale.ids;
    const load = [
      { id: price, attributes: { price: 4_900 } },
      { id: stock, attributes: { stock: 0 } },
      { id: rejected, title: 'Toaster' },
      { id: withdrawn, title: 'Toaster' },
    ];
    const counts = { updated: 4, reopened: 2, editedAfterDecision: 2 };

    expect((await edit(sale, load, { dryRun: true })).body).toMatchObject(counts);
    expect((await sale.stored()).used).toBe(2);
    expect((await edit(sale, load)).body).toMatchObject(counts);
    expect(await sale.stored()).toEqual({ used: 1, approved: [stock] });
    expect(await system.read(rejected)).toMatchObject({
      status: 'pending',
      decidedBy: null,
      reason: null,
      decidedRevision: null,
    });
    expect((await system.read(withdrawn)).status).toBe('withdrawn');
  });

  test('in a closed batch that load is refused whole, and other edits go in', async () => {
    const sale = await decidedSale();
    await sale.setState('closed');
    const restock = { id: sale.ids[1], attributes: { stock: 0 } };

    expect((await edit(sale, [restock, { id: sale.ids[0], attributes: { price: null } }])).body).toMatchObject({
      status: 409,
      code: 'batch_closed',
      field: 'applications[1].id',
    });
    expect((await edit(sale, [restock])).body).toMatchObject({ updated: 1 });
  });

  test('the database itself refuses an edit that keeps the decision', async () => {
    const sale = await decidedSale();
    await expect(system.sql("UPDATE applications SET title = 'Toaster' WHERE id = $1", [sale.ids[0]])).rejects.toThrow(
      'reviewed field',
    );
  });

  test('only known fields can be named, and null sets the default', async () => {
    const sale = await decidedSale();
    expect((await review(sale, ['price'])).body).toMatchObject({ status: 400, field: 'reviewedFields[0]' });
    expect((await sale.setState('open')).body.reviewedFields).toEqual(['title', 'attributes.price']);
    expect((await review(sale, [])).body.reviewedFields).toEqual([]);
    expect((await review(sale, null)).body.reviewedFields).toEqual(['*', '!attributes.stock']);
  });

  test.runIf(realServers)('a load reopens nothing in a batch that was closed under it', async () => {
    const sale = await decidedSale();
    const stall = await stallWrites(system, 'applications', `NEW.id = '${sale.ids[0]}'`);
    const load = edit(sale, [{ id: sale.ids[0], title: 'Toaster' }]);
    await stall.reached();
    // As the clock closes it, without the lock that loads hold.
    await system.sql("UPDATE batches SET state = 'closed' WHERE id = $1", [sale.batch]);
    await stall.end();

    expect((await load).body).toMatchObject({ code: 'batch_closed', refusals: [{ index: 0, code: 'batch_closed' }] });
    expect((await sale.stored()).used).toBe(2);
  });

  test.runIf(realServers)(
    'setting them waits for a load under way, and holds up no click meanwhile',
    async ({ sale }) => {
      const stall = await stallWrites(system, 'applications', `NEW.id = '${sale.ids[0]}'`);
      const load = edit(sale, [{ id: sale.ids[0], title: 'Toaster' }]);
      await stall.reached();
      const titleWhenAnswered = succeeds(review(sale, ['title'])).then(() => system.read(sale.ids[0]));
      await expect.poll(() => waitingForLocks(system)).toBe(1);

      await succeeds(approve(sale, sale.ids[1]));
      await stall.end();
      expect([(await titleWhenAnswered).title, (await load).status]).toEqual(['Toaster', 200]);
    },
  );
});

describe('a revoke that names a decision', () => {
  const revoke = (id, body, options?) => system.operator.post(`/v1/applications/${id}/revoke`, body, options);

  test("keeps a colleague's decision that the caller did not see", async ({ sale }) => {
    const [id] = sale.ids;
    await succeeds(approve(sale, id));
    const first = (await system.read(id)).decidedAt;
    await succeeds(revoke(id, { decidedAt: first }));
    expect((await revoke(id, { decidedAt: first })).body.outcome).toBe('already_pending');
    await succeeds(system.as(sale.bob).post(`/v1/applications/${id}/reject`, { reason: 'Fake' }));

    for (const decidedAt of [first, null])
      expect(await codeOf(revoke(id, { decidedAt }, { key: `${decidedAt}` }))).toBe('409 changed');
    const stored = await system.read(id);
    expect(stored).toMatchObject({ status: 'rejected', reason: 'Fake' });
    expect(await codeOf(revoke(id, { decidedAt: stored.decidedAt }, { key: 'null' }))).toBe(
      '422 idempotency_key_reused',
    );
    expect((await revoke(id, { decidedAt: stored.decidedAt })).body.outcome).toBe('revoked');
  });

  test('names history without a time by null', async ({ sale }) => {
    await succeeds(sale.load([{ id: 'timeless', title: 'Old', status: 'approved' }]));

    expect((await revoke('timeless', { decidedAt: null })).body.outcome).toBe('revoked');
  });

  test('does so in a bulk request, a job and a message', async () => {
    const sale = await seedSale(system, { applications: 6 });
    const ann = system.as(sale.ann);
    await ann.approveAll(sale.ids);
    const request = async (n) => {
      const [stale, fresh] = sale.ids.slice(2 * n);
      return {
        applicationIds: [stale, fresh],
        decisions: { [stale]: null, [fresh]: (await system.read(fresh)).decidedAt },
      };
    };
    expect(outcomes(await ann.post('/v1/applications/revoke', await request(0)))).toEqual(['changed', 'revoked']);
    await succeeds(ann.post('/v1/jobs', { action: 'revoke', ...(await request(1)) }, { key: 'j' }));
    await system.deliver([
      { job: { userId: sale.ann, requestId: 'j' } },
      { requestId: 'm', userId: sale.ann, action: 'revoke', ...(await request(2)) },
    ]);

    for (const id of ['j', 'm'])
      expect((await ann.get(`/v1/jobs/${id}`)).body.counts).toEqual({ changed: 1, revoked: 1 });
    expect(await sale.stored()).toEqual({ used: 3, approved: [sale.ids[0], sale.ids[2], sale.ids[4]] });
    const stray = { applicationIds: [sale.ids[0]], decisions: { typo: null } };
    expect((await ann.post('/v1/applications/revoke', stray)).body).toMatchObject({
      status: 400,
      field: 'decisions.typo',
    });
  });

  test.runIf(realServers)('keeps a rejection that commits while it waits', async ({ sale }) => {
    const [id] = sale.ids;
    const reject = () => system.as(sale.bob).post(`/v1/applications/${id}/reject`);

    expect(
      await race(system, 'applications', `NEW.id = '${id}'`, reject, () => revoke(id, { decidedAt: null })),
    ).toEqual([200, 'changed']);
  });
});

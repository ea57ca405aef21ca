import { describe, expect } from 'vitest';
import { SAVING, TAKING_ROW_LOCKS } from '../support/postgres-tap.js';
import { codeOf, outcomes, seedSale, succeeds } from '../support/sale.js';
import { waitingForLocks } from '../support/stall.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

describe('groups', () => {
  test('a field that is left out stays, null clears, and a PUT that changes nothing logs no change', async ({
    sale,
  }) => {
    expect((await sale.putGroup(sale.group, {})).body).toMatchObject({
      parentId: sale.top,
      members: [sale.ann, sale.bob],
    });
    const changes = await system.operator.all('/v1/changes');
    await sale.putGroup(sale.group, {});

    expect(await system.operator.all('/v1/changes')).toEqual(changes);
    expect(changes.at(-1)).toMatchObject({
      userId: 'olivia',
      kind: 'group',
      before: { name: 'Home' },
      after: { name: 'G' },
    });
    expect((await sale.putGroup(sale.group, { parentId: null, members: [] })).body).toMatchObject({
      parentId: null,
      members: [],
    });
  });

  test('clashes with what is stored are refused', async () => {
    const [sale, elsewhere] = [await seedSale(system), await seedSale(system)];
    expect(await codeOf(sale.putGroup(sale.other, { members: [sale.ann] }))).toBe('409 member_of_another_group');
    expect(await codeOf(sale.putGroup(sale.top, { parentId: sale.other }))).toBe('409 group_cycle');
    expect(await codeOf(sale.putGroup('loop', { parentId: 'loop' }))).toBe('409 group_cycle');
    expect(await codeOf(elsewhere.putGroup(sale.other, {}))).toBe('409 channel_mismatch');
    expect(await codeOf(sale.putGroup(sale.other, { parentId: elsewhere.top }))).toBe('409 channel_mismatch');
    expect(await codeOf(sale.putBatch({ channelId: elsewhere.channel, name: 'B' }))).toBe('409 channel_mismatch');
    expect(await codeOf(sale.putLimit(1, elsewhere.group))).toBe('409 channel_mismatch');
    expect((await system.as(sale.cat).get('/v1/me')).body.groups).toMatchObject([{ id: sale.other, leaf: true }]);
  });

  test('a refund goes to the group that was charged, wherever its approver sits today', async ({ sale }) => {
    const revoke = (userId) => system.as(userId).post(`/v1/applications/${sale.ids[0]}/revoke`);
    await system.as(sale.ann).approve(sale.ids[0]);
    await succeeds(system.operator.put(`/v1/groups/${sale.other}/members?userId=${sale.ann}`));

    expect(await codeOf(revoke(sale.ann))).toBe('403 forbidden');
    expect((await revoke(sale.head)).body).toMatchObject({ outcome: 'revoked', quota: sale.quota(0) });
    expect(await system.read(sale.ids[0])).toMatchObject({
      status: 'pending',
      chargedGroupId: null,
      decidedBy: null,
      decidedAt: null,
    });
    expect(await codeOf(system.operator.delete(`/v1/groups/${sale.group}/members?userId=${sale.ann}`))).toBe(
      '404 not_found',
    );
    expect(await codeOf(system.operator.delete(`/v1/groups/${sale.other}/members?userId=${sale.ann}`))).toBe('204');
    expect(await codeOf(system.as(sale.ann).approve(sale.ids[0]))).toBe('403 forbidden');
  });

  test.each(['PUT', 'DELETE'])('%s takes no user id in the path, where API Gateway would decode it', async (method) => {
    const sale = await seedSale(system);
    const groupId = method === 'PUT' ? sale.other : sale.group;

    expect(await codeOf(system.operator.send(method, `/v1/groups/${groupId}/members/${sale.ann}`))).toBe(
      '404 not_found',
    );
    expect((await system.as(sale.ann).get('/v1/me')).body.groups).toMatchObject([{ id: sale.group }]);
  });
});

describe('quotas', () => {
  test('a limit cannot fall below what is used', async ({ sale }) => {
    await system.as(sale.ann).approveAll(sale.ids);
    expect((await sale.putLimit(2)).body).toMatchObject({ status: 409, code: 'quota_in_use', quota: sale.quota(3) });
    expect((await sale.putLimit(3)).body).toEqual(sale.quota(3, 3));
  });

  test('a transfer moves unused quota only, and once per key', async ({ sale }) => {
    await system.as(sale.ann).approveAll(sale.ids);
    const transfer = (amount, key?, toGroupId = sale.other) =>
      system.operator.post(
        `/v1/batches/${sale.batch}/quota-transfers`,
        { fromGroupId: sale.group, toGroupId, amount },
        { key },
      );

    expect(await codeOf(transfer(8))).toBe('409 quota_in_use');
    expect(await codeOf(transfer(1, undefined, sale.group))).toBe('400 invalid_request');
    const replies = await Promise.all([transfer(3, 'move'), transfer(3, 'move')]);
    expect(replies.map(({ body }) => [body.from.limit, body.to.limit, body.replayed]).sort()).toEqual([
      [7, 3, undefined],
      [7, 3, true],
    ]);
    expect(await codeOf(transfer(4, 'move'))).toBe('422 idempotency_key_reused');
    expect(await system.operator.all(`/v1/batches/${sale.batch}/quotas`)).toMatchObject([
      { limit: 7, used: 3 },
      { limit: 3, used: 0 },
    ]);
  });
});

describe('loading', () => {
  test('a known id has its description updated, and keeps its status and the fields left out', async ({ sale }) => {
    const [id] = sale.ids;
    const attributes = { stock: 5, price: 9.5, note: "'); -- {a,b} \\" };
    await sale.load([{ id, title: 'Kettle', sku: 'NULL', url: 'https://example.com/', attributes }]);
    await succeeds(sale.putBatch({ reviewedFields: [] }));
    await system.as(sale.ann).approve(id);
    const again = [
      { id, title: 'Kettle II', url: null, status: 'rejected' },
      { id: `${id}x`, title: 'New' },
    ];

    expect((await sale.load(again)).body).toMatchObject({ created: 1, updated: 1, unchanged: 0 });
    expect((await sale.load(again)).body).toMatchObject({ created: 0, updated: 0, unchanged: 2, statusKept: 1 });
    expect(await system.read(id)).toMatchObject({
      title: 'Kettle II',
      sku: 'NULL',
      url: null,
      attributes,
      status: 'approved',
    });
  });

  test('is all or none', async () => {
    const [sale, elsewhere] = [await seedSale(system), await seedSale(system)];
    const good = { id: 'good', title: 'Kettle' };
    expect((await sale.load([good, { id: elsewhere.ids[0], title: 'T' }])).body).toMatchObject({
      status: 409,
      field: 'applications[1].id',
    });
    expect((await sale.load([good, good])).body).toMatchObject({ status: 400, field: 'applications[1].id' });
    expect((await system.read('good')).status).toBe(404);
  });

  test('history keeps its dates, is charged once, and must fit', async () => {
    const sale = await seedSale(system, { limit: 2 });
    const past = (id, chargedGroupId) => ({
      id: `${sale.batch}-${id}`,
      title: 'Old',
      status: 'approved',
      chargedGroupId,
      decidedBy: 42,
      decidedAt: '2026-11-01T08:00:00+08:00',
    });
    const applications = [past('a', sale.group), past('b', sale.group), past('c')];

    expect((await sale.load([...applications, past('d', sale.group), past('e', sale.other)])).body).toMatchObject({
      status: 409,
      groups: [
        { groupId: sale.group, limit: 2, needed: 3 },
        { groupId: sale.other, limit: 0, needed: 1 },
      ],
    });
    const dry = await system.operator.post(`/v1/batches/${sale.batch}/applications`, { applications, dryRun: true });
    expect([dry.body.created, (await sale.stored()).used]).toEqual([3, 0]);
    await Promise.all([succeeds(sale.load(applications)), succeeds(sale.load(applications))]);

    expect((await sale.stored()).used).toBe(2);
    expect(await system.read(applications[0].id)).toMatchObject({
      decidedBy: '42',
      decidedAt: '2026-11-01T00:00:00.000Z',
    });
    const applicationIds = [applications[0].id, applications[2].id];
    expect(outcomes(await system.as(sale.ann).post('/v1/applications/revoke', { applicationIds }))).toEqual([
      'revoked',
      'forbidden',
    ]);
  });

  test('only an application that was never decided can be deleted', async ({ sale }) => {
    await system.as(sale.ann).approveAll(sale.ids.slice(0, 2));
    await system.as(sale.ann).post(`/v1/applications/${sale.ids[1]}/revoke`);
    const codes = [];
    for (const id of [...sale.ids, sale.ids[2]])
      codes.push(await codeOf(system.operator.delete(`/v1/applications/${id}`)));

    expect(codes).toEqual(['409 invalid_state', '409 invalid_state', '204', '404 not_found']);
  });
});

test('a full bulk request with the longest reason, all quotes, is stored', async () => {
  const sale = await seedSale(system, { applications: 1_000 });
  const reason = '"\\'.repeat(500);
  const reply = await system.as(sale.ann).post('/v1/applications/reject', { applicationIds: sale.ids, reason });

  expect(new Set(outcomes(reply))).toEqual(new Set(['rejected']));
  expect((await system.read(sale.ids.at(-1))).reason).toBe(reason);
});

test('atomic is refused across batches, and a dry run stores not even its key', async () => {
  const [one, two] = [await seedSale(system), await seedSale(system)];
  const approve = (body) => system.as(one.ann).post('/v1/applications/approve', body, { key: 'k' });

  expect((await approve({ applicationIds: [one.ids[0], two.ids[0]], atomic: true })).body).toMatchObject({
    status: 400,
    field: 'atomic',
  });
  expect((await approve({ applicationIds: [one.ids[0]], dryRun: true })).body).toMatchObject({
    dryRun: true,
    results: [{ quota: one.quota(1) }],
  });
  expect(outcomes(await approve({ applicationIds: [one.ids[1], 'nothing'], atomic: true }))).toEqual([
    'aborted',
    'not_found',
  ]);
  expect(await one.stored()).toEqual({ used: 0, approved: [] });
});

describe.runIf(realServers)('once a change has answered, no approval commits under the old state', () => {
  const CHANGES = [
    ['closing the batch', (sale) => sale.setState('closed'), 'batch_closed'],
    ['lowering the quota', (sale) => sale.putLimit(0), 'quota_exceeded'],
    [
      'moving the member',
      (sale) => system.operator.put(`/v1/groups/${sale.other}/members?userId=${sale.ann}`),
      'quota_exceeded',
    ],
    [
      'removing the member',
      (sale) => system.operator.delete(`/v1/groups/${sale.group}/members?userId=${sale.ann}`),
      'forbidden',
    ],
    [
      'reassigning the application',
      (sale) => sale.load([{ id: sale.ids[0], assignedGroupId: sale.other }]),
      'forbidden',
    ],
  ];

  const approve = (sale) => (handlers) => handlers.as(sale.ann).approve(sale.ids[0]);

  test.each(CHANGES)('%s, after the approval read its plan, is seen by it', async (_, change, code) => {
    const sale = await seedSale(system);
    const { reply: approval, resume } = await system.pausedBefore(TAKING_ROW_LOCKS, approve(sale));
    await succeeds(change(sale));
    resume();
    expect((await approval).body.code).toBe(code);
  });

  test.each(CHANGES)('%s waits for an approval that has loaded its state', async (_, change) => {
    const sale = await seedSale(system);
    const { reply: approval, resume } = await system.pausedBefore(SAVING, approve(sale));
    const approvedWhenAnswered = change(sale).then(sale.stored);
    await expect.poll(() => waitingForLocks(system)).toBe(1);
    resume();
    expect((await approvedWhenAnswered).approved).toEqual([sale.ids[0]]);
    expect((await approval).status).toBe(200);
  });
});

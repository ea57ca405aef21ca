import { beforeAll, expect, test } from 'vitest';
import { seedSale, succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
let sale = {};
let elsewhere = {};

const PRICES = [30, 'free', undefined, 9.5, 30, 200, undefined, 30];
const idsOf = async (query, user = system.operator) =>
  (await user.all(`/v1/applications?limit=2&${query}`)).map(({ id }) => id);

// FS-0 to FS-7 are loaded in turn into two slots of a campaign. The even ones are acme's.
beforeAll(async () => {
  [sale, elsewhere] = [await seedSale(system, { applications: 0 }), await seedSale(system, { applications: 1 })];
  await system.operator.put('/v1/campaigns/season', { channelId: sale.channel, name: 'Season' });
  await sale.putBatch({ campaignId: 'season', startsAt: '2026-12-12T10:00:00Z' });
  await system.operator.put('/v1/batches/z-early', {
    channelId: sale.channel,
    name: 'Early',
    campaignId: 'season',
    startsAt: '2026-12-12T08:00:00Z',
  });
  for (let n = 0; n < 8; n++) {
    const assignedGroupId = [null, sale.group, sale.other, sale.top][n % 4];
    const row = {
      id: `FS-${n}`,
      title: n < 2 ? 'Kettle' : 'Wok',
      seller: n % 2 ? 'bolt' : 'acme',
      sku: `K${n % 3}`,
      assignedGroupId,
    };
    await succeeds(sale.load([row], n % 3 ? sale.batch : 'z-early'));
  }
  await system.as(sale.ann).approve('FS-1');
  await succeeds(
    elsewhere.load(PRICES.map((price, n) => ({ id: `p${n}`, title: 'T', attributes: { 'list.price': price } }))),
  );
});

test.each([
  ['', [0, 1, 2, 3, 4, 5, 6, 7]],
  ['batchId=z-early', [0, 3, 6]],
  ['seller=acme', [0, 2, 4, 6]],
  ['sku=K1', [1, 4, 7]],
  ['seller=bolt&sku=K1&status=pending', [7]],
  ['status=approved', [1]],
  ['ids=FS-6,FS-1,p0,none', [1, 6]],
  ['q=kettle', [0, 1]],
  ['q=fs-6', [6]],
  ['seller=nobody', []],
])('a campaign is listed and counted under ?%s', async (filter, numbers) => {
  const query = `campaignId=season&${filter}`;
  const approved = Number(numbers.includes(1));

  expect(await idsOf(query)).toEqual(numbers.map((n) => `FS-${n}`));
  expect((await system.operator.get(`/v1/application-counts?${query}`)).body).toEqual({
    counts: { pending: numbers.length - approved, approved, rejected: 0, withdrawn: 0 },
  });
});

test('a reviewer finds only their channels, and with decidable only what is open to their group', async () => {
  expect(await idsOf('', system.as(sale.ann))).toHaveLength(8);
  expect(await idsOf('decidable=true', system.as(sale.ann))).toEqual(['FS-0', 'FS-1', 'FS-4', 'FS-5']);
  expect(await idsOf('decidable=true', system.as(sale.head))).toHaveLength(8);
  expect(await idsOf('decidable=true')).toHaveLength(17);
  expect(await idsOf('', system.as('stranger'))).toEqual([]);
  for (const query of [`batchId=${elsewhere.batch}`, `channelId=${elsewhere.channel}`]) {
    expect((await system.as(sale.ann).get(`/v1/application-counts?${query}`)).status).toBe(403);
  }
});

test('underGroupId takes in the groups below, which assignedGroupId does not', async () => {
  const { top, group, other, batch } = sale;
  for (const [query, numbers] of [
    [`underGroupId=${top}`, [1, 2, 3, 5, 6, 7]],
    [`assignedGroupId=${top}`, [3, 7]],
    [`underGroupId=${group}`, [1, 5]],
    [`underGroupId=${top}&batchId=${batch}&status=pending`, [2, 5, 7]],
    [`underGroupId=${top}&assignedGroupId=${other}`, [2, 6]],
    [`underGroupId=${group}&assignedGroupId=${other}`, []],
    ['underGroupId=none', []],
  ]) {
    expect(await idsOf(query), query).toEqual(numbers.map((n) => `FS-${n}`));
    const { counts } = (await system.operator.get(`/v1/application-counts?${query}`)).body;
    expect(counts.pending + counts.approved, query).toBe(numbers.length);
  }
  expect(await idsOf(`underGroupId=${top}&decidable=true`, system.as(sale.ann))).toEqual(['FS-1', 'FS-5']);
});

test('sorting by an attribute pages through ties, with numbers as numbers and the missing last', async () => {
  const sorted = (sort) => idsOf(`batchId=${elsewhere.batch}&sort=${sort}`);
  const missing = [elsewhere.ids[0], 'p2', 'p6'];

  expect(await sorted('attributes.list.price')).toEqual(['p1', 'p3', 'p0', 'p4', 'p7', 'p5', ...missing]);
  expect(await sorted('-attributes.list.price')).toEqual(['p5', 'p0', 'p4', 'p7', 'p3', 'p1', ...missing]);
});

test('a bad query names its field', async () => {
  const batch = `batchId=${elsewhere.batch}`;
  const { next } = (await system.operator.get(`/v1/applications?${batch}&sort=attributes.a&limit=1`)).body;
  for (const [query, status, field] of [
    ['sort=attributes.price', 400, 'sort'],
    [`${batch}&sort=price`, 400, 'sort'],
    [`${batch}&sort=-attributes.a&cursor=${next}`, 400, 'cursor'],
    [`${batch}&cursor=${next}`, 400, 'cursor'],
    ['campaignId=none', 404, 'campaignId'],
  ]) {
    expect((await system.operator.get(`/v1/applications?${query}`)).body).toMatchObject({ status, field });
  }
});

test("a campaign's summary has each batch by time, with each group's pending demand", async () => {
  const { batches } = await succeeds(system.as(sale.ann).get('/v1/campaigns/season/summary'));
  const each = await Promise.all(
    ['z-early', sale.batch].map((id) => succeeds(system.as(sale.ann).get(`/v1/batches/${id}`))),
  );

  expect(batches).toEqual(each);
  expect(batches[1]).toMatchObject({
    counts: { pending: 4, approved: 1 },
    groups: [{ groupId: sale.group, limit: 10, used: 1, pending: 1, enforced: true }],
    groupsWithoutQuota: [
      { groupId: sale.other, limit: 0, pending: 1, enforced: true },
      { groupId: sale.top, limit: 0, pending: 1, enforced: false },
    ],
  });
});

import { describe, expect, test, vi } from 'vitest';
import { api, asks, checklock, files, find, season, sheet, stack } from './season.js';

const get = (id) => api.call('getApplication', { id });
const load = (id, ...applications) => api.call('loadApplications', { id, body: { applications } });
const limits = async (id) => (await api.all('listQuotas', { id })).map(({ groupId, limit }) => [groupId, limit]);

/** `a` starts at midnight in Taipei, and `b` at noon. */
async function sale() {
  const made = await season();
  const { a, b, imports } = made;
  await imports('batches', [
    'id,name,startsAt',
    `${a},Sale 01/10 00:00,2097-01-10 00:00`,
    `${b},Noon,2097-01-10 12:00`,
  ]);
  const groups = (...rows) => checklock(`import groups ${sheet(rows)} --channel ${made.id}`);
  return { ...made, groups };
}

describe('names for ids', () => {
  test('applications name slots and groups in any case, width and spacing, or by start and path', async () => {
    const { id, a, b, g, h, imports } = await sale();
    await imports('quotas', ['Slot,Review group,Quota', 'noon,Toys,1']);
    const rows = [
      'id,title,Slot,Group,status,Deciding group',
      'n1,Wok,sale  01/10 ００:００,家電,,',
      'n2,Pan,2097/1/10 12:00,ＴＯＹＳ,approved,toys',
      `n3,Pot,2097-01-09T16:00:00Z,Top › Toys,,`,
      `n4,Lid,${b},top/家電,,`,
    ];
    await imports('applications', rows, '--history');
    expect(await Promise.all(['n1', 'n2', 'n3', 'n4'].map(get))).toMatchObject([
      { batchId: a, assignedGroupId: g },
      { batchId: b, assignedGroupId: h, chargedGroupId: h },
      { batchId: a, assignedGroupId: h },
      { batchId: b, assignedGroupId: g },
    ]);
    expect((await find({ campaignId: id })).map(({ attributes }) => attributes)).toEqual([{}, {}, {}, {}]);
    expect(await imports('applications', rows)).toContain('4 unchanged');
  });

  test("a date cell is a slot's start, in a row and over a grid, also at midnight", async () => {
    const { id, a, b, g, h } = await sale();
    const at = (time) => ({ value: new Date(`2097-01-10T${time}Z`), type: Date, format: 'yyyy-mm-dd hh:mm' });
    const grid = await files.workbook({
      S: [
        ['小組', at('00:00'), at('12:00')],
        ['家電', 1, 2],
      ],
    });
    await checklock(`import quotas ${grid} --campaign ${id}`);
    const rows = await files.workbook({
      S: [
        ['Start', 'Top / Toys'],
        [at('00:00'), 3],
      ],
    });
    await checklock(`import quotas ${rows} --campaign ${id}`);
    expect([await limits(a), await limits(b)]).toEqual([
      [
        [g, 1],
        [h, 3],
      ],
      [[g, 2]],
    ]);
    await asks(`import quotas ${sheet('Slot,Toys', '2097-01-10,1')} --campaign ${id}`, /is a date alone/);
    await asks(`import quotas ${sheet('Slot,Toys', '2097-01-10 11:00,1')} --campaign ${id}`, /such as "Noon" or "Sale/);
  });

  test('a name that fits two lists both; an id, a path or an archived twin settles it', async () => {
    const { id, a, h, groups } = await sale();
    const [twin, named] = [`${id}-twin`, `${id}-named`];
    await groups('id,name,parentId', `${twin},toys,家電`, `${named},${h},`);
    const line = (name) => `import quotas ${sheet('groupId,limit', `${name},4`)} --batch ${a}`;
    await asks(
      line('Toys'),
      `"Toys" fits "Top / Toys" (${h}) and "Top / 家電 / toys" (${twin}). Write the id or the path.`,
    );
    const changed = async (name) => JSON.parse(await checklock(line(name), '--dry-run', '--json')).changes[0].id;
    expect([await changed(h), await changed('家電 / Toys')]).toEqual([h, twin]);
    await api.call('putGroup', { id: twin, body: { channelId: id, name: 'toys', archived: true } });
    expect(await changed('Toys')).toBe(h);
  });

  test('spacing between digits counts', async () => {
    const { id, a, imports } = await sale();
    await imports('batches', ['id,name', `${a},Day 11`]);
    await asks(`import quotas ${sheet('Slot,Toys', 'Day 1-1,1')} --campaign ${id}`, /no batch "Day 1-1"/);
  });

  test('a wrong name is said once, with the nearest', async () => {
    const { id } = await sale();
    const rows = Array.from({ length: 127 }, (_, n) => `w${n},Wok,Nooon,Toy`);
    await asks(
      `import applications ${sheet('id,title,batchId,assignedGroupId', rows)} --campaign ${id}`,
      /2 faults.*line 2.*"Nooon" \(in 127 rows\). Write a batch's name, start or id, such as "Noon".*"Toy" \(in 127 rows\).*such as "Toys"/s,
    );
  });

  test('a parent is named among stored groups and those of the file, in any order', async () => {
    const { id, h, groups } = await sale();
    const [x, y, z] = ['x', 'y', 'z'].map((name) => `${id}-${name}`);
    await groups('小組編號,名稱,上層小組', `${z},Dice,Toys / Games`, `${x},Games,toys`, `${y},Games,`);
    const parents = await Promise.all([z, x].map(async (id) => (await api.call('getGroup', { id })).parentId));
    expect(parents).toEqual([x, h]);
    await expect(groups('id,name,parentId', `${z},Dice,Games`)).rejects.toThrow(/fits "Top \/ Toys \/ Games"/);
  });

  test("under --batch, the batch's own name asks nothing and another's does", async () => {
    const { a, b } = await sale();
    const file = sheet('id,title,batchId', 'o1,Wok,2097-01-10 12:00', 'o2,Pan,NOON');
    await asks(`import applications ${file} --batch ${a}`, /another batch: 2/);
    expect(await checklock(`import applications ${file} --batch ${b}`)).toContain('2 created');
  });

  test('a submitter names slots, and gives groups by id', async () => {
    const { id, b, h } = await sale();
    vi.stubEnv('CHECKLOCK_TOKEN', await stack.sign('portal', { roles: ['submitter'] }));
    const line = (group) =>
      `import applications ${sheet('id,title,Slot,Group', `u1,Wok,Noon,${group}`)} --campaign ${id}`;
    try {
      await asks(line('家電'), /must be a group's id/);
      await checklock(line(h));
    } finally {
      vi.unstubAllEnvs();
    }
    expect(await get('u1')).toMatchObject({ batchId: b, assignedGroupId: h });
  });
});

describe('everyday headers', () => {
  test('stay attributes in applications that can be read without them, and are fields in other sheets', async () => {
    const { id, a, imports } = await sale();
    await checklock(`import applications ${sheet('id,title,Group,Batch', 'v1,Wok,XL,lot 7')} --batch ${a}`);
    await imports('applications', ['id,Group,Batch', 'v1,Toys,Noon']);
    expect(await get('v1')).toMatchObject({ assignedGroupId: null, attributes: { group: 'Toys', batch: 'Noon' } });
    await imports('batches', ['id,name,End', `${a},Sale 01/10 00:00,2097-01-11 00:00`]);
    expect(await api.call('getBatch', { id: a })).toMatchObject({ endsAt: '2097-01-10T16:00:00.000Z' });
    await imports('batches', ['檔期編號,名稱,特賣開始', `${id}-c,晚場,2097-01-10 20:00`]);
    expect(await api.call('getBatch', { id: `${id}-c` })).toMatchObject({ startsAt: '2097-01-10T12:00:00.000Z' });
  });

  test('become no new attribute where they name groups or other batches', async () => {
    const { a } = await sale();
    const file = sheet('id,title,Review group,Slot', 'x1,Wok,Toys,Noon');
    await asks(
      `import applications ${file} --batch ${a}`,
      /names groups.*assignedGroupId="Review group".*names batches/s,
    );
  });
});

describe('a column that is matched to another field', () => {
  test.each([
    ['sku,title', 'id=sku', { id: 'm1', sku: 'm1' }],
    ['Variant SKU,title', 'id=Variant SKU', { id: 'm2', sku: 'm2' }],
    ['id,sku', 'title=sku', { id: 'm3', title: 'W', sku: 'W' }],
    ['sku,title', 'id=sku', { id: 'm4', sku: 'W' }, 'sku=title', 'title=title'],
    ['id,title,sku', 'attributes.code=sku', { id: 'm5', sku: null }],
  ])('%s with %s', async (header, match, expected, ...more) => {
    const { a } = await season();
    const file = sheet(header, [expected.id, 'W', 'S'].slice(0, header.split(',').length).join());
    await checklock(
      `import applications ${file} --batch ${a}`,
      ...[match, ...more].flatMap((each) => ['--column', each]),
    );
    expect(await get(expected.id)).toMatchObject(expected);
  });

  test("changes no stored application's SKU unless that is matched too", async () => {
    const { a } = await season();
    await load(a, { id: 'k1', title: 'Wok', status: 'rejected' }, { id: 'k2', title: 'Pan', sku: 'P' });
    const line = `import applications ${sheet('sku,title', 'k1,Wok', 'k2,Pan')} --batch ${a} --column id=sku`;
    expect(await checklock(line)).toContain('2 unchanged');
    expect(await checklock(`${line} --column sku=sku`)).toContain('2 updated');
  });
});

test('several members in one cell are refused, and a stored user with a comma is taken', async () => {
  const { id } = await sale();
  const line = (cell) =>
    `import groups ${sheet('id,name,Members', `${id}-bed,寢具,"${cell}"`)} --channel ${id} --members add`;
  for (const cell of ['zoe, amy', '小明、小華', 'a@x.tw b@x.tw']) await asks(line(cell), /looks like several users/);
  await api.call('putGroup', { id: `${id}-bed`, body: { channelId: id, name: '寢具', members: ['Lin, Amy'] } });
  for (const cell of ['Lin, Amy', 'cn=zoe,ou=staff']) await checklock(line(cell));
  expect((await api.call('getGroup', { id: `${id}-bed` })).members).toEqual(['Lin, Amy', 'cn=zoe,ou=staff']);
});

test('a slot may be timed as timetables write it, and another time is told the simplest form', async () => {
  const { id, a, imports } = await sale();
  await imports('batches', ['id,Start,End', `${a},2097年1月31日 ２２：００,2097/1/31 24:00`]);
  expect(await api.call('getBatch', { id: a })).toMatchObject({
    startsAt: '2097-01-31T14:00:00.000Z',
    endsAt: '2097-01-31T16:00:00.000Z',
  });
  const line = (end) => `import batches ${sheet('id,End', `${a},${end}`)} --campaign ${id}`;
  await asks(line('14 Nov 2097 22:00'), /such as 2026-11-11 20:00/);
  await asks(line('2097/2/30 24:00'), /must be a real date/);
});

import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { importApplications } from '../../clients/sheets/import/applications.js';
import { inspect } from '../../clients/sheets/import/inspect.js';
import { api, asks, checklock, files, find, intercept, season, sheet } from './season.js';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const bytes = (text) => ({ name: 'a.csv', bytes: new TextEncoder().encode(text) });

test('a season takes six commands, a seller leaves in one, and the approved list comes out in one', async () => {
  const at = (slot) => new Date(Date.UTC(2099, 11, 10, slot)).toISOString().slice(0, 16).replace('T', ' ');
  const groups = range(30, (n) => `g${n}`);
  const row = (n) => `w${n},Item ${n},${n % 16 === 1 ? 'Voltway' : `Seller ${n % 500}`},slot${n % 72},g${n % 30},${n}`;
  const imports = (kind, header, rows, into = 'campaign') =>
    checklock(`import ${kind} ${sheet(header, rows)} --${into} winter`);
  const members = groups.map((id) => `${id},${id},${id}-lead`);
  const slots = range(72, (n) => `slot${n},${at(n)},${at(n + 1)}`);
  const limits = range(72, (n) => `slot${n},${groups.map((_, g) => n + g + 1)}`);
  await checklock('channel winter');
  await checklock('campaign winter --channel winter --time-zone Asia/Taipei');
  await imports('groups', 'id,name,userId', members, 'channel');
  await imports('batches', 'id,startsAt,endsAt', slots);
  await imports('quotas', `batchId,${groups}`, limits);
  await imports('applications', 'id,title,seller,batchId,assignedGroupId,price', range(20_000, row));
  const { batches } = JSON.parse(await checklock('status --campaign winter --json'));
  expect(batches.map(({ total, groups }) => [total, groups.length])).toEqual(
    range(72, (n) => [n < 56 ? 278 : 277, 30]),
  );
  expect(batches[5].groups).toContainEqual(expect.objectContaining({ groupId: 'g7', limit: 13 }));
  await checklock('approve w0 w1 w71');

  await expect(checklock('withdraw --campaign winter --seller Voltway')).rejects.toThrow(
    /1250 \(1 approved, 1249 pending\).*--yes/,
  );
  // What arrives between the count and the withdrawal is not taken.
  const late = { applications: [{ id: 'late', title: 'Late', seller: 'Voltway' }] };
  intercept(
    async (url) => void (url.endsWith('/v1/jobs') && (await api.call('loadApplications', { id: 'slot0', body: late }))),
  );
  expect(await checklock('withdraw --campaign winter --seller Voltway --yes')).toMatch(/^1250 withdrawn/);
  expect(await checklock('status --campaign winter --seller Voltway')).toBe(
    '1 pending, 0 approved, 0 rejected, 1250 withdrawn',
  );

  const out = files.path('csv');
  await checklock(`export applications --campaign winter --status approved --out ${out}`);
  expect(parse(readFileSync(out), { columns: true, bom: true })).toMatchObject([
    { id: 'w0', batchId: 'slot0', startsAt: '2099-12-10T00:00:00+08:00', price: '0' },
    { id: 'w71', batchId: 'slot71', endsAt: '2099-12-13T00:00:00+08:00', price: '71' },
  ]);
}, 120_000);

test.each(['csv', 'xlsx'])("a campaign's exports as %s import again unchanged", async (format) => {
  const { id, a, b, g, imports } = await season();
  await checklock(`batch ${a} --starts-at 2099-01-01T00:00 --cap-total 0 --reviewed-fields title,attributes.price`);
  await checklock(`batch ${b} --reviewed-fields none --closes-at 2020-01-01T00:00:00.5Z`);
  await imports('quotas', ['groupId,batchId,limit', `${g},${a},1`, `${g},${b},2`]);
  await imports('applications', ['id,title,batchId,attributes.startsAt', `${a}1,Wok,${a},soon`, `${b}1,Pan,${b},`]);
  for (const [kind, unchanged] of Object.entries({ batches: 2, groups: 3, quotas: 2, applications: 2 })) {
    const out = files.path(format);
    await checklock(`export ${kind} --campaign ${id} --out ${out}`);
    const result = await checklock(
      `import ${kind} ${out} --${kind === 'groups' ? 'channel' : 'campaign'} ${id} --json`,
    );
    expect(JSON.parse(result)).toMatchObject({ created: 0, updated: 0, unchanged });
  }
});

describe('batches', () => {
  test('the example loads', async () => {
    expect(await checklock('import batches examples/batches.csv --campaign twelve-twelve')).toContain('0 created');
    expect(await api.call('getBatch', { id: 'double-twelve-noon' })).toMatchObject({
      startsAt: '2099-12-12T04:00:00.000Z',
      caps: { total: 20, perSeller: 4, perProduct: null },
    });
  });

  test('a time must mean one moment', async () => {
    const { a, imports } = await season('--time-zone America/New_York');
    const times = ['2027-03-14 02:30', '2027-11-07 01:30', '2027-11-08', '2027-02-30 10:00', '2027-11-07 01:30-05:00'];
    await expect(imports('batches', ['id,startsAt', times.map((time, n) => `t${n},${time}`)].flat())).rejects.toThrow(
      /4 faults.*does not exist in America.*twice.*-04:00 or -05:00.*date alone.*line 5/s,
    );
    await imports('batches', ['id,startsAt,endsAt', `${a},2027-03-14 01:59,2027/3/14 下午 03:00`]);
    expect(await api.call('getBatch', { id: a })).toMatchObject({
      startsAt: '2027-03-14T06:59:00.000Z',
      endsAt: '2027-03-14T19:00:00.000Z',
    });
    const zoneless = await season('--name None');
    await expect(zoneless.imports('batches', ['id,startsAt', 't,2027-01-01 10:00'])).rejects.toThrow('--time-zone');
  });

  test('a date cell is a date alone, unless it shows midnight', async () => {
    const { id, a } = await season();
    const importAs = async (format) =>
      checklock(
        `import batches ${await files.workbook({
          A: [
            ['id', 'closesAt'],
            [a, { value: new Date('2099-01-02'), format }],
          ],
        })} --campaign ${id}`,
      );
    await expect(importAs('yyyy-mm-dd')).rejects.toThrow('date alone');
    await importAs('yyyy-mm-dd hh:mm');
    expect(await api.call('getBatch', { id: a })).toMatchObject({ closesAt: '2099-01-01T16:00:00.000Z' });
  });

  test('those that fit under the cap of a campaign only one at a time do not join it', async () => {
    const { id, a, b, imports } = await season();
    await imports('applications', ['id,title,seller,batchId', `j1,Wok,Mei,${a}`, `j2,Pan,mei,${b}`]);
    await checklock('approve j1 j2');
    for (const batch of [a, b]) await api.call('putBatch', { id: batch, body: { campaignId: null } });
    await checklock(`campaign ${id} --cap-per-seller 1`);
    const logs = () => Promise.all([api.all('listChanges', {}), api.all('listBatches', {})]);
    const before = await logs();
    await asks(
      `import batches ${sheet('id,name', `${a},A`, `${b},B`)} --campaign ${id}`,
      /1 fault.*line 3.*per seller/s,
    );
    expect(await logs()).toEqual(before);
    expect(await imports('batches', ['id,name', `${b},B`])).toContain('1 updated');
  });

  test('what the API would refuse halfway is refused beforehand', async () => {
    const [{ id, b, imports }, other] = [await season(), await season()];
    const rows = [
      `${id}-new,,2099-01-01 10:00,,`,
      `${b},,2099-01-02 10:00,2099-01-02 09:00,`,
      `${other.a},,,,`,
      `${id}-c,,2099-01-01 10:00,,ajar`,
      'Total,9,,,',
    ];
    await expect(imports('batches', ['id,capTotal,startsAt,endsAt,state', ...rows])).rejects.toThrow(
      /4 faults.*end after.*belongs to channel.*"ajar".*"Total" is new/s,
    );
    expect(await api.all('listBatches', { query: { campaignId: id } })).toHaveLength(2);
    await expect(imports('batches', ['id,title', 'x,Wok'])).rejects.toThrow('no column "name"');
  });
});

test('quotas come as a grid either way round', async () => {
  const { id, a, b, g, h, top, imports } = await season();
  await expect(imports('quotas', [`batchId,${g},Total`, `${a},1,1`, 'nowhere,x,1'])).rejects.toThrow(
    /--skip "Total".*no batch "nowhere".*"x"/s,
  );
  await expect(imports('quotas', ['groupId,limit', `${g},1`])).rejects.toThrow('no column "batchId"');
  expect(await imports('quotas', [`batchId,家電,${top}`, `${a},1,9`, `${b},2,`])).toContain('3 created');
  await imports('quotas', [`groupId,${a},${b}`, `${h},3,4`]);
  expect(await checklock(`status --campaign ${id}`)).toMatch(/-a .* 0\/1 +0\/3 +0\/9\n.*-b .* 0\/2 +0\/4 +-\n/);
});

describe('applications', () => {
  test('a file of id and price edits known ones, and keeps their other attributes', async () => {
    const { id, a, b, imports } = await season();
    await imports('applications', ['id,title,batchId,price,stock', `p1,Wok,${a},1,2`, `p2,Pan,${b},3,4`]);
    await imports('applications', ['id,price', 'p1,9', 'p2,'], '--blanks', 'clear');
    expect((await find({ campaignId: id })).map(({ title, attributes }) => [title, attributes])).toEqual([
      ['Wok', { price: 9, stock: 2 }],
      ['Pan', { stock: 4 }],
    ]);
    await expect(imports('applications', ['id,price', 'p1,5', 'p3,5'])).rejects.toThrow('no column "title"');
    await expect(imports('applications', ['id,batchId', `p1,${b}`])).rejects.toThrow('already in batch');
  });

  test("a shop's export is led to the options that it needs", async () => {
    const { a } = await season();
    const file = sheet('Handle,商品名稱,Status,Price', 'mug,Mug,active,5', 'mug,,,6');
    const run = (options = '') => checklock(`import applications ${file} --batch ${a}${options}`);
    await expect(run()).rejects.toThrow(/"Handle", "商品名稱", "Status", "Price".*--column id=HEADER/s);
    const columns = ' --column id=Handle --column title=商品名稱';
    await expect(run(columns)).rejects.toThrow(/--skip-variants.*--skip "Status"/s);
    await expect(run(`${columns} --skip Stauts`)).rejects.toThrow('no column "Stauts"');
    expect(await run(`${columns} --column attributes.shop=Status --skip-variants`)).toContain('passed over: 1');
    expect(await find({ batchId: a })).toMatchObject([
      { id: 'mug', title: 'Mug', attributes: { shop: 'active', price: 5 } },
    ]);
  });

  test('a cap that only two batches together pass is foreseen, and shows in refusals, status and audit', async () => {
    const { id, a, b, imports } = await season('--cap-per-seller 1');
    const rows = (status) => [
      'id,title,seller,batchId,status',
      `c1,Wok,Mei,${a},approved`,
      `c2,Pan,mei,${b},${status}`,
    ];
    await asks(
      `import applications ${sheet(rows('approved'))} --campaign ${id} --history`,
      /line 3.*per seller \(2\/1\)/,
    );
    expect(await find({ campaignId: id })).toEqual([]);
    await imports('applications', ['id,title,batchId', `c3,Pot,${a}`]);
    expect(await checklock('approve c3')).toMatch(/incomplete.*needs a seller/);
    await imports('applications', rows(''), '--history');
    expect(await checklock('approve c2')).toMatch(/cap_exceeded.*cap of 1 per seller/);
    await asks(`import batches ${sheet('id,capTotal', `${b},5`, `${a},0`)} --campaign ${id}`, /line 3.*cap of 0/);
    expect(await api.call('getBatch', { id: b })).toMatchObject({ caps: { total: null } });
    for (const name of ['status', 'audit'])
      expect(await checklock(`${name} --batch ${a}`)).toContain(': 1 per seller.');
  });

  test('a place that one load frees is there for a later one', async () => {
    const { a, b, imports } = await season('--cap-per-seller 2');
    const header = 'id,title,seller,batchId,status';
    await imports('applications', [header, `f1,Wok,Mei,${a},approved`], '--history');
    const rows = [header, `f1,Big wok,Mei,${a},`, `f2,Pan,Mei,${a},approved`, `f3,Pot,Mei,${b},approved`];
    expect(await imports('applications', rows, '--history')).toContain('2 created, 1 updated');
  });

  test.each([
    [403, 'it stored 1 and did not store 1'],
    [500, 'it stored 1, may have stored 1 and did not store 0'],
  ])('an import that is cut off by a %i says what it stored', async (status, words) => {
    const { a, b, imports } = await season();
    const rows = ['id,title,batchId', `${a}1,Wok,${a}`, `${b}1,Pan,${b}`];
    const spy = intercept((url, { body }) =>
      url.includes(b) && body?.includes('"dryRun":false') ? new Response('{}', { status }) : undefined,
    );
    await expect(imports('applications', rows)).rejects.toThrow(`${words}.\nUnfinished batches: ${b}.`);
    spy.mockRestore();
    expect(await imports('applications', rows)).toContain('1 created, 0 updated, 1 unchanged');
  });
});

test('an empty filter withdraws nothing', async () => {
  await expect(checklock('withdraw --campaign twelve-twelve --yes --search', '')).rejects.toThrow('must not be empty');
});

describe('for a browser', () => {
  test('headers come with a guess, and faults with a code and a place', async () => {
    expect(await inspect(bytes('List\nHandle;Title;Unit Price\nmug;Mug;5'), 'applications')).toMatchObject({
      headerLine: 2,
      missing: ['id'],
      columns: [
        { targets: ['attributes.handle'], samples: ['mug'] },
        { targets: ['title'] },
        { targets: ['attributes.unitPrice'] },
      ],
    });
    await expect(
      importApplications(api, bytes('id,title\nx,A\nx,B'), { batchId: 'double-twelve' }, {}),
    ).rejects.toMatchObject({
      faults: [{ code: 'duplicate', values: { value: 'x', line: 2 }, line: 3, column: { index: 0, header: 'id' } }],
    });
  });
});

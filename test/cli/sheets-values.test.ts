import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { api, checklock, files, find, season, sheet } from './season.js';
import { inline } from './sheets-files.js';

const load = (id, ...applications) => api.call('loadApplications', { id, body: { applications } });

async function exported(what, extension = 'csv') {
  const out = files.path(extension);
  await checklock(`export ${what} --out ${out}`);
  return out;
}

test('money is stored as numbers, other text is listed, and a second import changes nothing', async () => {
  const { a } = await season();
  const line = `import applications ${sheet('id,title,Price', 'm1,A,"NT$1,299"', 'm2,B,$45', 'm3,C,n/a')} --batch ${a}`;
  expect(await checklock(line)).toMatch(/3 created.*column of numbers: 1\.\n {2}line 4 \(Price\): "n\/a"/s);
  expect((await find({ batchId: a })).map(({ attributes }) => attributes.price)).toEqual([1299, 45, 'n/a']);
  expect(await checklock(line)).toContain('3 unchanged');
});

test('an old sheet reopens nothing', async () => {
  const { a } = await season();
  await load(
    a,
    { id: 'o1', title: 'A', sku: '90.75', attributes: { price: '$45' } },
    { id: 'o2', title: 'B', attributes: { prep: 'PT1H30M' } },
  );
  await checklock('approve o1 o2');
  const sku = { value: 90.75, format: '0.000' };
  const old = await files.workbook({
    A: [
      ['id', 'title', 'sku', 'price'],
      ['o1', 'A', sku, '$45'],
      ['o3', 'C', sku, '$45'],
      ['o4', 'D', { value: 90.755, format: '0.00' }, 5],
    ],
  });
  expect(await checklock(`import applications ${old} --batch ${a}`)).toContain('2 created, 0 updated, 1 unchanged');
  const strict = await files.rawWorkbook([inline('id', 'prep'), `${inline('o2')}<c t="d"><v>PT1H30M</v></c>`]);
  expect(await checklock(`import applications ${strict} --batch ${a}`)).toContain('1 unchanged');
  expect(await find({ batchId: a })).toMatchObject([
    { status: 'approved', sku: '90.75', attributes: { price: '$45' } },
    { status: 'approved' },
    { sku: '90.750', attributes: { price: 45 } },
    { sku: '90.755' },
  ]);
});

test.each(['csv', 'xlsx'])('an export as %s brings its values where nothing is stored', async (extension) => {
  const { a } = await season();
  const id = `x-${extension}`;
  const attributes = { a: '$45', b: '15%', c: '1 299,50', d: 1.234, e: '1.234', f: "'$45", g: '１，２９９' };
  await load(a, { id, title: '$45', sku: '15%', attributes });
  const file = await exported(`applications --batch ${a} --no-revisions`, extension);
  await api.call('deleteApplication', { id });
  await checklock(`import applications ${file} --batch ${a}`);
  expect(await find({ batchId: a })).toMatchObject([{ title: '$45', sku: '15%', attributes }]);
});

test("exports give every time in the campaign's zone", async () => {
  const { id, a, imports } = await season();
  await imports('batches', ['id,startsAt,endsAt', `${a},2099-11-11 20:00,2099-11-11 22:00`]);
  await load(a, { id: 'z1', title: 'A' });
  await checklock('approve z1');
  const [{ decidedAt }] = await find({ batchId: a });
  const timesIn = async (what) => readFileSync(await exported(what), 'utf8').match(/\d{4}-\d\d-\d\dT[^,\r]+/g);

  for (const scope of [`--campaign ${id}`, `--channel ${id}`, `--batch ${a}`]) {
    for (const kind of ['applications', 'decisions']) {
      const times = await timesIn(`${kind} ${scope}`);
      expect(times.filter((time) => !time.endsWith('+08:00'))).toEqual([]);
      expect(Date.parse(times[0])).toBe(Date.parse(decidedAt));
    }
  }
  for (const kind of ['batches', 'deals'])
    expect(await timesIn(`${kind} --channel ${id}`)).toEqual([
      '2099-11-11T20:00:00+08:00',
      '2099-11-11T22:00:00+08:00',
    ]);
  await checklock(`revoke --file ${await exported(`applications --batch ${a}`)}`);
  expect(await find({ batchId: a })).toMatchObject([{ status: 'pending' }]);
});

import { expect, test } from 'vitest';
import { api, checklock, find, season, sheet } from './season.js';

const load = (id, ...applications) => api.call('loadApplications', { id, body: { applications } });
const DRY = ['--dry-run', '--json'];
const field = (name, before, after) => ({ name, before, after });

test.each([[['*', '!attributes.stock']], [['title']], [['attributes.stock']], [['*', '!title']], [[]]])(
  'the rows that reopen under %j are those that the API reopens',
  async (reviewedFields) => {
    const { id, a, g } = await season();
    await api.call('putBatch', { id: a, body: { channelId: id, reviewedFields } });
    const ids = [0, 1, 2, 3, 4].map((n) => `${id}-${n}`);
    await load(a, ...ids.map((id) => ({ id, title: 'Wok', status: 'rejected', attributes: { price: 5, stock: 1 } })));
    const rows = ['Pan,5,1,', 'Wok,6,1,', 'Wok,5,,', `Wok,5,1,${g}`, 'Wok,5,1,'].map((row, n) => `${ids[n]},${row}`);
    const line = `import applications ${sheet('id,title,price,stock,assignedGroupId', rows)} --batch ${a} --blanks clear`;
    const { changes } = JSON.parse(await checklock(line, ...DRY));
    expect(changes.map(({ line, fields }) => [line, ...fields])).toEqual([
      [2, field('title', 'Wok', 'Pan')],
      [3, field('attributes.price', 5, 6)],
      [4, field('attributes.stock', 1, null)],
      [5, field('assignedGroupId', null, g)],
    ]);
    expect(JSON.parse(await checklock(line, '--json'))).not.toHaveProperty('changes');
    const pending = await find({ batchId: a, status: 'pending' });
    expect(changes.flatMap(({ id, reopens }) => (reopens ? id : []))).toEqual(pending.map(({ id }) => id));
  },
);

test('lists 200 rows in order, with the updates though they come last', async () => {
  const { a } = await season();
  await load(a, { id: 'last', title: 'Wok' });
  const rows = Array.from({ length: 300 }, (_, n) => `r${n},New`);
  const line = `import applications ${sheet('id,title', rows, 'last,Pan')} --batch ${a}`;
  const { changes } = JSON.parse(await checklock(line, ...DRY));
  expect(changes.map(({ id }) => id)).toEqual([...rows.slice(0, 199).map((row) => row.split(',')[0]), 'last']);
  expect(await checklock(line, '--dry-run')).toContain(
    '  line 302: last "Wok"\n    title: "Wok" → "Pan"\n  and 290 more.',
  );
});

test('names the changes to quotas, batches and groups', async () => {
  const { id, a, b, g, h, top, imports } = await season();
  const changes = async (...args) => JSON.parse(await imports(...args, ...DRY)).changes;
  await imports('quotas', ['batchId,家電,Toys', 'A,1,1']);
  expect(await changes('quotas', ['batchId,家電,Toys', 'A,1,2', 'B,3,'])).toEqual([
    { line: 2, id: `${a}/${h}`, name: 'A · Toys', created: false, fields: [field('limit', 1, 2)] },
    { line: 3, id: `${b}/${g}`, name: 'B · 家電', created: true, fields: [field('limit', null, 3)] },
  ]);
  const start = field('startsAt', null, '2097-01-10T12:00:00+08:00');
  const batches = ['id,name,startsAt', `${a},A,`, `${b},B,2097-01-10 12:00`, 'fresh,C,2097-01-10 12:00'];
  expect(await changes('batches', batches)).toEqual([
    { line: 3, id: b, name: 'B', created: false, fields: [start] },
    { line: 4, id: 'fresh', name: 'C', created: true, fields: [field('name', null, 'C'), start] },
  ]);
  const groups = sheet('id,name,parentId,userId', `${top},Top,,`, `${h},Games,家電,ann`);
  expect(JSON.parse(await checklock(`import groups ${groups} --channel ${id}`, ...DRY)).changes).toEqual([
    {
      ...{ line: 3, id: h, name: 'Toys', created: false },
      fields: [field('name', 'Toys', 'Games'), field('parentId', top, g), field('userId', null, 'ann')],
    },
  ]);
});

test("points out a new attribute, and prints users' text as text", async () => {
  const { a } = await season();
  const line = (...rows) => `import applications ${sheet(rows)} --batch ${a}`;
  expect(await checklock(line('id,title,price', 'p1,Wok,5'))).not.toContain('New attributes');
  const said = await checklock(line('id,title,price,Sale Price', 'p1,"\u001b[2J\nPan\u202e",5,4'), '--dry-run');
  expect(said).toContain('New attributes, which no stored application has: salePrice.');
  expect(said).toContain(String.raw`title: "Wok" → "\u001b[2J\nPan\u202e"`);
});

test('says how many leave a waiting list, by an edit or by a closing, and that many do', async () => {
  const { id, a, g, imports } = await season();
  const ids = [0, 1, 2].map((n) => `${id}-${n}`);
  await load(a, ...ids.map((id) => ({ id, title: 'Wok', attributes: { price: 5, stock: 1 } })));
  await api.call('approveMany', { body: { applicationIds: ids, groupId: g, waitlist: true } });
  const waiting = async () => (await find({ batchId: a, waitlisted: 'true' })).length;
  expect(await waiting()).toBe(3);

  const edits = ['id,price,stock', `${ids[0]},6,1`, `${ids[1]},5,9`];
  expect(await imports('applications', edits, '--dry-run')).toContain('would leave a waiting list: 1.');
  expect(await imports('applications', edits)).toContain('left a waiting list: 1.');
  expect(await waiting()).toBe(2);

  const mistyped = ['id,closesAt', `${a},2020-12-08 18:00`];
  expect(await imports('batches', mistyped, '--dry-run')).toMatch(/close at once: 1\.\n.*waiting list: 2\./);
  await imports('batches', mistyped);
  expect(await waiting()).toBe(0);
});

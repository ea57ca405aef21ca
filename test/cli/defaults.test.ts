import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { openFile } from '../../clients/cli/open-file.js';
import { importApplications } from '../../clients/sheets/import/applications.js';
import { api, asks, checklock, files, find, intercept, season, sheet, stack } from './season.js';

const load = (id, ...applications) => api.call('loadApplications', { id, body: { applications } });
const get = (id) => api.call('getApplication', { id });
const statusesIn = async (batchId) => (await find({ batchId })).map(({ status }) => status);

async function exported(line, edit = (text) => text) {
  const out = files.path('csv');
  await checklock(`export ${line} --out ${out}`);
  return files.text(edit(readFileSync(out, 'utf8')));
}

test("a decision goes neither against a file's statuses nor beyond the rows that it marks", async () => {
  const { a } = await season();
  await load(a, ...['d1', 'd2', 'd3'].map((id) => ({ id, title: 'Wok' })));
  const marking = (status) => exported(`applications --batch ${a}`, (text) => text.replace('pending', status));
  await asks(`approve --file ${await marking('Rejected')}`, /1 fault.*line 2.*"d1" is "Rejected".*Delete the rows/s);
  await asks(`approve --file ${await marking('approved')}`, /2 faults.*"d2" is not marked "approved", as line 2 is/s);
  await asks(`withdraw --file ${await marking('withdrawn')}`, /2 faults.*"d3" is not marked/s);
  expect(await statusesIn(a)).toEqual(['pending', 'pending', 'pending']);

  await checklock('approve d1');
  await checklock(`approve --file ${await exported(`applications --batch ${a}`)}`);
  expect(await statusesIn(a)).toEqual(['approved', 'approved', 'approved']);
  await checklock(`batch ${a} --state closed`);
  await checklock('revoke d1');
  expect(vi.mocked(console.error).mock.calls.join()).toContain('--state open');
});

test('an old export brings back nothing that was deleted, and creates what never was here', async () => {
  const { a, g, h } = await season();
  await load(a, { id: 'gone', title: 'Wok' });
  await checklock(`quota ${g} --batch ${a} --limit 5`);
  const lineFor = async (kind, edit?) => `import ${kind} ${await exported(`${kind} --batch ${a}`, edit)} --batch ${a}`;
  const stale = [await lineFor('applications'), await lineFor('quotas')];
  const foreign = [
    await lineFor('applications', (text) => text.replace('gone', 'foreign')),
    await lineFor('quotas', (text) => text.replace(g, h)),
  ];
  await api.call('deleteApplication', { id: 'gone' });
  await checklock(`quota ${g} --batch ${a} --delete`);

  vi.stubEnv('CHECKLOCK_TOKEN', await stack.sign('portal', { roles: ['submitter'] }));
  await asks(stale[0], '"gone" was deleted');
  expect(await checklock(`${foreign[0]} --dry-run`).finally(vi.unstubAllEnvs)).toMatch(/\b1 .*created/);
  for (const line of stale) {
    await asks(line, /was deleted.*--conflicts skip/s);
    expect(await checklock(`${line} --conflicts skip`)).toMatch(/0 created.*left out: 1/s);
    expect(await checklock(`${line} --conflicts overwrite`)).toContain('1 created');
  }
  for (const line of foreign) expect(await checklock(line)).toContain('1 created');
});

test.each(['known', 'new'])("a retry after a lost reply leaves a colleague's change to a %s row", async (id) => {
  const { a } = await season();
  if (id === 'known') await load(a, { id, title: 'Wok', attributes: { price: 1 } });
  const spy = intercept(async (url, init) => {
    if (!init.body?.includes('"dryRun":false')) return;
    spy.mockRestore();
    await fetch(url, init);
    await load(a, { id, attributes: { price: 77 } });
    throw new TypeError('fetch failed');
  });
  const line = `import applications ${sheet('id,title,price', `${id},Wok,5`)} --batch ${a}`;
  await expect(checklock(line)).rejects.toThrow(/may have stored 1 .*their change stands/s);
  expect(await get(id)).toMatchObject({ attributes: { price: 77 } });
});

test('an answer covers only the cases of the check that it followed', async () => {
  const { a } = await season();
  await load(a, { id: 'c1', title: 'Wok' }, { id: 'c2', title: 'Wok' });
  const file = await exported(`applications --batch ${a}`);
  const run = async (more) =>
    importApplications(api, await openFile(file), { batchId: a }, { conflicts: 'overwrite', ...more });
  const check = async () => ({ checked: (await run({ dryRun: true })).answered });
  await load(a, { id: 'c1', title: 'Pan' });
  const early = await check();
  await load(a, { id: 'c2', title: 'Pot' });
  await expect(run(early)).rejects.toThrow('"c2" has changed');
  expect(await run(await check())).toMatchObject({ conflictsOverwritten: 2 });
});

test("conflicts over a feed's column offer to skip it, which saves the edit and the stock", async () => {
  const { a } = await season();
  const feed = (stock) => load(a, ...['f1', 'f2', 'f3'].map((id) => ({ id, title: 'Wok', attributes: { stock } })));
  await feed(9);
  const file = await exported(`applications --batch ${a}`, (text) => text.replace('Wok', 'Pan'));
  await feed(8);
  const line = `import applications ${file} --batch ${a}`;
  await asks(line, /since the export: 3.*perhaps by your own edits: title.*only in "stock"\..*add --skip stock\.$/s);
  await asks(`${line} --skip stock`, /since the export: 1.*as the file has them\.$/s);
  await checklock(`${line} --skip stock --conflicts overwrite`);
  expect(await get('f1')).toMatchObject({ title: 'Pan', attributes: { stock: 8 } });
});

test('a groups import says whom a change of the tree exempts or limits', async () => {
  const { id, g, h } = await season();
  const under = (parent) => `import groups ${sheet('id,name,parentId', `${id}-new,New,${parent}`)} --channel ${id}`;
  for (const more of [['--dry-run'], []])
    expect(await checklock(under(g), ...more)).toMatch(new RegExp(`unchanged\\.\n.*without limit.*: ${g}\\.`));
  expect(await checklock(under(h))).toMatch(new RegExp(`without limit.*: ${h}\\.\n.*approve nothing.*: ${g}\\.$`));
  expect(await checklock(under(h))).toMatch(/1 unchanged\.$/);
});

test('a blank title keeps a stored one, and a reviewed field in the wrong case is refused', async () => {
  const { id, a } = await season();
  await load(a, { id: 'k1', title: 'Wok', attributes: { price: 1 } });
  const line = (row) => `import applications ${sheet('id,title,price', `${row},,5`)} --batch ${a}`;
  for (const each of [line('k2'), `${line('k1')} --blanks clear`]) await asks(each, '(title): must not be empty');
  await checklock(line('k1'));
  expect(await get('k1')).toMatchObject({ title: 'Wok', attributes: { price: 5 } });

  const words = 'applications have "attributes.price"';
  await expect(checklock(`batch ${a} --reviewed-fields attributes.Price`)).rejects.toThrow(words);
  await asks(`import batches ${sheet('id,reviewedFields', `${a},attributes.Price`)} --campaign ${id}`, words);
  expect(await checklock(`batch ${a} --reviewed-fields attributes.price,attributes.later`)).toContain('later');
});

import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { api, asks, checklock, files, find, intercept, season, sheet, stack } from './season.js';

const load = (id, ...applications) => api.call('loadApplications', { id, body: { applications } });
const get = (id) => api.call('getApplication', { id });
const membersOf = async (id) => (await api.call('getGroup', { id })).members;
const limitsIn = async (id) => (await api.all('listQuotas', { id })).map(({ limit }) => limit);

async function exported(line, edit = (text) => text) {
  const out = files.path('csv');
  await checklock(`export ${line} --out ${out}`);
  return files.text(edit(readFileSync(out, 'utf8')));
}

/** Runs `colleague` just before the first request that stores something. */
function overtake(colleague) {
  const spy = intercept(async (_, { method, body }) => {
    if (method === 'GET' || body?.includes('"dryRun":true')) return;
    spy.mockRestore();
    await colleague();
  });
}

describe('applications', () => {
  test("a seller's Status approves nothing unasked", async () => {
    const { a } = await season();
    const line = (id) => `import applications ${sheet('id,title,Status', `${id},Wok,Approved`)} --batch ${a}`;
    await asks(line('h1'), /line 2.*"h1" would arrive approved, against no quota.*--skip-history.*--history/s);
    expect(await find({ batchId: a })).toEqual([]);
    await checklock(line('h1'), '--skip-history');
    await checklock(line('h2'), '--history');
    expect((await find({ batchId: a })).map(({ status }) => status)).toEqual(['pending', 'approved']);
  });

  test('an untouched export does not undo a later change', async () => {
    const { a } = await season();
    await load(a, { id: 'e1', title: 'Wok', attributes: { price: 5 } }, { id: 'e2', title: 'Pan' });
    const file = await exported(`applications --batch ${a}`, (text) => text.replace('Pan', 'Pot'));
    await load(a, { id: 'e1', attributes: { price: 77 } });
    const line = `import applications ${file} --batch ${a}`;
    await asks(line, /"e1" has changed.*price is "77", and "5" in the file.*--conflicts skip.*--conflicts overwrite/s);
    expect(await get('e2')).toMatchObject({ title: 'Pan' });
    expect(await checklock(`${line} --conflicts skip`)).toMatch(/1 updated.*left out: 1/s);
    expect(await find({ batchId: a })).toMatchObject([{ attributes: { price: 77 } }, { title: 'Pot' }]);
    await checklock(`${line} --conflicts overwrite`);
    expect(await get('e1')).toMatchObject({ attributes: { price: 5 } });
  });

  test.each(['csv', 'xlsx'])('an export as %s without revisions asks before it undoes an edit', async (extension) => {
    const { a } = await season();
    const [edited, untouched] = [`n1-${extension}`, `n2-${extension}`];
    await load(a, { id: edited, title: 'Wok', attributes: { price: 5 } }, { id: untouched, title: 'Pan' });
    const file = files.path(extension);
    await checklock(`export applications --batch ${a} --no-revisions --out ${file}`);
    await load(a, { id: edited, attributes: { price: 77 } });
    const line = `import applications ${file} --batch ${a}`;
    await asks(line, /export: 1\..*may have changed.*price is "77", and "5" in the file.*--conflicts overwrite/s);
    await checklock(`${line} --conflicts skip`);
    expect(await get(edited)).toMatchObject({ attributes: { price: 77 } });
    await checklock(`${line} --conflicts overwrite`);
    expect(await get(edited)).toMatchObject({ attributes: { price: 5 } });
    expect(await checklock(line)).toContain('0 updated, 2 unchanged');

    const own = sheet('id,title,channelId', `${untouched},Pot,any`);
    expect(await checklock(`import applications ${own} --batch ${a}`)).toContain('1 updated');
  });

  test('another seller does not take an application over, and another spelling is no other seller', async () => {
    const { a } = await season();
    await load(a, { id: 't1', title: 'Wok', seller: 'Bolt' });
    const line = (seller) => `import applications ${sheet('id,title,seller', `t1,Pan,${seller}`)} --batch ${a}`;
    await asks(line('Acme'), /"t1" belongs to "Bolt", and the row names "Acme"/);
    expect(await get('t1')).toMatchObject({ title: 'Wok', seller: 'Bolt' });
    expect(await checklock(line('BOLT'))).toContain('1 updated');
    await checklock(line('Acme'), '--conflicts', 'overwrite');
    expect(await get('t1')).toMatchObject({ seller: 'Acme' });
  });

  test('a blank cell erases nothing unasked, also where the application has moved', async () => {
    const { a, b } = await season();
    await load(a, { id: 'b1', title: 'Wok', sku: 'W', attributes: { price: 5 } });
    await api.call('moveApplication', { id: 'b1', body: { batchId: b } });
    const line = `import applications ${sheet('id,title,sku,url,price', 'b1,Pan,,,')} --batch ${a}`;
    await asks(line, /values: 2.*\(sku\): "b1" has "W".*\(price\): "b1" has "5".*--blanks keep.*--blanks clear/s);
    await checklock(`${line} --blanks keep`);
    expect(await get('b1')).toMatchObject({ title: 'Pan', sku: 'W', attributes: { price: 5 }, batchId: b });
    expect(await checklock(`${line} --blanks clear --dry-run`)).toContain('would be erased by a blank cell: 2');
    await checklock(`${line} --blanks clear`);
    expect(await get('b1')).toEqual(expect.objectContaining({ sku: null, attributes: {} }));
  });

  test('a sheet of many slots does not go into one, and every question is asked at once', async () => {
    const { id, a, b } = await season();
    await load(a, { id: 'm1', title: 'Wok', seller: 'Bolt', sku: 'W' });
    const file = sheet('id,title,seller,sku,Batch ID,status', `m1,Wok,Acme,,${a},`, `m2,Pan,,,${b},rejected`);
    await asks(
      `import applications ${file} --batch ${a}`,
      /line 3: "m2" is for batch.*--campaign.*--skip batchId.*--history.*--blanks clear.*--conflicts overwrite/s,
    );
    expect(await find({ campaignId: id })).toHaveLength(1);
    await checklock(`import applications ${file} --batch ${a} --skip batchId --history --conflicts skip`);
    expect(await get('m2')).toMatchObject({ batchId: a, status: 'rejected' });
  });

  test('an export is unchanged though its rows are decided, stale but equal, moved and closed, for a submitter too', async () => {
    const { a, b } = await season();
    await load(a, ...['u1', 'u2', 'u3'].map((id) => ({ id, title: 'Wok', sku: '', attributes: { [id]: 1 } })));
    await checklock('approve u1 u3');
    const file = await exported(`applications --batch ${a}`);
    for (const title of ['Pan', 'Wok']) await load(a, { id: 'u2', title });
    await checklock('revoke u3');
    await api.call('moveApplication', { id: 'u3', body: { batchId: b } });
    await checklock(`batch ${a} --state closed`);
    const line = `import applications ${file} --batch ${a}`;
    expect(await checklock(line)).toContain('0 created, 0 updated, 3 unchanged');
    vi.stubEnv('CHECKLOCK_TOKEN', await stack.sign('portal', { roles: ['submitter'] }));
    expect(await checklock(line).finally(vi.unstubAllEnvs)).toContain('0 created, 0 updated, 3 unchanged');
  });

  test('an export that has lost its zeros, or its last column, changes nothing', async () => {
    const { a } = await season();
    await load(a, { id: '0071', title: 'Wok' }, { id: 'z2', title: 'Pan', sku: '0042' });
    const file = await exported(`applications --batch ${a}`, (text) => text.replace(/\b00(?=\d\d\b)/g, ''));
    await asks(`import applications ${file} --batch ${a}`, /"71" is stored as "0071".*"42" is stored as "0042"/s);
    await asks(
      `import applications ${sheet('id,revision', 'z2,1')} --batch ${a}`,
      /reads two ways.*attributes.revision/,
    );
  });

  test('revoke --file undoes only the decisions that the file shows', async () => {
    const { a } = await season();
    await load(a, ...['r1', 'r2', 'r3'].map((id) => ({ id, title: 'Wok' })));
    await checklock('approve r1 r2');
    const file = await exported(`applications --batch ${a}`);
    await checklock('revoke r2');
    await api.call('rejectMany', { body: { applicationIds: ['r2', 'r3'] } });
    expect(await checklock(`revoke --file ${file}`)).toMatch(/1 revoked, 2 changed$/);
    expect((await find({ batchId: a })).map(({ status }) => status)).toEqual(['pending', 'rejected', 'rejected']);
  });

  test("approve --file refuses a row of a campaign's export that has moved", async () => {
    const { id, a, b } = await season();
    await load(a, { id: 'v1', title: 'Wok' });
    await load(b, { id: 'v2', title: 'Pan' });
    const file = await exported(`applications --campaign ${id}`);
    await api.call('moveApplication', { id: 'v1', body: { batchId: b } });
    expect(await checklock(`approve --file ${file}`)).toMatch(/1 changed, 1 approved$/);
  });
});

describe('set-up', () => {
  test('a groups sheet with one new member removes nobody unasked', async () => {
    const { id, g, top } = await season();
    const line = (...users) =>
      `import groups ${sheet(
        'id,name,userId',
        users.map((user) => `${g},G,${user}`),
      )} --channel ${id}`;
    await checklock(line('ann', 'bob'));
    await asks(line('cat'), /"ann" is a member.*"bob" is a member.*--members add.*--members replace/s);
    await checklock(line('cat'), '--members', 'add');
    expect(await membersOf(g)).toEqual(['ann', 'bob', 'cat']);
    await checklock(line('cat'), '--members', 'replace');
    expect(await membersOf(g)).toEqual(['cat']);
    await asks(`import groups ${sheet('id,name,parentId', `${g},G,`)} --channel ${id}`, `has "${top}"`);
  });

  test('a blank cell lifts no cap unasked, and quotas of other batches do not go into this one', async () => {
    const { id, a, b, g } = await season();
    await checklock(`batch ${a} --cap-total 3`);
    const line = `import batches ${sheet('id,name,capTotal', `${a},New,`)} --campaign ${id}`;
    await asks(line, /\(capTotal\).*has "3"/);
    await checklock(`${line} --blanks keep`);
    expect(await api.call('getBatch', { id: a })).toMatchObject({ name: 'New', caps: { total: 3 } });
    await checklock(`${line} --blanks clear`);
    expect(await api.call('getBatch', { id: a })).toMatchObject({ caps: { total: null } });

    await checklock(`quota ${g} --batch ${a} --limit 1`);
    await checklock(`quota ${g} --batch ${b} --limit 2`);
    await asks(`import quotas ${await exported(`quotas --campaign ${id}`)} --batch ${a}`, /another batch: 1/);
    await checklock(`import quotas ${await exported(`quotas --batch ${b}`)} --batch ${a} --skip batchId`);
    expect(await limitsIn(a)).toEqual([2]);
  });

  test('an old export of batches, quotas or groups undoes nothing unasked', async () => {
    const { id, a, g } = await season();
    await checklock(`quota ${g} --batch ${a} --limit 5`);
    await api.call('joinGroup', { id: g, query: { userId: 'ann' } });
    const lineFor = async (kind, into) =>
      `import ${kind} ${await exported(`${kind} --campaign ${id}`)} --${into} ${id}`;
    const lines = [
      await lineFor('batches', 'campaign'),
      await lineFor('quotas', 'campaign'),
      await lineFor('groups', 'channel'),
    ];
    await checklock(`batch ${a} --state closed`);
    await checklock(`quota ${g} --batch ${a} --limit 2`);
    await api.call('leaveGroup', { id: g, query: { userId: 'ann' } });
    const state = async () => [(await api.call('getBatch', { id: a })).state, await limitsIn(a), await membersOf(g)];

    for (const line of lines) await asks(line, 'has changed since the export');
    for (const line of lines) await checklock(`${line} --conflicts skip`);
    expect(await state()).toEqual(['closed', [2], []]);
    for (const line of lines) await checklock(`${line} --conflicts overwrite`);
    expect(await state()).toEqual(['open', [5], ['ann']]);
  });

  test('a quota can be removed', async () => {
    const { a, g } = await season();
    await checklock(`quota ${g} --batch ${a} --limit 5`);
    expect(await checklock(`quota ${g} --batch ${a} --delete`)).toContain('Removed');
    expect(await limitsIn(a)).toEqual([]);
    await expect(checklock(`quota ${g} --batch ${a} --delete`)).rejects.toThrow('has no quota');
  });

  test("no command or import undoes a colleague's change that it has not seen", async () => {
    const { id, a, b, g, h, top } = await season();
    const groups = (row) => `import groups ${sheet('id,name,userId', row)} --channel ${id}`;
    await checklock(groups(`${top},Top,ann`));
    await load(a, { id: 'o1', title: 'Wok' });
    const file = await exported(`applications --batch ${a}`, (text) => text.replace('Wok', 'Mine'));
    const races = [
      [`channel ${id} --name Mine`, `channel ${id} --name Theirs`],
      [`campaign ${id} --name Mine`, `campaign ${id} --name Theirs`],
      [`batch ${a} --name Mine`, `batch ${a} --name Theirs`],
      [`batch ${id}-c --channel ${id} --name Mine`, `batch ${id}-c --channel ${id} --name Theirs`],
      [`import batches ${sheet('id,name', `${b},Mine`)} --campaign ${id}`, `batch ${b} --name Theirs`],
      [`quota ${g} --batch ${a} --limit 1`, `quota ${g} --batch ${a} --limit 2`],
      [`quota ${g} --batch ${a} --delete`, `quota ${g} --batch ${a} --limit 3`],
      [`import quotas ${sheet('groupId,limit', `${h},1`)} --batch ${a}`, `quota ${h} --batch ${a} --limit 4`],
      [groups(`${g},Mine,`), groups(`${g},Theirs,`)],
      [groups(`${id}-new,Mine,`), groups(`${id}-new,Theirs,`)],
      [groups(`${g},Theirs,ann`), groups(`${h},Toys,ann`)],
      [
        `import applications ${file} --batch ${a}`,
        `import applications ${sheet('id,title', 'o1,Theirs')} --batch ${a}`,
      ],
    ];
    for (const [mine, theirs] of races) {
      overtake(() => checklock(theirs));
      await expect(checklock(mine), mine).rejects.toThrow(/Someone else changed .* their change stands/);
    }
    expect([await limitsIn(a), await membersOf(h), (await get('o1')).title]).toEqual([[3, 4], ['ann'], 'Theirs']);
  });
});

import { describe, expect } from 'vitest';
import { codeOf, seedSale, succeeds } from '../support/sale.js';
import { race } from '../support/stall.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();
const saw = (etag) => ({ headers: etag === null ? { 'if-none-match': '*' } : { 'if-match': etag } });
const read = (path) => succeeds(system.operator.get(`/v1/${path}`));
const put = (path, body, etag?) => system.operator.put(`/v1/${path}`, body, etag === undefined ? {} : saw(etag));
const member = (sale, method, groupId, query = '', options?) =>
  system.operator.send(method, `/v1/groups/${groupId}/members?userId=${sale.ann}${query}`, undefined, options);
const groupsOfAnn = async (sale) => (await system.as(sale.ann).get('/v1/me')).body.groups.map(({ id }) => id);

describe.each(['channels', 'groups', 'campaigns', 'batches'])('one of the %s', (kind) => {
  async function record() {
    const sale = await seedSale(system);
    const id = `${sale.batch}-new`;
    const fields = kind === 'channels' ? { kind: 'regular' } : { channelId: sale.channel };
    return { id, path: `${kind}/${id}`, name: (name, etag?) => put(`${kind}/${id}`, { ...fields, name }, etag) };
  }

  test('is changed only by one who saw it as it is, and a retry succeeds', async () => {
    const { id, path, name } = await record();
    expect(await codeOf(name('A', '"1"'))).toBe('412 changed');
    const created = await name('A', null);
    const { etag } = created.body;
    const got = await system.operator.get(`/v1/${path}`);
    const listed = (await system.operator.all(`/v1/${kind}`)).find((one) => one.id === id);
    expect(etag).toMatch(/^".+"$/);
    expect([created.headers.etag, got.headers.etag, got.body.etag, listed.etag]).toEqual(Array(4).fill(etag));

    expect((await name('A', null)).body.etag).toBe(etag);
    expect(await codeOf(name('Other', null))).toBe('412 changed');
    const renamed = await succeeds(name('B', etag));
    expect((await name('B', etag)).body).toEqual(renamed);
    expect(await codeOf(name('Other', etag))).toBe('412 changed');
    // A colleague puts the name back, which a late retry must not undo.
    await succeeds(name('A', renamed.etag));
    expect(await codeOf(name('B', etag))).toBe('412 changed');
    expect((await read(path)).name).toBe('A');
  });

  test.runIf(realServers).each(['create', 'rename'])(
    'is kept from the later of two who %s it at once',
    async (verb) => {
      const { id, path, name } = await record();
      const etag = verb === 'create' ? null : (await succeeds(name('Old'))).etag;
      const [one, two] = ['One', 'Two'].map((text) => () => name(text, etag));

      expect(await race(system, 'changes', `NEW.subject_id = '${id}'`, one, two)).toEqual([200, 'changed']);
      expect((await read(path)).name).toBe('One');
    },
  );
});

test('counts and quotas leave an etag alone, and a retry of a close does not undo a reopening', async ({ sale }) => {
  const path = `batches/${sale.batch}`;
  const { etag } = await read(path);
  await succeeds(system.as(sale.ann).approve(sale.ids[0]));
  await succeeds(put(`${path}/quotas/${sale.other}`, { limit: 1 }));
  const closed = await succeeds(put(path, { state: 'closed' }, etag));
  await succeeds(put(path, { state: 'open' }, closed.etag));

  expect(await codeOf(put(path, { state: 'closed' }, etag))).toBe('412 changed');
  expect((await read(path)).state).toBe('open');
});

test('a move changes the etags of both groups, so a stale list of members undoes nothing', async ({ sale }) => {
  const [from, to] = [await read(`groups/${sale.group}`), await read(`groups/${sale.other}`)];
  for (const _ of [1, 2]) await succeeds(member(sale, 'PUT', sale.other, '', saw(to.etag)));

  for (const { id, channelId, name, etag } of [from, to])
    expect(await codeOf(put(`groups/${id}`, { channelId, name, members: [] }, etag))).toBe('412 changed');
  expect(await codeOf(member(sale, 'PUT', sale.group, '', saw(from.etag)))).toBe('412 changed');
  expect(await codeOf(member(sale, 'DELETE', sale.other, '', saw(to.etag)))).toBe('412 changed');
  expect(await groupsOfAnn(sale)).toEqual([sale.other]);
});

test('a member is moved or removed only from where the caller saw them, and a retry succeeds', async ({ sale }) => {
  for (const [method, group, seenIn, code, after] of [
    ['PUT', 'other', '', '412 changed', 'group'],
    ['PUT', 'other', 'group', '200', 'other'],
    ['PUT', 'other', 'group', '200', 'other'],
    ['PUT', 'top', 'group', '412 changed', 'other'],
    ['DELETE', 'group', 'group', '412 changed', 'other'],
    ['DELETE', 'other', 'other', '204'],
    ['DELETE', 'other', 'other', '204'],
    ['PUT', 'top', 'other', '412 changed'],
    ['PUT', 'top', '', '200', 'top'],
  ]) {
    const answer = await codeOf(member(sale, method, sale[group], `&ifGroupId=${sale[seenIn] ?? ''}`));
    expect([answer, ...(await groupsOfAnn(sale))], `${method} ${group} from ${seenIn}`).toEqual(
      after ? [code, sale[after]] : [code],
    );
  }
});

describe.runIf(realServers)('of two operators at once, the later is refused', () => {
  const atOnce = (sale, first, second) =>
    race(system, 'changes', `NEW.subject_id IN ('${sale.group}', '${sale.ann}')`, first, second);

  test('who move one group', async ({ sale }) => {
    const { channelId, name, etag } = await read(`groups/${sale.group}`);
    const [one, two] = [sale.other, null].map(
      (parentId) => () => put(`groups/${sale.group}`, { channelId, name, parentId }, etag),
    );

    expect(await atOnce(sale, one, two)).toEqual([200, 'changed']);
    expect((await read(`groups/${sale.group}`)).parentId).toBe(sale.other);
  });

  test.each([
    ['moves', 'PUT', 'top'],
    ['removes', 'DELETE', 'group'],
  ])('who %s a member that the other moves', async (_, method, group) => {
    const sale = await seedSale(system);
    const seen = `&ifGroupId=${sale.group}`;

    expect(
      await atOnce(
        sale,
        () => member(sale, 'PUT', sale.other, seen),
        () => member(sale, method, sale[group], seen),
      ),
    ).toEqual([200, 'changed']);
    expect(await groupsOfAnn(sale)).toEqual([sale.other]);
  });
});

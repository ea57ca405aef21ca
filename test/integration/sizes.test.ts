import pg from 'pg';
import { expect, onTestFinished, vi } from 'vitest';
import { addToLoads } from '../../clients/sheets/import/loads.js';
import { seedSale, succeeds } from '../support/sale.js';
import { test, useSystem } from '../support/system.js';
import { untilDecided } from '../support/try-again.js';

const system = useSystem();
const LAMBDA_BYTES = 6 * 2 ** 20;
const escaped = (body) => Buffer.byteLength(JSON.stringify(JSON.stringify(body)));
const users = (count, prefix) => Array.from({ length: count }, (_, index) => prefix + index);
const putGroup = (sale, id, body) => untilDecided(() => sale.putGroup(id, { name: 'Big', ...body }));

async function everyPage(url) {
  const items = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await succeeds(system.operator.get(cursor ? `${url}&cursor=${cursor}` : url));
    expect(escaped(page)).toBeLessThan(LAMBDA_BYTES);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

/** How much the database sends for one request. */
async function bytesRead(url) {
  const spy = vi.spyOn(pg.Client.prototype, 'query');
  onTestFinished(() => spy.mockRestore());
  await succeeds(system.operator.get(url));
  const replies = await Promise.all(spy.mock.results.map(({ value }) => value));
  spy.mockRestore();
  return JSON.stringify(replies.map((reply) => reply?.rows)).length;
}

test('large changes come in pages that Lambda can send, without their members only where they must', async ({
  sale,
}) => {
  for (const [id, filler] of Object.entries({ long: 'x'.repeat(240), quoted: '"'.repeat(100) })) {
    await succeeds(putGroup(sale, id, { members: users(10_000, filler) }));
    await succeeds(putGroup(sale, id, { name: 'Renamed' }));
  }
  const changes = (await everyPage('/v1/changes?order=oldest')).slice(-4);

  expect(changes.map(({ after, truncated }) => [after.name, after.members?.length, truncated])).toEqual([
    ['Big', 10_000, undefined],
    ['Renamed', 10_000, undefined],
    ['Big', 10_000, undefined],
    ['Renamed', undefined, true],
  ]);
  expect((await everyPage('/v1/changes?order=newest')).slice(0, 4).reverse()).toEqual(changes);
});

test('a group cannot outgrow a reply, and one that did before blocks no list', async ({ sale }) => {
  const members = users(7_000, '"'.repeat(240));
  expect((await putGroup(sale, sale.group, { members })).body).toMatchObject({ code: 'too_large', field: 'members' });

  await system.sql('INSERT INTO members SELECT unnest($1::text[]), $2, $3', [members, sale.channel, sale.group]);
  for (const userId of ['more', sale.ann]) {
    expect((await system.operator.put(`/v1/groups/${sale.group}/members?userId=${userId}`)).status).toBe(413);
  }
  expect((await putGroup(sale, sale.group, { name: 'Home' })).status).toBe(413);
  expect((await system.operator.get(`/v1/groups/${sale.group}`)).status).toBe(413);
  expect(await everyPage(`/v1/groups?channelId=${sale.channel}`)).toMatchObject([
    { id: sale.group, members: [], truncated: true },
    { members: [sale.cat] },
    { members: [sale.head] },
  ]);
  await succeeds(putGroup(sale, sale.group, { members: [sale.ann] }));
});

test('a page of huge items is not read whole', async () => {
  const sale = await seedSale(system, { applications: 1_000 });
  await system.sql(`
    UPDATE applications SET attributes = json_build_object('a', repeat('x', 50000)) WHERE batch_id = '${sale.batch}';
    INSERT INTO changes (user_id, kind, subject_id, after)
      SELECT 'u', 'group', n, json_build_object('members', repeat('x', 1000000)) FROM generate_series(1, 30) n;
    INSERT INTO review_groups SELECT 'huge' || n, '${sale.channel}', repeat('x', 1000000) FROM generate_series(1, 30) n`);

  for (const list of [
    `batches/${sale.batch}/applications?`,
    'changes?order=newest&',
    `groups?channelId=${sale.channel}&`,
  ]) {
    const bytes = await bytesRead(`/v1/${list}limit=1000`);
    expect(bytes, list).toBeGreaterThan(5_000_000);
    expect(bytes, list).toBeLessThan(15_000_000);
  }
});

test('a page that is read in pieces is whole and in order', async () => {
  const sale = await seedSale(system, { applications: 1_001 });
  const { items, next } = await succeeds(system.operator.get(`/v1/batches/${sale.batch}/applications?limit=1000`));
  expect([items.map(({ id }) => id), next]).toEqual([sale.ids.slice(0, 1_000), expect.any(String)]);
});

test('the importer builds loads that Lambda takes', () => {
  const attributes = Object.fromEntries(users(34, 'c').map((name) => [name, 'short']));
  const loads = [];
  for (let line = 0; line < 10_000; line++) addToLoads(loads, line, { id: `a${line}`, title: 'T', attributes });

  expect(loads.flatMap(({ lines }) => lines)).toHaveLength(10_000);
  for (const { applications } of loads) expect(escaped({ applications })).toBeLessThan(6_000_000);
});

test('a limit counts code points', async ({ sale }) => {
  const load = (count) => sale.load([{ id: 'emoji', title: '😀'.repeat(count) }]);
  expect((await load(500)).status).toBe(200);
  expect((await load(501)).body.detail).toContain('over the limit of 500 characters');
  expect(JSON.stringify((await system.http('GET', '/openapi.json')).body)).toContain(
    '"title":{"type":"string","minLength":1,"maxLength":500}',
  );
});

test('the member route refuses a 10,001st member, who stays where they were', async ({ sale }) => {
  await succeeds(putGroup(sale, sale.group, { members: users(10_000, 'm') }));
  const add = (userId) => system.operator.put(`/v1/groups/${sale.group}/members?userId=${userId}`);

  expect((await add(sale.cat)).body).toMatchObject({ code: 'too_large', field: 'members' });
  expect((await system.operator.get(`/v1/groups/${sale.other}`)).body.members).toEqual([sale.cat]);
  expect((await add('m1')).status).toBe(200);
});

test('a cursor works only on its own list, and one that names no list is refused', async () => {
  const [sale, other] = [await seedSale(system), await seedSale(system)];
  const own = `/v1/batches/${sale.batch}/applications?limit=1`;
  const follow = async (from, to) =>
    system.operator.get(`${to}&cursor=${(await succeeds(system.operator.get(from))).next}`);
  for (const [from, to] of [
    [own, '/v1/decisions?limit=1'],
    [own, `/v1/batches/${other.batch}/applications?limit=1`],
    ['/v1/channels?limit=1', '/v1/batches?limit=1'],
    ['/v1/changes?limit=1', '/v1/changes?order=newest'],
  ]) {
    expect((await follow(from, to)).body).toMatchObject({ status: 400, field: 'cursor' });
  }
  expect((await follow('/v1/changes?limit=1', '/v1/changes?limit=1&order=oldest')).status).toBe(200);

  const { next } = await succeeds(system.operator.get(own));
  const bare = Buffer.from(Buffer.from(next, 'base64url').toString().split(':', 2).join(':')).toString('base64url');
  expect((await system.operator.get(`${own}&cursor=${bare}`)).body).toMatchObject({ status: 400, field: 'cursor' });
});

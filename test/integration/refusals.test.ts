import { expect } from 'vitest';
import { outcomes, seedSale } from '../support/sale.js';
import { test, useSystem } from '../support/system.js';

const system = useSystem();
const reject = (userId, applicationIds, reason, key?) =>
  system.as(userId).post('/v1/applications/reject', { applicationIds, reason }, { key });
const reasonsIn = async (sale) =>
  (await system.operator.all(`/v1/decisions?batchId=${sale.batch}`)).map(({ outcome, reason }) => [outcome, reason]);

async function copiesOf(text) {
  const [{ n }] = await system.sql(
    `SELECT count(*)::integer AS n FROM (SELECT d::text FROM decisions d UNION ALL SELECT r::text FROM requests r) t (line)
     WHERE strpos(line, $1) > 0`,
    [text],
  );
  return n;
}

test("a stranger's refusal is replayed, but stores no reason and does not block deleting", async ({ sale }) => {
  await reject('stranger', sale.ids, 'graffiti', 'k');

  expect((await reject('stranger', sale.ids, 'graffiti', 'k')).body.replayed).toBe(true);
  expect(await reasonsIn(sale)).toEqual(Array(3).fill(['forbidden', null]));
  expect(await copiesOf('graffiti')).toBe(0);
  expect((await system.operator.delete(`/v1/applications/${sale.ids[0]}`)).status).toBe(204);
});

test('a reason is stored once, and shown beside all but the forbidden', async ({ sale }) => {
  await sale.load([{ id: sale.ids[0], title: 'T', assignedGroupId: sale.other }]);

  expect(outcomes(await reject(sale.ann, sale.ids, 'too dear'))).toEqual(['forbidden', 'rejected', 'rejected']);
  expect(await reasonsIn(sale)).toEqual([['forbidden', null], ...Array(2).fill(['rejected', 'too dear'])]);
  expect(await copiesOf('too dear')).toBe(1);
});

test("a job's decisions show its reason", async () => {
  const sale = await seedSale(system, { applications: 1 });
  await system.deliver([
    { requestId: 'j', userId: sale.ann, action: 'reject', applicationIds: sale.ids, reason: 'late' },
  ]);

  expect(await reasonsIn(sale)).toEqual([['rejected', 'late']]);
});

test('a member whose id differs only in case is refused, and told so', async ({ sale }) => {
  await system.operator.put(`/v1/groups/${sale.group}/members?userId=Pat@Example.com`);
  const pat = system.as('pat@example.com');
  const hint = { code: 'forbidden', detail: expect.stringMatching(/"Pat@Example.com".*only in case/) };

  expect((await pat.approve(sale.ids[0])).body).toMatchObject(hint);
  expect((await pat.get(`/v1/batches/${sale.batch}`)).body).toMatchObject(hint);
  expect((await pat.approveAll(sale.ids)).body.similarUserId).toBe('Pat@Example.com');
  expect((await pat.get('/v1/me')).body).toMatchObject({ groups: [], similarUserId: 'Pat@Example.com' });
  expect((await system.as('Pat@Example.com').get('/v1/me')).body).not.toHaveProperty('similarUserId');
});

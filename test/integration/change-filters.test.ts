import { expect, test } from 'vitest';
import { succeeds } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
const list = (query) => succeeds(system.operator.get(`/v1/changes?${query}`));
const subjects = async (query) => (await list(query)).items.map(({ kind, subjectId }) => `${kind} ${subjectId}`);

test("a batch's changes include its quotas, transfers, loads, moves and deletions, and no namesake's", async () => {
  const [put, post] = ['put', 'post'].map(
    (verb) => (path, body) => succeeds(system.operator[verb](`/v1/${path}`, body)),
  );
  await put('channels/a_', { name: 'Flash', kind: 'flash_sale' });
  for (const id of ['a_', 'ab']) {
    await put(`groups/${id}`, { channelId: 'a_', name: id });
    await put(`batches/${id}`, { channelId: 'a_', name: id });
    await put(`batches/${id}/quotas/a_`, { limit: 2 });
  }
  await post('batches/a_/quota-transfers', { fromGroupId: 'a_', toGroupId: 'ab', amount: 1 });
  await post('batches/a_/applications', { applications: ['wok', 'pan'].map((id) => ({ id, title: id })) });
  await post('applications/wok/move', { batchId: 'ab' });
  await system.operator.delete('/v1/applications/pan');

  expect(await subjects('batchId=a_')).toEqual([
    'batch a_',
    'quota a_/a_',
    'quota_transfer a_',
    'applications a_',
    'application wok',
    'application pan',
  ]);
  expect(await subjects('batchId=ab&order=newest')).toEqual(['application wok', 'quota ab/a_', 'batch ab']);
  expect(await subjects('batchId=ab&kind=quota')).toEqual(['quota ab/a_']);
  expect(await subjects('batchId=a_&kind=quota,quota_transfer')).toEqual(['quota a_/a_', 'quota_transfer a_']);
  expect((await system.operator.get('/v1/changes?kind=quota,')).status).toBe(400);
  expect(await subjects('userId=nobody')).toEqual([]);
  expect((await system.operator.get('/v1/changes?kind=quotas')).status).toBe(400);
});

test('a rare filter reads a long log in short pages, and neither skips nor repeats at their edges', async () => {
  const rare = [49_999, 50_000, 50_001, 59_999, 60_000, 60_001, 110_000];
  await system.sql("SELECT setval('changes_seq_seq', 110000)");
  await system.sql(
    `INSERT INTO changes (seq, user_id, kind, subject_id) OVERRIDING SYSTEM VALUE
     SELECT n, 'rare', 'channel', n::text FROM unnest($1::integer[]) n`,
    [rare],
  );
  async function pages(query) {
    const all = [];
    for (let cursor = ''; cursor !== undefined && all.length < 20; ) {
      const { items, next } = await list(query + cursor);
      all.push(items.map(({ subjectId }) => Number(subjectId)));
      cursor = next ? `&cursor=${next}` : undefined;
    }
    return all;
  }

  expect(await pages('userId=rare&limit=1000')).toEqual([rare.slice(0, 2), rare.slice(2, 6), [110_000]]);
  expect(await pages('userId=rare&order=newest')).toEqual([
    [110_000, 60_001, 60_000],
    [59_999, 50_001, 50_000, 49_999],
    [],
  ]);
  expect((await pages('userId=rare&limit=2')).flat()).toEqual(rare);
  expect((await pages('userId=rare&limit=1&order=newest')).flat()).toEqual(rare.toReversed());
});

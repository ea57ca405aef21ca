import { beforeAll, describe, expect, test } from 'vitest';
import { listDecisions } from '../../shared/approvals/decisions.js';
import { seedSale, succeeds } from '../support/sale.js';
import { waitingFor } from '../support/stall.js';
import { realServers, useSystem } from '../support/system.js';

const DECIDE = `INSERT INTO decisions
  (user_id, request_id, attempt, action, outcome, application_id, channel_id, batch_id, decided_at)
  SELECT 'u', 'r', gen_random_uuid(), 'approve', 'approved',`;

describe.runIf(realServers).each([
  ['decisions', 'applicationId', `${DECIDE} $1, NULL, NULL, now()`],
  ['changes', 'subjectId', "INSERT INTO changes (user_id, kind, subject_id) VALUES ('u', 'batch', $1)"],
])('while a writer of %s is slow to commit', (log, field, append) => {
  const system = useSystem();
  const get = (query) => succeeds(system.operator.get(`/v1/${log}?${query}`));
  const names = ({ items }) => items.map((item) => item[field]);

  test('a last page shows what is committed, and no cursor passes the slow row', async () => {
    await system.sql(append, ['a']);
    const commit = await system.inOpenTransaction(append, ['slow']);
    for (const name of ['b', 'c', 'd']) await system.sql(append, [name]);

    expect(names(await get(''))).toEqual(['a', 'b', 'c', 'd']);
    if (log === 'changes') expect(names(await get('order=newest&limit=2'))).toEqual(['d', 'c']);
    const first = await get('limit=2');
    expect(names(first)).toEqual(['a']);
    expect(await get(`limit=2&cursor=${first.next}`)).toEqual({ items: [], next: first.next });
    await commit();
    expect(names(await get(`limit=2&cursor=${first.next}`))).toEqual(['slow', 'b']);
  });
});

describe.runIf(realServers)('a real approval that is slow to commit', () => {
  const system = useSystem();

  test('holds up neither a reader nor a click in another channel, and is not skipped', async () => {
    const [slow, quick] = [await seedSale(system), await seedSale(system)];
    await system.sql(`
      CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
      CREATE TRIGGER stall AFTER INSERT ON decisions FOR EACH ROW WHEN (NEW.batch_id = '${slow.batch}') EXECUTE FUNCTION stall()`);
    const release = await system.inOpenTransaction('SELECT pg_advisory_xact_lock(1)');
    const late = system.as(slow.ann).approve(slow.ids[0]);
    await expect.poll(() => waitingFor(system, 'advisory')).toBe(1);

    await succeeds(system.as(quick.ann).approveAll(quick.ids));
    const first = await succeeds(system.operator.get('/v1/decisions?limit=2'));
    expect(first.items).toEqual([]);
    await release();
    await succeeds(late);
    const { items } = await succeeds(system.operator.get(`/v1/decisions?cursor=${first.next}`));
    expect(items.map(({ applicationId }) => applicationId)).toEqual([slow.ids[0], ...quick.ids]);
  });
});

describe.runIf(realServers)('among 60,000 decisions', () => {
  const system = useSystem();
  const at = (second) => new Date(second * 1000).toISOString();
  let busy: Awaited<ReturnType<typeof seedSale>>;
  let quiet: typeof busy;

  beforeAll(async () => {
    [busy, quiet] = [await seedSale(system), await seedSale(system)];
    await succeeds(system.operator.put('/v1/batches/second', { channelId: quiet.channel, name: 'Second' }));
    await succeeds(system.operator.put(`/v1/groups/${busy.group}/members?userId=both`));
    await succeeds(system.operator.put(`/v1/groups/${quiet.group}/members?userId=both`));
    // A second apart, but for row 100, whose clock was far ahead.
    await system.sql(
      `${DECIDE} n, CASE WHEN n % 5000 = 0 THEN $1 ELSE $2 END,
         CASE WHEN n % 15000 = 0 THEN 'second' WHEN n % 5000 = 0 THEN $3 ELSE $4 END,
         to_timestamp(CASE n WHEN 100 THEN 20000 ELSE n END) FROM generate_series(1, 60000) n`,
      [quiet.channel, busy.channel, quiet.batch, busy.batch],
    );
    await system.as(quiet.ann).approve('mine');
    await system.as(quiet.bob).approve('theirs');
    await system.sql('ANALYZE');
  });

  const ids = (items) => items.map(({ applicationId }) => applicationId);
  const page = async (user, query) => ids((await succeeds(system.as(user).get(`/v1/decisions?${query}`))).items);

  test('since is exact, and a reviewer sees their channels and their own unknown ids in order', async () => {
    expect(await page('olivia', `limit=3&since=${at(19_999)}`)).toEqual(['100', '19999', '20000']);
    expect(await page('olivia', `limit=2&since=${at(40_960)}`)).toEqual(['40960', '40961']);
    expect(await page('olivia', 'since=2999-01-01T00:00:00Z')).toEqual([]);
    expect(await page('both', `limit=3&since=${at(44_999)}`)).toEqual(['44999', '45000', '45001']);
    expect(await page('stranger', '')).toEqual([]);
    const all = [...Array.from({ length: 12 }, (_, index) => String(5_000 * (index + 1))), 'mine'];
    for (const limit of [1, 3, 100]) {
      expect(ids(await system.as(quiet.ann).all(`/v1/decisions?limit=${limit}`))).toEqual(all);
    }
  });

  test.each([
    ['since a recent time', () => 'olivia', 59_990],
    ['since an old time', () => 'olivia', 30_000],
    ['of a quiet channel', () => quiet.ann, undefined],
    ['of a quiet and a busy channel', () => 'both', undefined],
    ['of a busy channel since an old time', () => busy.ann, 30_000],
  ])('the first page %s visits under a tenth of them', async (_, user, second) => {
    const visits = ({ Plans = [], ...node }) =>
      Plans.reduce((sum, plan) => sum + visits(plan), 0) +
      (node['Relation Name'] === 'decisions'
        ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops']
        : 0);
    let visited = 0;
    const db = {
      transaction: (work) => work(db),
      async query(text, values) {
        visited += visits(
          (await system.sql(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values))[0]['QUERY PLAN'][0].Plan,
        );
        return system.sql(text, values);
      },
    };
    const actor = { userId: user(), operator: user() === 'olivia' };
    const { items } = await listDecisions(db, actor, { limit: 100, since: second && new Date(at(second)) });

    expect(items.length).toBeGreaterThan(10);
    expect(visited).toBeLessThan(6_000);
  });
});

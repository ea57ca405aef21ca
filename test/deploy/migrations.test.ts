import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../shared/platform/db/migrate.js';
import { scratchFolder } from '../local/servers.js';
import { dumped, erase } from '../support/erasure.js';
import { behindPgBouncer, withPgBouncer } from '../support/pgbouncer.js';
import { codeOf, seedSale, succeeds } from '../support/sale.js';
import { waitingFor } from '../support/stall.js';
import { realServers, useSystem } from '../support/system.js';

const MIGRATIONS = 'shared/platform/db/migrations';

/** Today's migrations and one more. */
function withNext(name, sql) {
  const folder = scratchFolder();
  cpSync(MIGRATIONS, folder, { recursive: true });
  writeFileSync(join(folder, `${name}.sql`), `-- Up Migration\n${sql}`);
  return folder;
}

const DEFAULT_FIELDS = ['*', '!attributes.stock'];

async function restore(system, format) {
  await system.sql('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
  await system.sql(`${readFileSync(`test/deploy/frozen/${format}.sql`, 'utf8')}\nRESET ALL`);
}

/**
 * Of the answers of formats 1 and 2, one value changes: a batch that reviewed no field gets the default. The logs stay as they were
 * written, and the events end with one for each such batch.
 */
function upgraded(url, answer) {
  if (url === '/v1/events') {
    const data = { batch: { reviewedFields: DEFAULT_FIELDS }, previous: { reviewedFields: [] } };
    const added = ['saturday', 'sunday', 'monday'].map((subject) => ({ type: 'batch.updated', subject, data }));
    const sequence = String(Number(answer.cursor) + added.length).padStart(answer.cursor.length, '0');
    const cursor = expect.stringMatching(`^${sequence}-[0-9a-f]{8}$`);
    return { ...answer, items: [...answer.items, ...added], cursor };
  }
  if (!/^\/v1\/(batches|campaigns)/.test(url)) return answer;
  const withDefault = (key, value) => (key === 'reviewedFields' && value.length === 0 ? DEFAULT_FIELDS : value);
  return JSON.parse(JSON.stringify(answer), withDefault);
}

// The files in test/deploy/frozen/ are what a release stored and answered. They are never edited; a release that
// changes the schema adds its own.
describe.each([
  { format: 'format-1', jobCounts: { approved: 1, quota_exceeded: 1 } },
  // Of this job's applications, one is past the revision that the job names, and one has left the batch that it names.
  // The other three lack the SKU that the batch's cap counts by.
  { format: 'format-2', jobCounts: { incomplete: 3, changed: 2 } },
  // The same sale, upgraded, and one with a waiting list, corrections, an erasure and archived things.
  { format: 'format-3', jobCounts: { incomplete: 3, changed: 2 } },
])('a database of $format', ({ format, jobCounts }) => {
  const system = useSystem();
  const frozen = JSON.parse(readFileSync(`test/deploy/frozen/${format}.json`, 'utf8'));

  test('had migrations that have not been edited since', () => {
    const digest = (file) =>
      createHash('sha256')
        .update(readFileSync(join(MIGRATIONS, file)))
        .digest('hex');
    expect(Object.fromEntries(Object.keys(frozen.migrations).map((file) => [file, digest(file)]))).toEqual(
      frozen.migrations,
    );
  });

  test.runIf(realServers)('has its sellers erased, also from what it had deleted or edited', async () => {
    await restore(system, format);
    // No deletion or edit of formats 1 and 2 has a seller, so these are given one.
    const deleted = format === 'format-3' ? 'sample' : 'typo';
    if (deleted === 'typo') {
      await system.sql(`UPDATE changes SET before = replace(before::text, '"seller":null', '"seller":"O''NEIL"')::json
        WHERE subject_id = 'typo'`);
    }
    if (format === 'format-2') {
      await system.sql(`UPDATE applications SET seller = 'Bolt', sku = 'B-1' WHERE id = 'kite';
        UPDATE applications SET seller = 'Other' WHERE id = 'jug'`);
    }
    await migrate(system.settings.DATABASE_URL);
    const traces = () =>
      ['neil', 'cogs', 'kt-170', '電熱水壺', 'acme'].flatMap((word) => dumped(system.settings.DATABASE_URL, word));
    expect(traces()).not.toEqual([]);

    for (const seller of ["o'neil", 'ACME', 'Cogs']) await erase(system, seller);
    expect(traces()).toEqual([]);
    const applications = ['007', deleted].map((id) => ({ id, title: 'Again' }));
    expect(await succeeds(system.operator.post('/v1/batches/friday/applications', { applications }))).toMatchObject({
      created: 0,
      erased: 2,
    });
    expect(await succeeds(system.operator.get('/v1/batches/friday/audit'))).toMatchObject({ consistent: true });
  });

  test('opens whole, answers as it did, replays its requests and finishes its job', async () => {
    await restore(system, format);
    await migrate(system.settings.DATABASE_URL);

    for (const { userId, method, url, body, key, answer } of frozen.calls) {
      expect([url, (await system.as(userId).send(method, url, body, { key })).body]).toMatchObject([
        url,
        format === 'format-3' ? answer : upgraded(url, answer),
      ]);
    }
    expect(await system.deliver([frozen.unfinishedJob])).toEqual([]);
    expect((await system.as('mei').get('/v1/jobs/unfinished')).body).toMatchObject({
      state: 'done',
      counts: jobCounts,
    });
    expect((await system.operator.get('/v1/batches/friday/audit')).body.consistent).toBe(true);
  });
});

describe('what format 2 allowed', () => {
  const system = useSystem();
  const get = (path) => succeeds(system.operator.get(`/v1/${path}`));
  const put = (path, body) => system.operator.put(`/v1/${path}`, body);
  async function upgrade(sql) {
    await restore(system, 'format-2');
    await system.sql(sql);
    await migrate(system.settings.DATABASE_URL);
  }

  test("an ended slot closes, and an exempt group's quota binds unless it had been given up", async () => {
    await upgrade(`
      UPDATE batches SET ends_at = '2020-01-01Z' WHERE id = 'saturday';
      INSERT INTO quotas (batch_id, group_id, quota_limit, used)
      VALUES ('friday', 'all', 1, 0), ('monday', 'all', 0, 0), ('monday', 'home', 0, 0)`);

    expect(await get('batches/saturday')).toMatchObject({
      state: 'closed',
      closesAt: null,
      reviewedFields: DEFAULT_FIELDS,
    });
    await system.invoke('sweep');
    expect((await get('events?batchId=saturday&type=batch.closed')).items).toHaveLength(1);
    expect((await get('batches/monday/quotas')).items.map(({ groupId }) => groupId)).toEqual(['home', 'toys']);
    const applications = ['n1', 'n2'].map((id) => ({ id, title: id, seller: id, sku: id }));
    await succeeds(system.operator.post('/v1/batches/friday/applications', { applications }));
    expect((await system.as('morgan').approveAll(['n1', 'n2'])).body.results).toMatchObject([
      { outcome: 'approved', quota: { groupId: 'all', limit: 1, used: 1 } },
      { outcome: 'quota_exceeded' },
    ]);
  });

  test('approvals that collide under a cap stay, and only making it worse is refused', async () => {
    await upgrade(`
      INSERT INTO batches (id, channel_id, name, state, cap_per_seller) VALUES ('old', 'flash', 'Old', 'open', 1);
      INSERT INTO applications (id, channel_id, batch_id, title, seller, status)
      SELECT 'b' || n, 'flash', 'old', 'Bolt', seller, CASE WHEN n = 6 THEN 'pending' ELSE 'approved' END
      FROM unnest(ARRAY['Bolt', 'bolt', 'Bolt ', 'ＢＯＬＴ', NULL, 'BOLT']) WITH ORDINALITY AS given (seller, n)`);
    const counters = async () => (await get('batches/old/audit')).caps;

    expect((await get('batches/old')).counts).toMatchObject({ approved: 5, pending: 1 });
    expect(await counters()).toMatchObject([{ per: 'seller', limit: 1, used: 4, rows: 4 }]);
    expect((await system.operator.approve('b6')).body).toMatchObject({
      code: 'cap_exceeded',
      cap: { limit: 1, used: 4 },
    });
    const applications = ['b1', 'b5'].map((id) => ({ id, attributes: { stock: 1 } }));
    for (const [step, code] of [
      [() => system.operator.post('/v1/applications/b4/revoke'), '200'],
      [() => system.operator.post('/v1/batches/old/applications', { applications }), '200'],
      [() => put('batches/old', { name: 'Older' }), '200'],
      [() => put('batches/old', { caps: { total: 9 } }), '200'],
      [() => put('batches/old', { caps: { perSeller: 2 } }), '200'],
      [() => put('batches/old', { caps: { perSeller: 1 } }), '409 cap_exceeded'],
      [() => system.operator.approve('b4'), '409 cap_exceeded'],
    ]) {
      expect(await codeOf(step()), String(step)).toBe(code);
    }
    expect(await counters()).toMatchObject([{ limit: 2, used: 3, rows: 3 }]);
    await expect(system.sql("UPDATE applications SET status = 'approved' WHERE id = 'b6'")).rejects.toThrow(
      'never_over_cap',
    );
    await succeeds(system.operator.post('/v1/applications/b3/revoke'));
    expect(await get('batches/old/audit')).toMatchObject({ consistent: true, caps: [] });
  });
});

describe.runIf(realServers)('a new migration', () => {
  const system = useSystem();
  const url = () => system.settings.DATABASE_URL;

  test('that fails leaves nothing half done', async () => {
    await expect(migrate(url(), withNext('9001_bad', 'CREATE TABLE half (); SELECT 1 / 0;'))).rejects.toThrow(
      'division by zero',
    );
    expect(await system.sql("SELECT FROM pg_tables WHERE tablename = 'half'")).toEqual([]);
  });

  test.runIf(withPgBouncer)(
    'runs once if two race, behind a pooler too, and holds up no approval of the version before',
    async () => {
      const sale = await seedSale(system);
      const next = withNext('9001_note', 'ALTER TABLE applications ADD COLUMN note text;');
      const endReport = await system.inOpenTransaction('SELECT count(*) FROM applications');
      const pooled = await behindPgBouncer(url());
      const runs = Promise.all([migrate(pooled, next), migrate(pooled, next)]);
      await expect.poll(() => waitingFor(system, 'relation')).toBe(1);

      expect((await system.as(sale.ann).approve(sale.ids[0])).status).toBe(200);
      await endReport();
      expect((await runs).flat()).toEqual(['9001_note']);
      expect((await system.as(sale.ann).approve(sale.ids[1])).body.quota).toEqual(sale.quota(2));
      // Deploying the version before again finds nothing to do.
      expect(await migrate(url())).toEqual([]);
    },
  );
});

import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../shared/platform/db/migrate.js';
import { scratchFolder } from '../local/servers.js';
import { behindPgBouncer, withPgBouncer } from '../support/pgbouncer.js';
import { seedSale } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const MIGRATIONS = 'shared/platform/db/migrations';

/** Today's migrations and one more. */
function withNext(name, sql) {
  const folder = scratchFolder();
  cpSync(MIGRATIONS, folder, { recursive: true });
  writeFileSync(join(folder, `${name}.sql`), `-- Up Migration\n${sql}`);
  return folder;
}

// The files in test/deploy/frozen/ are what a release stored and answered. They are never edited; a release that
// changes the schema adds its own.
describe.each([
  { format: 'format-1', jobCounts: { approved: 1, quota_exceeded: 1 } },
  // Of this job's applications, one is past the revision that the job names, and one has left the batch that it names.
  { format: 'format-2', jobCounts: { approved: 1, quota_exceeded: 1, cap_exceeded: 1, changed: 2 } },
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

  test('opens whole, answers as it did, replays its requests and finishes its job', async () => {
    await system.sql('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    await system.sql(`${readFileSync(`test/deploy/frozen/${format}.sql`, 'utf8')}\nRESET ALL`);
    await migrate(system.settings.DATABASE_URL);

    for (const { userId, method, url, body, key, answer } of frozen.calls) {
      expect([url, (await system.as(userId).send(method, url, body, { key })).body]).toMatchObject([url, answer]);
    }
    expect(await system.deliver([frozen.unfinishedJob])).toEqual([]);
    expect((await system.as('mei').get('/v1/jobs/unfinished')).body).toMatchObject({
      state: 'done',
      counts: jobCounts,
    });
    expect((await system.operator.get('/v1/batches/friday/audit')).body.consistent).toBe(true);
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
      await expect
        .poll(() =>
          system.sql("SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'"),
        )
        .toHaveLength(1);

      expect((await system.as(sale.ann).approve(sale.ids[0])).status).toBe(200);
      await endReport();
      expect((await runs).flat()).toEqual(['9001_note']);
      expect((await system.as(sale.ann).approve(sale.ids[1])).body.quota).toEqual(sale.quota(2));
      // Deploying the version before again finds nothing to do.
      expect(await migrate(url())).toEqual([]);
    },
  );
});

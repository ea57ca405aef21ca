import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type EmbeddedPostgres, startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { startPostgres } from '../../tools/local/postgres.js';
import { query, scratchFolder, stoppedAfterTest, withPostgres } from './servers.js';

async function connect(url: string) {
  const client = new pg.Client({ connectionString: url, pipeline: true });
  client.on('error', () => {});
  await client.connect();
  return client;
}

test.runIf(withPostgres)('a real server restarts on its port with its data, even under a private folder', async () => {
  const dataDir = join(scratchFolder(), 'postgres');
  const first = await stoppedAfterTest(startPostgres({ dataDir }));
  await query(first.url, `CREATE TABLE kept AS SELECT '電熱水壺' AS title`);
  await connect(first.url); // An open connection must not hold up the stop.
  await first.stop();

  await stoppedAfterTest(startPostgres({ dataDir, port: first.port, settings: { work_mem: '7MB' } }));
  expect(await query(first.url, `SELECT length(title), current_setting('work_mem') FROM kept`)).toEqual([
    { length: 4, current_setting: '7MB' },
  ]);
});

describe('the embedded database', () => {
  let database: EmbeddedPostgres;
  beforeAll(async () => {
    database = await startEmbeddedPostgres();
    await query(database.url, 'CREATE TABLE counters (name text PRIMARY KEY, n int NOT NULL)');
  });
  afterAll(() => database.stop());

  const counter = (name: string) => query(database.url, 'SELECT n FROM counters WHERE name = $1', [name]);

  test('keeps the pipelined transactions of many connections apart', async () => {
    await query(database.url, `INSERT INTO counters VALUES ('shared', 0)`);
    const increment = async () => {
      const client = await connect(database.url);
      const [, { rows }] = await Promise.all([
        client.query('BEGIN; SET LOCAL lock_timeout = 1000'),
        client.query('SELECT n FROM counters WHERE name = $1', ['shared']),
      ]);
      await Promise.all([
        client.query('UPDATE counters SET n = $2 WHERE name = $1', ['shared', rows[0].n + 1]),
        client.query('COMMIT'),
      ]);
      await client.end();
    };
    await Promise.all(Array.from({ length: 20 }, increment));
    expect(await counter('shared')).toEqual([{ n: 20 }]);
  });

  test('answers each pipelined query in order when one of them fails', async () => {
    const client = await connect(database.url);
    const outcomes = await Promise.all(
      [
        client.query('BEGIN'),
        client.query('SELECT 1 / $1::int', [0]),
        client.query('SELECT $1::int', [1]),
        client.query('COMMIT'),
        client.query('SELEC $1', [1]),
        client.query('SELECT $1::int', [2]),
      ].map((reply) => reply.then(({ command }) => command).catch(({ code }) => code)),
    );
    await client.end();
    expect(outcomes).toEqual(['BEGIN', '22012', '25P02', 'ROLLBACK', '42601', 'SELECT']);
  });

  test('rolls back for a client that vanishes inside a transaction', async () => {
    const client = await connect(database.url);
    await client.query(`BEGIN; INSERT INTO counters VALUES ('abandoned', 1)`);
    client.connection.stream.destroy();
    expect(await counter('abandoned')).toEqual([]);
  });

  test('carries a value of several megabytes each way', async () => {
    const text = 'x'.repeat(6_000_000);
    const [row] = await query(database.url, 'SELECT $1::text AS text', [text]);
    expect(row.text === text).toBe(true);
  });
});

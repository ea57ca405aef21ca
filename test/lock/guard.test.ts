import pg from 'pg';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { GuardRefused, LockTimeout } from '../../shared/lock/index.js';
import { withPostgres } from '../local/servers.js';
import { useLock } from './setup.js';

const it = useLock();

async function connect(first = 'BEGIN') {
  const client = new pg.Client(inject('postgresUrl')).on('error', () => {});
  onTestFinished(() => client.end());
  await client.connect();
  await client.query(first);
  return client;
}

/** Each call is a new holder in Redis, as it is after a lost lease. */
const guard = async (client, times?, key = it.key) =>
  (await it.locks.withLock(key, async (lease) => lease)).guard(client, times);

const show = async (client, name) => (await client.query(`SHOW ${name}`)).rows[0][name];
const IDLE = 'idle_in_transaction_session_timeout';

test.runIf(withPostgres)("a writer without the package excludes both guards with the README's SQL", async () => {
  const key = `${it.key} '小組' $$`;
  await (await connect()).query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [key]);
  const work = async (_tasks, lease) => [await lease.guard(await connect(), { waitMs: 1 })];

  await expect(guard(await connect(), { waitMs: 1 }, key)).rejects.toThrow(LockTimeout);
  await expect(it.locks.combine({ key, name: 'n', secret: 's', task: 1, work })).rejects.toThrow(LockTimeout);
});

const ADAPTERS = {
  pg: (client) => client,
  'an adapter that returns nothing and wraps errors': (client) => ({
    async query(text) {
      await client.query(text).catch((cause) => Promise.reject(new Error(`Failed query: ${text}`, { cause })));
    },
  }),
  'an adapter that returns rows and cannot read void': (client) => ({
    async query(text, values) {
      const { rows, fields } = await client
        .query({ text, values, queryMode: 'extended' })
        .catch(({ message }) => Promise.reject(new Error(`Raw query failed. Message: \`ERROR: ${message}\``)));
      expect(fields.map((field) => field.dataTypeID)).not.toContain(2278);
      return rows;
    },
  }),
};

describe.skipIf(!withPostgres)('guard', () => {
  describe.each(Object.entries(ADAPTERS))('through %s', (_name, adapt) => {
    test('a second holder waits for the first to commit, and another key does not', async () => {
      const [first, second] = [await connect(), await connect()];
      await guard(adapt(first), { idleMs: 60_000 });
      await guard(adapt(second), { waitMs: 0 }, "another's $$ key");
      const waiting = guard(adapt(second), { waitMs: 60_000 });
      const blockers = async () => (await first.query('SELECT pg_blocking_pids($1) p', [second.processID])).rows[0].p;
      await expect.poll(blockers).toEqual([first.processID]);
      await first.query('COMMIT');
      await waiting;
      await expect(guard(adapt(await connect()), { waitMs: 0 })).rejects.toThrow(LockTimeout);
    });

    test.each([
      ['SELECT 1', 'open transaction'],
      ['BEGIN ISOLATION LEVEL REPEATABLE READ', 'at REPEATABLE READ'],
      ['BEGIN ISOLATION LEVEL SERIALIZABLE', 'at SERIALIZABLE'],
    ])('refuses after %s', async (first, why) => {
      const refusal = { name: 'GuardRefused', message: expect.stringContaining(why) };
      await expect(guard(adapt(await connect(first)))).rejects.toMatchObject(refusal);
    });

    test("passes the database's other errors on", async () => {
      const client = await connect();
      await client.query('SELECT 1 / 0').catch(() => {});
      await expect(guard(adapt(client))).rejects.toThrow(/transaction is aborted|^Failed query/);
    });
  });

  test('refuses a pool, and a client whose guarded transaction has ended', async () => {
    const pool = new pg.Pool({ connectionString: inject('postgresUrl') });
    onTestFinished(() => pool.end());
    await expect(guard({ query: (text) => pool.query(text) })).rejects.toThrow(GuardRefused);
    await pool.query('BEGIN');
    await expect(guard(pool)).rejects.toThrow(GuardRefused);

    const client = await connect();
    await guard(client);
    await client.query('COMMIT');
    await expect(guard(client)).rejects.toThrow(GuardRefused);
  });

  test('a frozen holder loses its session, and cannot commit', async () => {
    const frozen = await connect();
    await guard(frozen, { idleMs: 200 });
    await guard(await connect());
    await expect(frozen.query('COMMIT')).rejects.toThrow();
  });

  test.each([
    ['0', '5s'],
    ['1min', '5s'],
    ['4500ms', '4500ms'],
  ])('an idle timeout of %s is %s until the commit, and lock_timeout is kept', async (own, guarded) => {
    const client = await connect(`SET ${IDLE} = '${own}'; SET lock_timeout = '1h'`);
    await client.query("BEGIN; SET LOCAL lock_timeout = '2min'");
    await guard(client);
    expect([await show(client, IDLE), await show(client, 'lock_timeout')]).toEqual([guarded, '2min']);
    await client.query('COMMIT');
    expect([await show(client, IDLE), await show(client, 'lock_timeout')]).toEqual([own, '1h']);
  });

  test('a stricter lock_timeout bounds the wait', async () => {
    await guard(await connect(), { idleMs: Infinity });
    const hurried = await connect('BEGIN; SET LOCAL lock_timeout = 10');
    await expect(guard(hurried, { waitMs: Infinity })).rejects.toThrow(LockTimeout);
  });
});

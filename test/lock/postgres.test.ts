import middy from '@middy/core';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { GuardRefused, LeaseLost } from '../../shared/lock/index.js';
import { withPostgres } from '../local/servers.js';
import { barrier } from '../support/barrier.js';
import { lambdaContext } from '../support/events.js';
import { aborted, fakeTime, holdKey, isFree, startPool, useMemoryLock } from './setup.js';

const it = useMemoryLock();
let [pool, sql] = [];

const note = (db, text = 'written') => db.query('INSERT INTO notes VALUES ($1)', [text]);
const notes = async () => (await sql('SELECT text FROM notes ORDER BY 1')).map(({ text }) => text);
const isGuarded = async (key) =>
  !(await sql('SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0)) ok', [key]))[0].ok;
const locked = (plugin = {}, options = {}) =>
  middy(plugin).use(it.locks.middleware({ key: it.key, postgres: pool, ...options }));

const CALLS = {
  withLock: (work, context = {}) => it.locks.withLock(it.key, work, { postgres: pool, context }),
  middleware: (work, context = {}) => locked().handler((_event, { db, lease }) => work({ ...lease, db }))({}, context),
};

describe.runIf(withPostgres)('postgres: pool', () => {
  beforeEach(async () => {
    ({ pool, sql } = await startPool('CREATE TABLE notes (text text UNIQUE DEFERRABLE INITIALLY DEFERRED)'));
  });

  async function expectLeft(texts) {
    expect(await notes()).toEqual(texts);
    await expect.poll(() => isGuarded(it.key), { timeout: 3_000 }).toBe(false);
    expect(pool.totalCount - pool.idleCount).toBe(0);
  }

  describe.each(Object.entries(CALLS))('in %s', (_name, call) => {
    test('connects only once it has the lock, guards, and commits before it releases', async () => {
      const holder = await holdKey(it.locks, it.key);
      const answer = call(async ({ db }) => [await note(db).then(notes), await isGuarded(it.key)]);
      expect([await isFree(it.locks, it.key), await notes(), pool.totalCount]).toEqual([false, [], 0]);
      const busyAtRelease = [];
      it.events.push = ({ type }) => type === 'released' && busyAtRelease.push(pool.totalCount - pool.idleCount);
      await holder.end();

      expect(await answer).toEqual([[], true]);
      expect(busyAtRelease).toEqual([0, 0]);
      await expectLeft(['written']);
    });

    test.each([
      ['the work throws', () => expect.fail('failed'), 'failed'],
      ['the work swallows an error', (db) => db.query('SELECT 1 / 0').catch(() => {}), 'Nothing was committed'],
      ['the commit fails', note, 'duplicate key'],
    ])('throws, keeps nothing and releases if %s', async (_why, spoil, message) => {
      await expect(call(({ db }) => note(db).then(() => spoil(db)))).rejects.toThrow(message);
      await expectLeft([]);
      expect(await isFree(it.locks, it.key)).toBe(true);
    });

    test('commits after a lost lease, while the next holder waits at the guard', async () => {
      const inside = barrier();
      const first = call(({ db }) => inside.wait().then(() => note(db)));
      await inside.reached;
      it.lose(it.key);
      const second = call(({ db }) => db.query('SELECT FROM notes'));
      await expect.poll(() => pool.totalCount).toBe(2);
      inside.open();
      await first;
      expect((await second).rowCount).toBe(1);
    });

    test('says so if PostgreSQL ends the session', async () => {
      const answer = call(async ({ db, signal }) => {
        await sql('SELECT pg_terminate_backend($1)', [db.processID]);
        await aborted(signal);
        await note(db);
      });
      await expect(answer).rejects.toThrow(/is lost: its PostgreSQL session ended \(terminating connection/);
      await expectLeft([]);
      expect(await isFree(it.locks, it.key)).toBe(true);
    });

    test('gives a client that is of no use afterwards, and that release() does not hand on', async () => {
      const [db, idle] = await call(({ db }) => db.release() ?? [db, pool.idleCount]);
      expect(idle).toBe(0);
      await expect(note(db)).rejects.toThrow('after its transaction had ended');
    });

    test('commits nothing once the invocation is over, even before a timer has fired', async () => {
      fakeTime();
      const frozen = ({ db }) => note(db).then(() => vi.setSystemTime(Date.now() + 60_000));
      await expect(call(frozen, lambdaContext())).rejects.toThrow(LeaseLost);
      vi.useRealTimers();
      await expectLeft([]);
    });

    test('a nested lock joins the transaction, which guards its key until the end', async () => {
      const inner = `${it.key}_inner`;
      const guarded = await call(async () => {
        await it.locks.withLock(inner, ({ db }) => note(db), { postgres: pool });
        return [await isGuarded(inner), await notes(), pool.totalCount];
      });
      expect(guarded).toEqual([true, [], 1]);
      await expectLeft(['written']);
    });

    test('commits nothing if the work swallows the failure of a nested lock', async () => {
      const half = ({ db }) => note(db).then(() => expect.fail('failed'));
      const answer = call(() => it.locks.withLock('inner', half, { postgres: pool }).catch(() => {}));
      await expect(answer).rejects.toThrow('work under a nested lock failed');
      await expectLeft([]);
    });
  });

  test.each([0, 1])('with two middlewares, postgres on number %i guards both keys', async (index) => {
    const keys = [it.key, `${it.key}_second`];
    const stack = keys.map((key, n) => it.locks.middleware({ key, ...(n === index && { postgres: pool }) }));
    const handler = middy()
      .use(stack)
      .handler((_event, { db }) => note(db).then(() => Promise.all(keys.map(isGuarded))));
    expect(await handler({}, {})).toEqual([true, true]);
    await expectLeft(['written']);
  });

  test.each(['outer', 'inner'])("the %s lease's guard covers the keys of both locks", async (which) => {
    const client = await pool.connect();
    await client.query('BEGIN');
    const keys = [it.key, `${it.key}_second`];
    await it.locks.withLock(keys[0], (outer) =>
      it.locks.withLock(keys[1], (inner) => ({ outer, inner })[which].guard(client)),
    );
    const guarded = await Promise.all(keys.map(isGuarded));
    client.release(true);
    expect(guarded).toEqual([true, true]);
  });

  test('a transaction outlives its idle timeout for as long as its lease does, and no longer', async () => {
    const client = (await pool.connect()).on('error', () => {});
    await client.query('BEGIN');
    await it.locks
      .withLock(it.key, async (lease) => {
        await lease.guard(client, { idleMs: 900 });
        const rival = sql(
          `SET LOCAL lock_timeout = 1200; SELECT pg_advisory_xact_lock(hashtextextended('${it.key}', 0))`,
        );
        const answer = await rival.then(() => 'inside', String);
        it.lose(it.key);
        await expect.poll(() => isGuarded(it.key), { timeout: 10_000 }).toBe(false);
        expect(answer).toMatch('lock timeout');
      })
      .finally(() => client.release(true));
  });

  test('refuses a database whose default isolation the guard cannot protect, and releases', async () => {
    pool.on('connect', (client) => client.query("SET default_transaction_isolation = 'repeatable read'"));
    await expect(CALLS.withLock(expect.unreachable)).rejects.toThrow(GuardRefused);
    await expectLeft([]);
    expect(await isFree(it.locks, it.key)).toBe(true);
  });

  test.each([
    ['error', {}, {}, 'aborted'],
    ['response', { timeoutEarlyResponse: () => 'late' }, { timeoutEarlyInMillis: 29_500 }, 'out of time'],
  ])("middy's early timeout %s rolls back, and the handler can write no more", async (_kind, plugin, own, message) => {
    const context = lambdaContext(30_000);
    const handler = locked({ timeoutEarlyInMillis: 29_500, ...plugin }, own);
    handler.handler((_event, { db }) => note(db).then(barrier().wait));
    await expect(handler({}, context)).rejects.toThrow(message);
    await expect(note(context.db)).rejects.toThrow(LeaseLost);
    await expectLeft([]);
  });

  // After an early answer middy runs no hook that could wait, so the rollback ends behind the answer.
  const released = () => expect.poll(() => it.events.map(({ type }) => type)).toContain('released');

  test('an early answer that would skip the commit is an error', async () => {
    const handler = locked()
      .after(() => 'approved')
      .handler((_event, { db }) => note(db));
    await expect(handler({}, {})).rejects.toThrow('added after any middleware that answers early');
    await released();
    await expectLeft([]);
  });

  test('an error that a later middleware turns into an answer rolls back', async () => {
    const handler = locked()
      .onError(() => 'sorry')
      .handler((_event, { db }) => note(db).then(() => expect.fail('failed')));
    expect(await handler({}, {})).toBe('sorry');
    await released();
    await expectLeft([]);
  });

  test('sqsBatch commits each record alone, and rolls back one that outlasts the invocation', async () => {
    const Records = ['fine', 'bad', 'slow'].map((body) => ({ messageId: body, body }));
    const handler = it.locks.sqsBatch({ key: () => it.key, postgres: pool }, async ({ body }, { db }) => {
      await note(db, body);
      if (body !== 'fine') await (body === 'bad' ? expect.fail('failed') : barrier().wait());
    });
    const { batchItemFailures } = await handler({ Records }, lambdaContext(1_800));
    expect(batchItemFailures).toEqual([{ itemIdentifier: 'bad' }, { itemIdentifier: 'slow' }]);
    await expectLeft(['fine']);
  });

  test('combine refuses to serve others from a transaction that may yet roll back', async () => {
    const options = { key: 'inner', name: 'n', secret: 's', task: 1, work: async () => [1] };
    await expect(CALLS.withLock(() => it.locks.combine(options))).rejects.toThrow('outside a lock that has postgres');
  });
});

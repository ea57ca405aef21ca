// What work, a pool or a connection can do to the transaction of `postgres: pool`.
import { execFileSync } from 'node:child_process';
import middy from '@middy/core';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { CommitUnknown, LeaseLost, LockTimeout } from '../../shared/lock/index.js';
import { withPostgres } from '../local/servers.js';
import { barrier } from '../support/barrier.js';
import { lambdaContext } from '../support/events.js';
import { fakeTime, holdKey, isFree, startPool, useMemoryLock } from './setup.js';

const it = useMemoryLock();
let [pool, sql] = [];

const note = (db, text = 'written') => db.query('INSERT INTO notes VALUES ($1)', [text]);
const notes = async () => (await sql('SELECT text FROM notes ORDER BY 1')).map(({ text }) => text);
const run = (work, options = {}, key = it.key) => it.locks.withLock(key, work, { postgres: pool, ...options });
const combine = (work, options) =>
  it.locks.combine({ key: it.key, name: 'n', secret: 's', task: 1, postgres: pool, work, ...options });

/** Lets the statement reach PostgreSQL, and calls `instead` with the socket in place of passing its reply on. */
function loseReply(statement, instead) {
  pool.once('connect', (client) => {
    const { stream } = client.connection;
    const query = client.query.bind(client);
    client.query = (text, ...rest) => {
      if (text === statement) stream.removeAllListeners('data').once('data', () => instead(stream));
      return query(text, ...rest);
    };
  });
}

describe.runIf(withPostgres)('the transaction', () => {
  beforeEach(async () => {
    ({ pool, sql } = await startPool('CREATE TABLE notes (text text)', { max: 3 }));
  });

  async function expectLeft(texts) {
    expect([await notes(), await isFree(it.locks, it.key)]).toEqual([texts, true]);
    expect(pool.totalCount - pool.idleCount).toBe(0);
  }

  test('is its own for each invocation, although they share a context', async () => {
    const [inside, context] = [barrier(3), lambdaContext()];
    const handler = middy()
      .use(it.locks.middleware({ key: (id) => it.key + id, postgres: pool }))
      .handler(async (id, own) => {
        await inside.wait();
        await note(own.db, id);
        return id === 'c' ? expect.fail('failed') : own.lease.keys;
      });
    const answers = Promise.all(['a', 'b', 'c'].map((id) => handler(id, context).catch(({ message }) => message)));
    await inside.reached.then(inside.open);
    expect(await answers).toEqual([[`${it.key}a`], [`${it.key}b`], 'failed']);
    await expectLeft(['a', 'b']);
  });

  test.each([
    'COMMIT',
    'rollback;',
    '/* done */ END',
    '-- undo\nABORT',
    'COMMIT AND CHAIN',
    "BEGIN; SELECT '--', E'\\''; COMMIT; BEGIN",
    { text: 'ROLLBACK WORK' },
  ])('refuses %j, and commits nothing even if the work goes on', async (statement) => {
    const answer = run(async ({ db }) => {
      await note(db);
      await db.query(statement).catch(() => {});
      await note(db);
    });
    await expect(answer).rejects.toThrow('Nothing was committed, because the work sent');
    await expectLeft([]);
  });

  test('allows savepoints, and those words where they end nothing', async () => {
    await run(async ({ db }) => {
      await db.query("SAVEPOINT a; INSERT INTO notes VALUES ('undone'); ROLLBACK TO a; ROLLBACK WORK TO SAVEPOINT a");
      await db.query(`SELECT '; COMMIT', 1 AS "; END", CASE WHEN true THEN 1 END -- ; ABORT`);
      await db.query('DO $x$ BEGIN PERFORM 1; END $x$; CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END');
      await note(db);
    });
    await expectLeft(['written']);
  });

  test('runs nothing after an ending that it could not see coming', async () => {
    const unseen = (db) => Object.getPrototypeOf(db).query('COMMIT');
    const answer = run(({ db }) => Promise.allSettled([note(db), unseen(db), note(db, 'unguarded')]));
    await expect(answer).rejects.toThrow(CommitUnknown);
    await expectLeft(['written']);
  });

  describe.each([
    ['is cut', (stream) => stream.destroy()],
    ['never comes', () => vi.advanceTimersByTime(1_960)],
  ])("says that it may have committed if COMMIT's reply %s", (_how, instead) => {
    const work = ({ db }) => note(db);
    test.each(
      Object.entries({
        withLock: (context) => run(work, { context }),
        middleware: (context) =>
          middy((_event, own) => work(own)).use(it.locks.middleware({ key: it.key, postgres: pool }))({}, context),
        combine: (context) => combine((tasks, lease) => work(lease).then(() => tasks), { context }),
        async sqsBatch() {
          const handler = it.locks.sqsBatch({ key: () => it.key, postgres: pool }, (_record, lease) => work(lease));
          await handler({ Records: [{ messageId: 'm' }] }, lambdaContext(2_300));
          throw it.events.find(({ type }) => type === 'record_failed').error;
        },
      }),
    )('in %s', async (_name, call) => {
      fakeTime();
      loseReply('COMMIT', instead);
      await expect(call(lambdaContext(2_000))).rejects.toThrow(CommitUnknown);
      await expectLeft(['written']);
      expect(it.events.filter(({ type }) => type === 'lost')).toEqual([]);
    });
  });

  test.each([
    ['BEGIN', 30_000, note, 'did not answer'],
    ['COMMIT', 10_000, () => {}, 'may have committed'],
    ['ROLLBACK', 10_000, () => expect.fail('failed'), 'failed'],
  ])('without a deadline, gives up on %s after %i ms', async (statement, ms, work, message) => {
    fakeTime();
    loseReply(statement, () => vi.advanceTimersByTimeAsync(ms));
    await expect(run(({ db }) => work(db))).rejects.toThrow(message);
    await expectLeft([]);
  });

  test('tells every caller of a combined round that it may have committed', async () => {
    loseReply('COMMIT', (stream) => stream.destroy());
    const holder = await holdKey(it.locks, it.key);
    const endings = Promise.all([1, 2].map(() => combine(async (tasks) => tasks).catch(({ name }) => name)));
    await holder.end();
    expect(await endings).toEqual(['CommitUnknown', 'CommitUnknown']);
  });

  test('commits nothing of a round with the wrong number of outcomes', async () => {
    await expect(combine((_tasks, { db }) => note(db).then(() => []))).rejects.toThrow('one for each task');
    await expectLeft([]);
  });

  test.each([
    ['waitMs', () => ({ waitMs: 20 })],
    ['the deadline', () => ({ waitMs: Infinity, context: lambdaContext(200) })],
  ])('waits for a full pool no longer than %s, and gives back a late connection', async (_bound, options) => {
    const taken = await Promise.all([1, 2, 3].map(() => pool.connect()));
    const error = await run(expect.unreachable, options()).catch((thrown) => thrown);
    for (const client of taken) client.release();
    expect(error).toMatchObject({ statusCode: 503, message: expect.stringContaining('pool gave no connection') });
    await expectLeft([]);
  });

  test('opens a new connection even with a waitMs of 0', async () => {
    await run(({ db }) => note(db), { waitMs: 0 });
    await expectLeft(['written']);
  });

  test('commits nothing while a nested lock is open, and tells that one too', async () => {
    const inside = barrier();
    let inner: Promise<unknown>;
    const outer = run(() => {
      inner = run(({ db }) => note(db).then(inside.wait), {}, `${it.key}_inner`);
      return inside.reached;
    });
    await expect(outer).rejects.toThrow('a nested lock was still open');
    inside.open();
    await expect(inner).rejects.toThrow('after its transaction had ended');
    await expectLeft([]);
  });

  test('nested locks in opposite orders give one caller a LockTimeout that advises a list', async () => {
    const between = barrier(2);
    const take = (name) => run(({ db }) => note(db, name), {}, it.key + name);
    const both = ([first, second]) =>
      run(
        () =>
          take(first)
            .then(between.wait)
            .then(() => take(second)),
        {},
        it.key + first + second,
      );
    const answers = Promise.allSettled(['ab', 'ba'].map(both));
    await between.reached.then(between.open);
    const errors = (await answers).flatMap(({ reason }) => reason ?? []);
    expect(errors).toEqual([expect.any(LockTimeout)]);
    expect(errors[0].message).toMatch('list of keys');
    await expectLeft(['a', 'b']);
  });

  test.each([
    ['a query', note],
    ['the commit', () => {}],
  ])('a holder that froze past its idle timeout gets LeaseLost from %s', async (_what, next) => {
    const answer = run(async ({ db }) => {
      await note(db);
      await db.query('SET LOCAL idle_in_transaction_session_timeout = 50');
      // Blocks this process, as a freeze would, so that it sends its next statement before it reads the notice.
      execFileSync(process.execPath, ['-e', 'setTimeout(() => {}, 500)']);
      await next(db);
    });
    await expect(answer).rejects.toThrow(LeaseLost);
    await expectLeft([]);
  });
});

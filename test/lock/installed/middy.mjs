// Run once beside each major version of middy.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createLock, LockReentered, lockKey } from '@checklock/lock';
import { createMemoryLock } from '@checklock/lock/testing';
import pg from 'pg';

const { default: middy } = await import(`middy${process.env.MIDDY}`);
const { default: httpErrorHandler } = await import(`http-error-handler${process.env.MIDDY}`);

const locks = createMemoryLock();
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, allowExitOnIdle: true });
const context = (ms = 30_000) => ({ getRemainingTimeInMillis: () => ms });
const locked = (options, plugin = {}) => middy(plugin).use(locks.middleware(options));
const isFree = (key, waitMs = 0) => locks.withLock(key, () => true, { waitMs }).catch(() => false);
const fail = () => Promise.reject(new Error('failed'));

test("the handler holds the key, and the handler's caller does not", async () => {
  let inside;
  const entered = new Promise((resolve) => (inside = resolve));
  const answer = locked({ key: 'own' }).handler(async () => {
    await assert.rejects(locks.withLock('own', assert.fail), LockReentered);
    await new Promise((leave) => inside(leave));
  })({}, context());
  const leave = await Promise.race([entered, answer]);
  await assert.rejects(locks.withLock('own', assert.fail, { waitMs: 0 }), { name: 'LockTimeout' });
  leave();
  await answer;
  assert.equal(await isFree('own'), true);
});

test('two middlewares give one lease', async () => {
  const handler = locked({ key: 'b' }).use(locks.middleware({ key: 'a' }));
  assert.deepEqual(await handler.handler((_event, { lease }) => lease.keys)({}, context()), ['a', 'b']);
});

test('a return commits, and a throw or an early answer does not', async () => {
  const table = `notes_${process.env.MIDDY}`;
  await pool.query(`CREATE TABLE ${table} (id int)`);
  const writing = () =>
    locked({ key: table, postgres: pool }).handler(({ last }, { db }) =>
      db.query(`INSERT INTO ${table} VALUES (1)`).then(last),
    );
  await assert.rejects(writing()({ last: fail }, context()), /failed/);
  await assert.rejects(writing().after(() => 'early')({}, context()), /answers early/);
  await writing()({}, context());
  assert.equal((await pool.query(`SELECT FROM ${table}`)).rowCount, 1);
});

for (const hook of ['before', 'after', 'onError']) {
  test(`an early answer from a later ${hook} hook releases`, async () => {
    const handler = locked({ key: hook, leaseMs: 20_000 })[hook](() => 'early');
    assert.equal(await handler.handler(hook === 'onError' ? fail : () => 'late')({}, context()), 'early');
    assert.equal(await isFree(hook, 1_000), true);
  });
}

test('an early timeout aborts the signal and leaves the lock to expire', async () => {
  const given = context();
  const handler = locked({ key: 'slow' }, { timeoutEarlyInMillis: 29_950 }).handler(() => new Promise(() => {}));
  await assert.rejects(handler({}, given), { name: 'TimeoutError' });
  assert.deepEqual([given.lease.signal.aborted, await isFree('slow')], [true, false]);
});

test('a busy key and a Redis that is down are 503s', async () => {
  const down = createLock({ redis: { createScript: () => ({ exec: fail }) } });
  const key = ({ pathParameters }) => lockKey('Check_Lock', pathParameters?.groupId);
  void locks.withLock('Check_Lock_g', () => new Promise(() => {}));
  for (const lock of [locks, down]) {
    const handler = middy()
      .use(httpErrorHandler({ logger: false }))
      .use(lock.middleware({ key, waitMs: 0 }));
    const { statusCode, headers } = await handler({ pathParameters: { groupId: 'g' } }, context());
    assert.deepEqual([statusCode, headers['Retry-After']], [503, '1']);
  }
});

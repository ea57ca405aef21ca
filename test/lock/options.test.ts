import middy from '@middy/core';
import pg from 'pg';
import { expect, test, vi } from 'vitest';
import { createLock, lockKey } from '../../shared/lock/index.js';
import { createMemoryLock } from '../../shared/lock/testing.js';

const locks = createMemoryLock();
const work = vi.fn();
const refusal = (message) => ({ name: 'TypeError', message: expect.stringMatching(message) });

test.each([
  { leaseMs: 0 },
  { leaseMs: 1500.5 },
  { leaseMs: Infinity },
  { waitMs: -1 },
  { waitMs: NaN },
  { required: 'false' },
  { renew: 0 },
  { postgres: new pg.Client() },
  { postgres: 'postgres://127.0.0.1' },
  { postgres: undefined },
  { ttl: 60_000 },
])('bad option %# is refused by its name in every call', async (bad) => {
  const why = `^${Object.keys(bad)} (must be|is not an option)`;
  await expect(locks.withLock('k', work, bad)).rejects.toMatchObject(refusal(why));
  const combined = locks.combine({ key: 'k', name: 'n', secret: 's', task: 1, work, ...bad });
  await expect(combined).rejects.toMatchObject(refusal(why));
  expect(() => locks.middleware({ key: 'k', ...bad })).toThrow(new RegExp(why));
  expect(() => locks.sqsBatch({ key: () => 'k', ...bad }, work)).toThrow(new RegExp(why));
  expect(work).not.toHaveBeenCalled();
});

test.each([
  { name: undefined },
  { secret: undefined },
  { secret: '' },
  { task: 1n },
  { maxTasks: 0 },
  { key: ['a', 'b'] },
])('combine refuses %o', async (bad) => {
  const combined = locks.combine({ key: 'k', name: 'n', secret: 's', task: 1, work, ...bad });
  await expect(combined).rejects.toMatchObject(refusal(`^${Object.keys(bad)} must be`));
});

test.each([undefined, { token: 't' }, { url: 'http://127.0.0.1' }, { redis: {} }])('%o makes no lock', (options) => {
  expect(() => createLock(options)).toThrow('must be {url, token}');
});

test('createLock and guard refuse an option that they would ignore', async () => {
  expect(() => createLock({ url: 'http://127.0.0.1', token: 't', leaseMs: 1 })).toThrow('leaseMs is not an option');
  const guarded = locks.withLock('k', (lease) => lease.guard({ query: work }, { timeout: 1 }));
  await expect(guarded).rejects.toThrow('timeout is not an option');
});

test.each([{ waitMs: 0.5 }, { waitMs: Infinity }, { leaseMs: '3000', waitMs: '10' }, { leaseMs: 2 ** 32 }])(
  '%o is taken',
  async (times) => {
    expect(await locks.withLock(7, ({ keys, signal }) => [keys, signal.aborted], times)).toEqual([['7'], false]);
  },
);

test('lockKey joins texts and numbers', () => {
  expect(lockKey('Check_Lock', '小組', 0, 2n ** 63n)).toBe('Check_Lock_小組_0_9223372036854775808');
});

test.each([[undefined], [null], [''], [NaN], [{}]])('lockKey refuses the part %o', (part) => {
  expect(() => lockKey('Check_Lock', part)).toThrow('Part 2 of lockKey must be');
});

test.each([[''], [[]], [['a', undefined]], ['a:null'], [`a_${{}}`]])('%o is no key', async (key) => {
  await expect(locks.withLock(key, work)).rejects.toMatchObject(refusal('^key must be'));
});

test("a key that reads ids from the wrong place in API Gateway's event is refused", async () => {
  const handler = middy().use(locks.middleware({ key: (event) => `Check_Lock_${event.groupId}_${event.batchId}` }));
  const answer = handler({ pathParameters: { groupId: 'g', batchId: 'b' } }, {});
  await expect(answer).rejects.toThrow('Check_Lock_undefined_undefined seems to lack a part');
});

test('a part that is really called "null" stays text', async () => {
  expect(await locks.withLock(lockKey('seller', 'null'), ({ keys }) => keys)).toEqual(['seller_null']);
  await expect(locks.withLock('seller_null', work)).rejects.toThrow('seems to lack a part');
  await expect(locks.withLock(`${lockKey('null')}_${undefined}`, work)).rejects.toThrow('seems to lack a part');
  const lost = ({ signal }) => locks.lose(lockKey('NaN', 'null')) ?? signal.aborted;
  expect(await locks.withLock(lockKey('NaN', 'null'), lost)).toBe(true);
  expect(await locks.withLock('annulled', ({ keys }) => keys)).toEqual(['annulled']);
});

test('a listener that throws keeps no lock', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const noisy = createMemoryLock({ onEvent: () => expect.fail('no metrics') });
  for (const _again of [1, 2]) expect(await noisy.withLock('k', () => 'done', { waitMs: 0 })).toBe('done');
  expect(warn).toHaveBeenCalledWith('onEvent failed.', expect.any(Error));
  warn.mockRestore();
});

import middy from '@middy/core';
import { describe, expect, test, vi } from 'vitest';
import { LeaseLost, LockReentered, LockTimeout } from '../../shared/lock/index.js';
import { barrier } from '../support/barrier.js';
import { lambdaContext } from '../support/events.js';
import { aborted, fakeTime, holdKey, isFree } from './setup.js';

export function locking(it) {
  const keys = () => ['a', 'b'].map((name) => `${it.key}_${name}`);

  describe('withLock', () => {
    test('keeps a second caller out until the first has returned, and tells of each step', async () => {
      const holder = await holdKey(it.locks, it.key);
      const waiter = it.locks.withLock(it.key, ({ waitedMs }) => waitedMs);
      const error = await it.locks.withLock(it.key, expect.unreachable, { waitMs: 30 }).catch((thrown) => thrown);
      await holder.end();

      expect(error).toBeInstanceOf(LockTimeout);
      expect(error).toMatchObject({ statusCode: 503, expose: true, headers: { 'Retry-After': '1' } });
      expect(await waiter).toBeGreaterThanOrEqual(30);
      const types = it.events.map(({ type }) => type);
      expect(types.toSorted()).toEqual(['acquired', 'acquired', 'missed', 'released', 'released']);
    });

    test('releases after a throw', async () => {
      await expect(it.locks.withLock(it.key, () => expect.fail('failed'))).rejects.toThrow('failed');
      expect(await isFree(it.locks, it.key)).toBe(true);
    });

    test('renews every key by default, so that a waiter stays out for longer than a lease', async () => {
      const holder = await holdKey(it.locks, keys(), { leaseMs: 900 });
      const waiters = keys().map((key) => it.locks.withLock(key, () => 'inside', { waitMs: 1_200 }));
      expect(await Promise.allSettled(waiters)).toMatchObject(Array(2).fill({ reason: { name: 'LockTimeout' } }));
      expect(holder.lease.signal.aborted).toBe(false);
      await holder.end();
    });

    test('without renewal lets a second caller in, whose lock the first then leaves alone', async () => {
      const first = await holdKey(it.locks, it.key, { leaseMs: 50, renew: false });
      const second = await holdKey(it.locks, it.key);
      await aborted(first.lease.signal);
      await first.end();
      expect(await isFree(it.locks, it.key)).toBe(false);
      await second.end();
    });

    test("bounds the wait and the lease by Lambda's context", async () => {
      fakeTime();
      const holder = await holdKey(it.locks, it.key, { context: lambdaContext(5_000), leaseMs: 600_000 });
      const late = it.locks.withLock(it.key, expect.unreachable, { context: lambdaContext(1) });
      await expect(late).rejects.toThrow('still held after 0 ms');
      vi.setSystemTime(Date.now() + 5_000);
      expect(holder.lease.signal.aborted).toBe(true);
      await holder.end();
    });
  });

  describe('several keys', () => {
    test('are taken together or not at all, and all are released', async () => {
      const [a, b] = keys();
      const holder = await holdKey(it.locks, b);
      expect(await isFree(it.locks, [a, b])).toBe(false);
      const both = it.locks.withLock([b, a, b], (lease) => lease.keys);
      expect(await isFree(it.locks, a)).toBe(true);
      await holder.end();

      expect(await both).toEqual([a, b]);
      expect([await isFree(it.locks, a), await isFree(it.locks, b)]).toEqual([true, true]);
    });

    test('in opposite orders neither deadlock nor overlap', async () => {
      let count = 0;
      const add = async () => {
        const read = count;
        await new Promise(setImmediate);
        count = read + 1;
      };
      await Promise.all([0, 1, 0, 1].map((turn) => it.locks.withLock(turn ? keys() : keys().reverse(), add)));
      expect(count).toBe(4);
    });

    test.each([0, 1])('lose their lease with key %i', async (index) => {
      const holder = await holdKey(it.locks, keys(), { leaseMs: 900 });
      await it.lose(keys()[index]);
      expect((await aborted(holder.lease.signal)).message).toMatch('the lock is gone');
      await holder.end();
      expect(it.events.filter(({ type }) => type === 'lost')).toMatchObject([{ error: expect.any(LeaseLost) }]);
      expect(await isFree(it.locks, keys())).toBe(true);
    });
  });

  const short = { leaseMs: 900 };
  const locked = (key) => middy().use(it.locks.middleware({ key, ...short }));
  const NESTINGS = {
    'withLock in withLock': (a, b, work) => it.locks.withLock(a, () => it.locks.withLock(b, work), short),
    'withLock in a handler': (a, b, work) => locked(a).handler(() => it.locks.withLock(b, work))({}, {}),
    'two middlewares': (a, b, work) =>
      locked(a)
        .use(it.locks.middleware({ key: b }))
        .handler((_event, { lease }) => work(lease))({}, {}),
  };

  describe.each(Object.entries(NESTINGS))('%s', (_name, nest) => {
    test('has one lease for both keys, which is lost with the first', async () => {
      const [a, b] = keys();
      const seen = await nest(a, b, async (lease) => {
        await it.lose(a);
        return [lease.keys, (await aborted(lease.signal)).message];
      });
      expect(seen).toEqual([[a, b], expect.stringContaining(`The lease on ${a} is lost`)]);
      expect(await isFree(it.locks, keys())).toBe(true);
    });

    test('fails at once for a key that is held already, and releases it', async () => {
      const error = await nest(it.key, [`${it.key}_more`, it.key], expect.unreachable).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(LockReentered);
      expect(error.message).toMatch(`${it.key} is already held`);
      expect(await isFree(it.locks, it.key)).toBe(true);
    });
  });

  describe('nesting', () => {
    test("bounds the inner wait by the outer lock's deadline", async () => {
      const [a, b] = keys();
      const holder = await holdKey(it.locks, b);
      const nested = () => it.locks.withLock(b, expect.unreachable, { waitMs: 2_000 });
      const error = await it.locks.withLock(a, nested, { context: lambdaContext(1_000) }).catch((thrown) => thrown);
      await holder.end();
      expect(Number(/still held after (\d+) ms/.exec(error.message)[1])).toBeLessThanOrEqual(500);
    });

    test('does not start work whose outer key was lost while it waited', async () => {
      const [a, b] = keys();
      const holder = await holdKey(it.locks, b);
      const nested = async ({ signal }) => {
        const inner = it.locks.withLock(b, expect.unreachable);
        await it.lose(a);
        await aborted(signal);
        return Promise.all([inner, holder.end()]);
      };
      await expect(it.locks.withLock(a, nested, short)).rejects.toThrow(LeaseLost);
    });

    test("does not take a handler's caller, or what outlives the work, for its holder", async () => {
      const inside = barrier();
      const answer = locked(it.key).handler(inside.wait)({}, {});
      await inside.reached;
      expect(await isFree(it.locks, it.key)).toBe(false);
      inside.open();
      await answer;

      const afterwards = barrier();
      const [later] = await it.locks.withLock(it.key, () => [afterwards.wait().then(() => isFree(it.locks, it.key))]);
      afterwards.open();
      expect(await later).toBe(true);
    });
  });
}

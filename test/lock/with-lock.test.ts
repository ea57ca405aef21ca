import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Redis } from '@upstash/redis';
import { describe, expect, test, vi } from 'vitest';
import { createLock, LeaseLost, LockTimeout, RedisUnavailable } from '../../shared/lock/index.js';
import { LockStore } from '../../shared/lock/lock-store.js';
import { aborted, fakeTime, never, useLock } from './setup.js';

const it = useLock();
const done = async () => 'done';

describe('the lease', () => {
  test('is not renewed unless asked, and finished work returns its value without freeing a successor', async () => {
    fakeTime();
    const value = await it.locks.withLock(it.key, async ({ signal }) => {
      const heard = vi.fn();
      signal.addEventListener('abort', heard);
      vi.advanceTimersByTime(2_999);
      expect(heard).not.toHaveBeenCalled();
      vi.advanceTimersByTime(1);
      expect(heard).toHaveBeenCalledOnce();
      await it.redis.set(it.key, 'successor');
      return signal.reason;
    });
    expect(value).toBeInstanceOf(LeaseLost);
    expect(it.tap.calls).toEqual(['acquire', 'release']);
    expect(await it.redis.get(it.key)).toBe('successor');
  });

  test.each([
    ['aborted', (signal) => expect(signal.aborted).toBe(true)],
    ['reason', (signal) => expect(signal.reason).toBeInstanceOf(LeaseLost)],
    ['throwIfAborted', (signal) => expect(() => signal.throwIfAborted()).toThrow(LeaseLost)],
  ])('shows as lost through %s after a freeze, before any timer fires', async (_name, check) => {
    fakeTime();
    await it.locks.withLock(it.key, async ({ signal }) => {
      expect(signal.aborted).toBe(false);
      vi.setSystemTime(Date.now() + 3_000);
      check(signal);
    });
  });

  test('counts from before the request, and from its first sending if the reply is lost', async () => {
    fakeTime();
    it.tap.once('acquire', async (forward) => {
      await forward();
      await it.redis.pexpire(it.key, 1_000);
      vi.setSystemTime(Date.now() + 50_000);
      return 'cut';
    });
    const work = async ({ signal }) => {
      expect(await it.redis.pttl(it.key)).toBeGreaterThan(1_000);
      expect(signal.aborted).toBe(false);
      vi.setSystemTime(Date.now() + 10_000);
      expect(signal.aborted).toBe(true);
    };
    await it.locks.withLock(it.key, work, { leaseMs: 60_000 });
  });

  test('outlives its first term by renewal, through a renewal that fails', async () => {
    for (const _sending of [1, 2]) it.tap.once('renew', () => 'cut');
    const work = async ({ signal }) => {
      await expect.poll(() => it.tap.calls.filter((kind) => kind === 'renew').length).toBeGreaterThan(5);
      return [signal.aborted, await it.redis.exists(it.key)];
    };
    expect(await it.locks.withLock(it.key, work, { leaseMs: 1_500, renew: true })).toEqual([false, 1]);
  });

  test('is lost when a renewal finds another holder, whose key it leaves alone', async () => {
    fakeTime();
    const work = async ({ signal }) => {
      await it.redis.set(it.key, 'successor');
      vi.advanceTimersByTime(1_000);
      return aborted(signal);
    };
    expect((await it.locks.withLock(it.key, work, { renew: true })).message).toMatch('another holder');
    expect(await it.redis.pttl(it.key)).toBe(-1);
  });

  test('runs out on time while a renewal hangs', async () => {
    it.tap.handle = (kind, forward) => (kind === 'renew' ? never() : forward());
    const reason = await it.locks.withLock(it.key, ({ signal }) => aborted(signal), { leaseMs: 300, renew: true });
    expect(reason.message).toMatch('ran out');
  });

  test('keeps no process alive', async () => {
    const program = `import { createLock } from './shared/lock/index.ts';
      createLock(${JSON.stringify(it.front)}).withLock('${it.key}', () => new Promise(() => console.log('held')),
        { leaseMs: 600000, renew: true });`;
    const args = ['--import', 'tsx', '--input-type=module', '-e', program];
    expect((await promisify(execFile)(process.execPath, args, { timeout: 60_000 })).stdout).toBe('held\n');
  });
});

describe('without Redis', () => {
  test('the work does not run, and a lock that was granted unheard is freed', async () => {
    it.tap.handle = (kind, forward) => forward().then((reply) => (kind === 'acquire' ? 'cut' : reply));
    const work = vi.fn();
    await expect(it.locks.withLock(it.key, work, { leaseMs: 600_000 })).rejects.toThrow(RedisUnavailable);
    expect(work).not.toHaveBeenCalled();
    await expect.poll(() => it.redis.exists(it.key)).toBe(0);
  });

  test('required: false runs the work, but does not pass a holder', async () => {
    const run = () =>
      it.locks.withLock(it.key, async (lease) => [lease.acquired, lease.signal.aborted], {
        required: false,
        waitMs: 0,
      });
    expect(await run()).toEqual([true, false]);
    await it.redis.set(it.key, 'other');
    await expect(run()).rejects.toThrow(LockTimeout);
    it.tap.handle = () => 'cut';
    expect(await run()).toEqual([false, false]);
  });

  test('a failed release leaves the value', async () => {
    it.tap.handle = (kind, forward) => (kind === 'release' ? 'cut' : forward());
    expect(await it.locks.withLock(it.key, done)).toBe('done');
  });
});

describe("a caller's own client", () => {
  const borrow = (url, options = {}) => createLock({ redis: new Redis({ url, token: it.front.token, ...options }) });

  test('locks and combines with its defaults, and combine needs only a key, a task and work', async () => {
    const locks = borrow(it.front.url);
    const work = vi.fn(async (tasks) => tasks.map((task) => `${task}`));
    const crowd = async () => {
      await expect(locks.withLock(it.key, done, { waitMs: 0 })).rejects.toThrow(LockTimeout);
      const endings = [locks, it.locks, locks].map((lock, task) => lock.combine({ key: it.key, task, work }));
      await expect.poll(async () => it.redis.zcard((await it.redis.keys('checklock:queue:*'))[0] ?? '')).toBe(3);
      return endings;
    };
    const endings = await Promise.all(await locks.withLock(it.key, crowd, { leaseMs: 60_000 }));
    expect(endings.map(({ outcome }) => outcome)).toEqual(['0', '1', '2']);
    // One round serves all. A waiter that had already seen the lock free may then repeat its own task.
    expect(work.mock.calls[0][0].toSorted()).toEqual([0, 1, 2]);
  });

  test.each([
    ['no timeout', {}],
    ['an aborted signal', { signal: AbortSignal.abort(), enableAutoPipelining: false }],
    ['an aborted signal and pipelining', { signal: AbortSignal.abort() }],
  ])('with %s reports silence as an outage, not as a holder', async (_name, options) => {
    it.tap.handle = never;
    await expect(borrow(it.tap.url, options).withLock(it.key, done)).rejects.toThrow(RedisUnavailable);
  });
});

describe('options', () => {
  test.each([[[undefined]], ['ok'], [undefined]])('work that gives %o is run once, and refused', async (result) => {
    let runs = 0;
    const work = async () => ++runs && result;

    await expect(it.locks.combine({ key: it.key, task: 1, work })).rejects.toThrow('must be a list of outcomes');
    expect(runs).toBe(1);
  });

  test.each([{ leaseMs: 0 }, { leaseMs: 1500.5 }, { leaseMs: Infinity }, { waitMs: -1 }, { waitMs: NaN }, { key: '' }])(
    '%o is refused before anything is sent',
    async (bad) => {
      const options = { key: it.key, task: 1, work: done, ...bad };
      const refusal = { name: 'TypeError', message: expect.stringMatching(`^${Object.keys(bad)} must be`) };
      await expect(it.locks.withLock(options.key, done, options)).rejects.toMatchObject(refusal);
      await expect(it.locks.combine(options)).rejects.toMatchObject(refusal);
      expect(() => it.locks.middleware(options)).toThrow(TypeError);
      expect(it.tap.calls).toEqual([]);
    },
  );

  test.each([undefined, { token: 't' }, { url: 'http://127.0.0.1' }, { redis: {} }])('%o makes no lock', (options) => {
    expect(() => createLock(options)).toThrow('must be {url, token}');
  });

  test.each([{ waitMs: 0.5 }, { waitMs: Infinity }, { leaseMs: '3000', waitMs: '10' }, { leaseMs: 2 ** 32 }])(
    '%o is taken',
    async (times) => {
      expect(await it.locks.withLock(7, async ({ signal }) => signal.aborted, times)).toBe(false);
    },
  );
});

describe('on the embedded Redis', () => {
  const local = useLock({ embedded: true });

  test('only the holder renews, and nobody renews a free lock', async () => {
    const store = new LockStore(local.front);
    expect(await store.renew('k', 'mine', 60_000)).toBe(false);
    for (const _sending of [1, 2]) expect(await store.acquire('k', 'mine', 30_000)).toEqual([]);
    expect([await store.renew('k', 'mine', 60_000), await store.renew('k', 'theirs', 1)]).toEqual([true, false]);
    expect(await local.redis.pttl('k')).toBeGreaterThan(30_000);
  });
});

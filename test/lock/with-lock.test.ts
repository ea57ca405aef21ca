import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Redis } from '@upstash/redis';
import { describe, expect, test, vi } from 'vitest';
import { createLock, LeaseLost, LockTimeout, RedisUnavailable } from '../../shared/lock/index.js';
import { LockStore } from '../../shared/lock/lock-store.js';
import { barrier } from '../support/barrier.js';
import { aborted, fakeTime, holdKey, never, useLock } from './setup.js';

const it = useLock();
const done = async () => 'done';

describe('the lease', () => {
  test('runs out without renewal, and finished work returns its value without freeing a successor', async () => {
    fakeTime();
    const value = await it.locks.withLock(
      it.key,
      async ({ signal }) => {
        const heard = vi.fn();
        signal.addEventListener('abort', heard);
        vi.advanceTimersByTime(2_999);
        expect(heard).not.toHaveBeenCalled();
        vi.advanceTimersByTime(1);
        expect(heard).toHaveBeenCalledOnce();
        await it.redis.set(it.key, 'successor');
        return signal.reason;
      },
      { renew: false },
    );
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
    expect(await it.locks.withLock(it.key, work, { leaseMs: 1_500 })).toEqual([false, 1]);
  });

  test('is lost when a renewal finds another holder, whose key it leaves alone', async () => {
    fakeTime();
    const work = async ({ signal }) => {
      await it.redis.set(it.key, 'successor');
      vi.advanceTimersByTime(1_000);
      return aborted(signal);
    };
    expect((await it.locks.withLock(it.key, work)).message).toMatch('another holder');
    expect(await it.redis.pttl(it.key)).toBe(-1);
  });

  test('runs out on time while a renewal hangs', async () => {
    it.tap.handle = (kind, forward) => (kind === 'renew' ? never() : forward());
    const reason = await it.locks.withLock(it.key, ({ signal }) => aborted(signal), { leaseMs: 300 });
    expect(reason.message).toMatch('ran out');
  });

  test('tells a listener that is added just as it runs out', async () => {
    fakeTime();
    const heard = vi.fn();
    await it.locks.withLock(it.key, ({ signal }) => {
      expect(signal.aborted).toBe(false);
      vi.setSystemTime(Date.now() + 60_000);
      signal.addEventListener('abort', heard);
    });
    expect(heard).toHaveBeenCalledOnce();
  });

  test('that is lost is a warning by default', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const locks = createLock({ url: it.front.url, token: it.front.token });
    await locks.withLock(it.key, ({ signal }) => aborted(signal), { leaseMs: 20, renew: false });
    expect(warn.mock.calls).toEqual([[`The lease on ${it.key} is lost: it ran out.`]]);
    warn.mockRestore();
  });

  test('keeps no process alive', async () => {
    const program = `import { createLock } from './shared/lock/index.ts';
      createLock(${JSON.stringify({ url: it.front.url, token: it.front.token })}).withLock('${it.key}', () => new Promise(() => console.log('held')),
        { leaseMs: 600000 });`;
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

  test('locks and combines with its defaults', async () => {
    const locks = borrow(it.front.url);
    const work = vi.fn(async (tasks) => tasks.map((task) => `${task}`));
    const holder = await holdKey(locks, it.key);
    await expect(locks.withLock(it.key, done, { waitMs: 0 })).rejects.toThrow(LockTimeout);
    const options = { key: it.key, name: 'texts', secret: 's', work };
    const endings = [locks, it.locks, locks].map((lock, task) => lock.combine({ ...options, task }));
    await expect.poll(async () => it.redis.zcard((await it.redis.keys('checklock:queue:*'))[0] ?? '')).toBe(3);
    await holder.end();

    expect((await Promise.all(endings)).map(({ outcome }) => outcome)).toEqual(['0', '1', '2']);
    // One round serves all. A waiter that had already seen the lock free may then repeat its own task.
    expect(work.mock.calls[0][0].toSorted()).toEqual([0, 1, 2]);
  });

  const CALLS = {
    withLock: (locks) => locks.withLock(it.key, done, { leaseMs: 600_000 }),
    combine: (locks) =>
      locks.combine({ key: it.key, name: 'n', secret: 's', task: 1, work: async () => [1], leaseMs: 600_000 }),
  };

  test.each([
    ['withLock', 'has given up', 2],
    ['withLock', 'has finished', 1],
    ['combine', 'has given up', 2],
  ])('frees the lock that a late retry takes after %s %s', async (call, _when, lateCount) => {
    const late = barrier();
    const granted = [];
    for (let n = 0; n < lateCount; n++) {
      it.tap.once('acquire', async (forward) => {
        await late.wait();
        const reply = await forward();
        granted.push(await reply.clone().json());
        return reply;
      });
    }
    await CALLS[call](borrow(it.tap.url, { enableAutoPipelining: false })).catch(() => {});
    await expect.poll(() => it.tap.calls).toContain('release');
    late.open();

    await expect.poll(() => granted).toEqual(Array(lateCount).fill({ result: [1] }));
    await expect.poll(() => it.redis.exists(it.key), { timeout: 10_000 }).toBe(0);
  });

  test.each(['url', 'redis'])('as with {%s}, scripts ask Upstash to lock only their keys', async (kind) => {
    const flagged = [];
    it.tap.handle = (_kind, forward, body) => {
      const [command, script] = JSON.parse(body);
      if (command === 'evalsha') return Response.json({ error: 'NOSCRIPT No matching script.' }, { status: 400 });
      flagged.push(script.startsWith('#!lua flags=allow-key-locking\n'));
      return forward();
    };
    await (kind === 'url' ? it.locks : borrow(it.tap.url, { enableAutoPipelining: false })).withLock(it.key, done);
    expect(flagged).toEqual([true, true]);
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

test('a task that rejoined the queue as its round failed is not left there when it runs alone', async () => {
  const work = vi.fn(() => Promise.reject(new Error('bad task')));
  const options = { key: it.key, name: 'n', secret: 's', work };
  let [queueKey, entry, served] = [];
  it.tap.handle = async (kind, forward, body) => {
    // The waiter joins once, and does not get the lock until it has heard of the round.
    if (kind === 'acquire' && entry && !served) return Response.json({ result: [0] });
    const reply = await forward();
    if (kind === 'acquire' && !entry) [queueKey, , , entry] = JSON.parse(body).slice(4);
    if (kind === 'mget' && (await reply.clone().json()).result[0]) {
      served = await it.redis.zadd(queueKey, { score: 1, member: entry });
    }
    return reply;
  };
  await it.redis.set(it.key, 'other');
  const waiter = it.locks.combine({ ...options, task: 'bad' }).catch(String);
  await expect.poll(() => entry).toBeDefined();
  await it.redis.del(it.key);
  const other = createLock({ url: it.front.url, token: it.front.token });
  await expect(other.combine({ ...options, task: 'other' })).rejects.toThrow('bad task');

  expect([await waiter, served]).toEqual(['Error: bad task', 1]);
  expect(await it.redis.exists(queueKey)).toBe(0);
});

describe('on the embedded Redis', () => {
  const local = useLock({ embedded: true });

  test('only the holder renews, and nobody renews a free lock', async () => {
    const store = new LockStore(local.front);
    expect(await store.renew(['k'], 'mine', 60_000)).toBe(false);
    for (const _sending of [1, 2]) expect(await store.acquire(['k'], 'mine', 30_000)).toEqual([]);
    expect([await store.renew(['k'], 'mine', 60_000), await store.renew(['k'], 'theirs', 1)]).toEqual([true, false]);
    expect(await local.redis.pttl('k')).toBeGreaterThan(30_000);
    expect(await store.acquire(['j', 'k'], 'theirs', 30_000)).toBeUndefined();
    expect([await store.release(['j', 'k'], 'mine'), await store.read('j', 'k')]).toEqual([false, [null, null]]);
  });
});

import middy from '@middy/core';
import { expect, test, vi } from 'vitest';
import { LeaseLost, LockTimeout } from '../../shared/lock/index.js';
import { lambdaContext } from '../support/events.js';
import { fakeTime, never, useLock } from './setup.js';

const it = useLock();
const locked = (options = {}, plugin = {}) => middy(plugin).use(it.locks.middleware({ key: it.key, ...options }));
const fail = () => Promise.reject(new Error('failed'));

test('holds the key of an async function around the handler, and frees it on a return or a throw', async () => {
  const handler = locked({ key: async (event) => event.key }).handler((event) => event.run());
  expect(await handler({ key: it.key, run: () => it.redis.exists(it.key) }, lambdaContext())).toBe(1);
  await expect(handler({ key: it.key, run: fail }, lambdaContext())).rejects.toThrow('failed');
  await expect(handler({}, lambdaContext())).rejects.toThrow('key must be');
  expect(it.tap.calls).toEqual(['acquire', 'release', 'acquire', 'release']);
  expect(await it.redis.exists(it.key)).toBe(0);
});

test('releases nothing if it never ran, and once if an earlier after hook throws', async () => {
  const lock = it.locks.middleware({ key: it.key });
  await expect(middy().before(fail).use(lock)({}, lambdaContext())).rejects.toThrow('failed');
  expect(it.tap.calls).toEqual([]);
  await expect(middy().after(fail).use(lock)({}, lambdaContext())).rejects.toThrow('failed');
  expect(it.tap.calls).toEqual(['acquire', 'release']);
});

test('renews by default, with a context that has no deadline', async () => {
  const handler = locked({ leaseMs: 600 }).handler(async () => expect.poll(() => it.tap.calls).toContain('renew'));
  await handler({}, {});
  expect(await it.redis.exists(it.key)).toBe(0);
});

test.each([
  ['error', {}, {}],
  ['response', { timeoutEarlyInMillis: 29_500 }, { timeoutEarlyResponse: () => 'late' }],
])('an early timeout %s aborts the signal and leaves the lock to expire', async (_name, options, plugin) => {
  const context = lambdaContext(30_000);
  const handler = locked({ leaseMs: 20_000, ...options }, { timeoutEarlyInMillis: 29_500, ...plugin }).handler(never);
  expect(await handler({}, context).catch((error) => error.name)).toMatch(/^(TimeoutError|late)$/);
  expect(context.lease.signal.reason).toBeInstanceOf(LeaseLost);
  expect(it.tap.calls).toEqual(['acquire']);
  expect(await it.redis.pttl(it.key)).toBeGreaterThan(0);
});

test("a handler's own TimeoutError releases", async () => {
  const handler = locked().handler(() => Promise.reject(new DOMException('slow', 'TimeoutError')));
  await expect(handler({}, lambdaContext())).rejects.toThrow('slow');
  expect(await it.redis.exists(it.key)).toBe(0);
});

test.each(['before', 'after', 'onError'])('releases after an early answer from a later %s hook', async (hook) => {
  const handler = locked({ leaseMs: 600_000 })
    [hook](() => 'early')
    .handler(hook === 'onError' ? fail : async () => 'late');
  expect(await handler({}, lambdaContext(900_000))).toBe('early');
  await expect.poll(() => it.events.map(({ type }) => type), { timeout: 10_000 }).toEqual(['acquired', 'released']);
  expect(await it.redis.exists(it.key)).toBe(0);
});

test('a handler that is thawed past its deadline renews nothing', async () => {
  fakeTime();
  const context = lambdaContext(10_000);
  const handler = locked({}, { timeoutEarlyInMillis: 0 }).handler(async () => {
    vi.setSystemTime(Date.now() + 10_000);
    await vi.advanceTimersByTimeAsync(1_000);
    return it.redis.ping();
  });
  expect(await handler({}, context)).toBe('PONG');
  expect(context.lease.signal.aborted).toBe(true);
  expect(it.tap.calls).toEqual(['acquire']);
});

test('neither a lease nor its renewal passes the deadline', async () => {
  const ttl = () => it.redis.pttl(it.key);
  const upTo = (most) => (ms) => ms > 0 && ms <= most;
  expect(await locked({ leaseMs: 60_000 }).handler(ttl)({}, lambdaContext(30_000))).toSatisfy(upTo(30_000));

  fakeTime();
  const handler = locked({ leaseMs: 60_000 }).handler(async () => {
    const renewed = new Promise((resolve) => it.tap.once('renew', (forward) => forward().finally(resolve)));
    vi.advanceTimersByTime(20_000);
    return renewed.then(ttl);
  });
  expect(await handler({}, lambdaContext(70_000))).toSatisfy(upTo(50_000));
});

test('the wait leaves time for an answer', async () => {
  await it.redis.set(it.key, 'other');
  const error = await locked({ waitMs: Infinity })({}, lambdaContext(400)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LockTimeout);
  expect(Number(/after (\d+) ms/.exec(error.message)[1])).toBeLessThanOrEqual(200);
});

test('a silent release does not hold the answer past the deadline', async () => {
  fakeTime();
  it.tap.handle = (kind, forward) => {
    if (kind !== 'release') return forward();
    vi.advanceTimersByTime(50);
    return never();
  };
  const handler = locked().handler(async () => 'done');
  expect(await handler({}, lambdaContext(100))).toBe('done');
  // A release that was awaited to its end would have been sent twice.
  expect(it.tap.calls).toEqual(['acquire', 'release']);
});

import { randomUUID } from 'node:crypto';
import { Redis } from '@upstash/redis';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, beforeEach, inject, onTestFinished, vi } from 'vitest';
import { createLock } from '../../shared/lock/index.js';
import { createMemoryLock } from '../../shared/lock/testing.js';
import { type RedisServer, startRedis } from '../../tools/local/redis.js';
import { startUpstashFront } from '../../tools/local/upstash-front.js';
import { withRedis } from '../local/servers.js';
import { startUpstashTap } from '../support/upstash-tap.js';

/** One Redis for the file; a key, a tap and a lock through that tap for each test. */
export function useLock({ embedded = !withRedis } = {}) {
  const it = {};
  let server: RedisServer | undefined;
  beforeAll(async () => {
    server = embedded ? undefined : await startRedis();
    it.front = await startUpstashFront({ redis: server ?? 'embedded' });
    it.redis = new Redis({ url: it.front.url, token: it.front.token, enableAutoPipelining: false });
  });
  beforeEach(async () => {
    it.key = randomUUID();
    it.tap = await startUpstashTap(it.front);
    it.events = [];
    it.locks = createLock({ url: it.tap.url, token: it.front.token, onEvent: (event) => it.events.push(event) });
    it.lose = (key) => it.redis.del(key);
  });
  afterEach(async () => {
    vi.useRealTimers();
    await it.tap.stop();
  });
  afterAll(async () => {
    await it.front.stop();
    await server?.stop();
  });
  return it;
}

/** A key and a lock in memory for each test. */
export function useMemoryLock() {
  const it = {};
  beforeEach(() => {
    it.key = randomUUID();
    it.events = [];
    it.locks = createMemoryLock({ onEvent: (event) => it.events.push(event) });
    it.lose = it.locks.lose;
  });
  afterEach(() => void vi.useRealTimers());
  return it;
}

/** Holds the key until `end()`, as another caller would. */
export function holdKey(locks, key, options = {}) {
  return new Promise((resolve, reject) => {
    const work = (lease) => new Promise((finish) => resolve({ lease, end: () => finish() ?? ended }));
    const ended = locks.withLock(key, work, { leaseMs: 60_000, ...options }).catch(reject);
  });
}

/** Ask from outside any lock. */
export const isFree = (locks, key) =>
  locks
    .withLock(key, () => true, { waitMs: 0 })
    .catch((error) => (error.name === 'LockTimeout' ? false : Promise.reject(error)));

/** A pool on a schema of its own, and a second one from which to watch it. */
export async function startPool(table, options = {}) {
  const schema = `own_${randomUUID().replaceAll('-', '')}`;
  const config = { connectionString: inject('postgresUrl'), options: `-c search_path=${schema}` };
  const [pool, observer] = [new pg.Pool({ ...config, ...options }), new pg.Pool(config)];
  onTestFinished(() => Promise.all([pool.end(), observer.end()]));
  await observer.query(`CREATE SCHEMA ${schema}; ${table}`);
  return { pool, sql: async (text, values?) => (await observer.query(text, values)).rows };
}

/** Stops the clocks and the lock's timers. The network goes on. */
export const fakeTime = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });

export const never = () => new Promise(() => {});

export const aborted = (signal) =>
  signal.reason ?? new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));

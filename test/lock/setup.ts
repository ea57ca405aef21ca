import { randomUUID } from 'node:crypto';
import { Redis } from '@upstash/redis';
import { afterAll, afterEach, beforeAll, beforeEach, vi } from 'vitest';
import { createLock } from '../../shared/lock/index.js';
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
    it.locks = createLock({ url: it.tap.url, token: it.front.token });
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

/** Stops the clocks and the lock's timers. The network goes on. */
export const fakeTime = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });

export const never = () => new Promise(() => {});

export const aborted = (signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));

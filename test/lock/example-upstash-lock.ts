import { Lock } from '@upstash/lock';
import { Redis } from '@upstash/redis';

export { lockKey } from '../../shared/lock/keys.js';

/** @upstash/lock in the shape that the example uses, with the same lease, to run the example on it. */
export function createLock({ url, token }) {
  const redis = new Redis({ url, token, enableTelemetry: false });
  const release = async ({ internal }) => void (await internal.lock?.release());
  return {
    middleware: ({ key }) => ({
      async before({ event, internal }) {
        const lock = new Lock({ id: key(event), redis, lease: 3_000, retry: { attempts: 200, delay: 50 } });
        if (!(await lock.acquire())) throw new Error('The lock is still held.');
        internal.lock = lock;
      },
      after: release,
      onError: release,
    }),
  };
}

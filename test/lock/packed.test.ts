// The lock's tests again, on the module that @checklock/lock ships.
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bundleLock, compactLua } from '../../tools/build/lock-bundle.js';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';

// Inside the checkout, where it finds @upstash/redis.
const folder = join(PACKAGE_ROOT, '.local/packed-lock');
const packed = join(folder, 'index.js');
await bundleLock(folder);
vi.stubEnv('LOCK_MODULE', packed);
vi.doMock('../../shared/lock/index.js', () => import(packed));

// The tap knows a script by its text.
for (const name of ['ACQUIRE', 'RENEW', 'RELEASE']) {
  vi.doMock(`../../shared/lock/${name.toLowerCase()}-script.js`, async (original) => {
    const exported = await original();
    return { ...exported, [name]: compactLua(exported[name]) };
  });
}

test('the tests below get the packed module', async () => {
  expect((await import('../../shared/lock/index.js')).createLock).toBe((await import(packed)).createLock);
});

describe('withLock', () => import('./with-lock.test.js'));
describe('the middleware', () => import('./middleware.test.js'));
describe('guard', () => import('./guard.test.js'));
describe('combine', () => import('./example-combine.test.js'));

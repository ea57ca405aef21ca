import { createLock } from '@checklock/lock';
import { createMemoryLock } from '@checklock/lock/testing';

const locks = createLock({ url: process.env.URL, token: process.env.TOKEN });
export const aborted: Promise<boolean> = locks.withLock('key', async (lease) => lease.signal.aborted);
export const inMemory: typeof locks = createMemoryLock();
// @ts-expect-error A lease is a number of milliseconds.
locks.withLock('key', async () => {}, { leaseMs: '3s' });
// @ts-expect-error There is no client without `postgres`.
locks.withLock('key', ({ db }) => db.query('SELECT 1'));

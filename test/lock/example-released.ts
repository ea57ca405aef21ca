// Written for 0.1.0 and kept as it was: it must go on compiling and running.
import { createLock, LockTimeout } from 'checklock/lock';

const lock = createLock({
  url: process.env.UPSTASH_REDIS_REST_URL as string,
  token: process.env.UPSTASH_REDIS_REST_TOKEN as string,
});

export async function publishPage(batchId: string, build: () => Promise<void>): Promise<'published' | 'busy'> {
  try {
    await lock.withLock(`publish:${batchId}`, build, { leaseMs: 30_000, waitMs: 500 });
    return 'published';
  } catch (error) {
    if (error instanceof LockTimeout) return 'busy';
    throw error;
  }
}

export const double = (task: number, rounds: number[][]) =>
  lock.combine<number, number>({
    key: 'sums',
    secret: 's',
    task,
    arrivalMs: task,
    leaseMs: 3_000,
    waitMs: 20_000,
    async work(tasks) {
      rounds.push(tasks);
      return tasks.map((each) => each * 2);
    },
  });

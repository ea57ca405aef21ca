// One suite for both locks, so that what passes on the one in memory passes on Redis.
import { describe } from 'vitest';
import { combining } from './behaviour-combine.js';
import { locking } from './behaviour-lock.js';
import { batches } from './behaviour-sqs.js';
import { useLock, useMemoryLock } from './setup.js';

describe.each([
  ['on Redis', useLock],
  ['in memory', useMemoryLock],
])('%s', (_name, use) => {
  const it = use();
  locking(it);
  describe('sqsBatch', () => batches(it));
  describe('combine', () => combining(it));
});

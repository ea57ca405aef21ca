const { LockTimeout, lockKey } = require('@checklock/lock');
const { createMemoryLock } = require('@checklock/lock/testing');

test("the lock loads and excludes under Jest's defaults", async () => {
  const locks = createMemoryLock();
  const key = lockKey('seats', 7);
  const first = locks.withLock(key, () => expect(second).rejects.toThrow(LockTimeout));
  const second = locks.withLock(key, () => 'inside', { waitMs: 0 });
  await first;
  const combined = { key, name: 'echo', secret: 's', task: 1, work: async (tasks) => tasks };
  expect(await locks.combine(combined)).toMatchObject({ outcome: 1 });
});

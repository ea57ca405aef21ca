import { expect, test, vi } from 'vitest';
import { LockReentered } from '../../shared/lock/index.js';
import { barrier } from '../support/barrier.js';
import { holdKey, isFree } from './setup.js';

export function combining(it) {
  const submit = (options) => it.locks.combine({ key: it.key, name: 'approve', secret: 's', ...options });

  /** Has all the callers wait behind a holder, and gives each one's outcome or error. */
  async function crowd(callers) {
    const holder = await holdKey(it.locks, it.key);
    const endings = callers.map((options, arrivalMs) => submit({ arrivalMs, ...options }));
    const answers = Promise.all(endings.map((ending) => ending.then(({ outcome }) => outcome, String)));
    await expect.poll(() => it.tap?.calls.filter((kind) => kind === 'mget').length ?? 9).toBeGreaterThanOrEqual(9);
    await holder.end();
    return answers;
  }

  test('serves all who wait in one call, oldest first, and gives each its outcome as JSON would', async () => {
    const work = vi.fn(async (tasks) => tasks.map((task) => new Date(task)));
    const outcomes = await crowd([3, 1, 2].map((task) => ({ task, arrivalMs: task, work })));
    expect(outcomes).toEqual([3, 1, 2].map((task) => new Date(task).toJSON()));
    expect(work.mock.calls[0][0]).toEqual([1, 2, 3]);
  });

  test.each(['name', 'secret'])('runs no task of another %s', async (option) => {
    const caller = (kind) => ({ [option]: kind, task: 1, work: async (tasks) => tasks.map(() => kind) });
    expect(await crowd(['approve', 'revoke'].map(caller))).toEqual(['approve', 'revoke']);
  });

  test('a task that makes work throw fails its own caller alone, and is not run afterwards', async () => {
    const work = vi.fn(async (tasks) => (tasks.includes('bad') ? Promise.reject(new RangeError('bad task')) : tasks));
    const outcomes = await crowd(['first', 'bad', 'last'].map((task) => ({ task, work })));
    expect(outcomes).toEqual(['first', 'RangeError: bad task', 'last']);
    expect(await crowd([{ task: 'bad', work }])).toEqual(['RangeError: bad task']);

    work.mockClear();
    expect(await submit({ task: 'later', work })).toMatchObject({ kind: 'done', outcome: 'later' });
    expect(work.mock.calls.map(([tasks]) => tasks)).toEqual([['later']]);
  });

  test('an outcome that JSON cannot carry fails its own caller, and leaves neither the lock nor the task', async () => {
    const work = vi.fn(async (tasks) => tasks.map((task) => (task === 'fine' ? task : 1n)));
    const outcomes = await crowd(['big', 'fine', 'big'].map((task) => ({ task, work, leaseMs: 600_000 })));
    const refusal = expect.stringMatching(/^TypeError: The task ran, but/);
    expect(outcomes).toEqual([refusal, 'fine', refusal]);

    expect(await isFree(it.locks, it.key)).toBe(true);
    await submit({ task: 'fine', work });
    expect(work.mock.lastCall[0]).toEqual(['fine']);
  });

  test.each([[[undefined]], [[]], ['ok'], [undefined]])(
    'work that gives %o is run once, and refused',
    async (result) => {
      const work = vi.fn(async () => result);
      await expect(submit({ task: 1, work })).rejects.toThrow('must be a list of outcomes');
      expect(work).toHaveBeenCalledOnce();
    },
  );

  test('renews its lease, and a task whose wait has ended is not run', async () => {
    const inside = barrier();
    const first = submit({ task: 1, leaseMs: 900, work: (tasks) => inside.wait().then(() => tasks) });
    await inside.reached;
    expect(await submit({ task: 2, waitMs: 1_200, work: async (tasks) => tasks })).toMatchObject({ kind: 'timeout' });
    inside.open();
    expect((await first).rounds).toEqual([{ size: 1, release: 'released' }]);
    expect((await submit({ task: 3, work: async (tasks) => [tasks] })).outcome).toEqual([3]);
  });

  test.each([
    ['few', (tasks) => tasks.filter((task) => task !== 'a')],
    ['many', (tasks) => ['extra', ...tasks]],
  ])('too %s outcomes are an error for every caller', async (_how, work) => {
    const refusal = expect.stringMatching(/^TypeError: .* one for each task/);
    expect(await crowd(['a', 'b', 'c'].map((task) => ({ task, work })))).toEqual([refusal, refusal, refusal]);
  });

  test('maxTasks bounds a round, and a bad task in it still fails its own caller alone', async () => {
    const work = vi.fn(async (tasks) => (tasks.includes('bad') ? Promise.reject(new RangeError('bad task')) : tasks));
    const outcomes = await crowd(['bad', 'b', 'c'].map((task) => ({ task, work, maxTasks: 1 })));
    expect(outcomes).toEqual(['RangeError: bad task', 'b', 'c']);
    expect(work.mock.calls.filter(([tasks]) => tasks.length !== 1)).toEqual([]);
  });

  test('refuses a key that its caller holds', async () => {
    const nested = it.locks.withLock(it.key, () => submit({ task: 1, work: expect.unreachable }));
    await expect(nested).rejects.toThrow(LockReentered);
  });
}

import { expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { lambdaContext } from '../support/events.js';
import { holdKey, never } from './setup.js';

export function batches(it) {
  /** A record's id is its key's letter and a number. Returns the ids that failed. */
  async function deliver(ids, work, { fifo, context, ...options } = {}) {
    const attributes = fifo ? { MessageGroupId: 'g', SequenceNumber: '1' } : {};
    const Records = ids.map((messageId) => ({ messageId, body: JSON.stringify(messageId[0]), attributes }));
    const key = ({ messageId, body }) => it.key + JSON.parse(messageId === 'garbled' ? '{' : body);
    const handler = it.locks.sqsBatch({ key, ...options }, ({ messageId }, lease) => work(messageId, lease));
    return (await handler({ Records }, context)).batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
  }

  test("runs each record under its own key, in order, and one key's work holds up no other", async () => {
    const ran = [];
    const otherKey = barrier();
    const failures = await deliver(['a1', 'a2', 'b1', 'a3'], async (id, { keys }) => {
      if (id === 'a1') await otherKey.wait();
      ran.push([id, ...keys]);
      if (id === 'b1') otherKey.open();
    });
    expect(failures).toEqual([]);
    expect(ran).toEqual(['b1', 'a1', 'a2', 'a3'].map((id) => [id, it.key + id[0]]));
  });

  test('fails only the records of a busy key, after one wait', async () => {
    const holder = await holdKey(it.locks, `${it.key}a`);
    const ran = [];
    expect(await deliver(['a1', 'b1', 'a2'], (id) => ran.push(id), { waitMs: 20 })).toEqual(['a1', 'a2']);
    await holder.end();
    expect(ran).toEqual(['b1']);
    expect(it.events.filter(({ type }) => type === 'missed')).toHaveLength(1);
  });

  test.each([
    ['a2', false, ['a2']],
    ['garbled', false, ['garbled']],
    ['a2', true, ['a2', 'b1', 'a3']],
    ['garbled', true, ['garbled', 'b1', 'a3']],
  ])('when %s fails, and FIFO is %s, reports %j and runs the rest', async (bad, fifo, failures) => {
    const [ids, ran] = [['a1', bad, 'b1', 'a3'], []];
    const work = (id) => (id === bad ? expect.fail('failed') : ran.push(id));
    expect(await deliver(ids, work, { fifo })).toEqual(failures);
    expect(ran.toSorted()).toEqual(ids.filter((id) => !failures.includes(id)).sort());
    expect(it.events.filter(({ type }) => type === 'record_failed')).toMatchObject([{ messageId: bad }]);
  });

  test('answers before the deadline with what has finished, and starts nothing after it', async () => {
    const [ran, late] = [{}, barrier()];
    const work = (id, { signal }) => {
      ran[id] = signal;
      return { b1: never, c1: late.wait }[id]?.();
    };
    const failures = await deliver(['a1', 'b1', 'c1', 'c2'], work, { context: lambdaContext(1_500) });
    late.open();
    await expect
      .poll(() => it.events)
      .toContainEqual(expect.objectContaining({ type: 'released', keys: [`${it.key}c`] }));

    expect(failures).toEqual(['b1', 'c1', 'c2']);
    expect(ran.b1.aborted).toBe(true);
    await (await holdKey(it.locks, `${it.key}c`)).end();
    expect(it.events.filter(({ type }) => type === 'acquired')).toHaveLength(4);
  });

  test('takes an async key, keeps the order, and answers in time if one hangs', async () => {
    const ran = [];
    const key = async ({ messageId }) => (messageId === 'a3' ? never() : it.key);
    const failures = await deliver(['a1', 'a2', 'a3'], (id) => ran.push(id), { key, context: lambdaContext(1_500) });
    expect([ran, failures]).toEqual([['a1', 'a2'], ['a3']]);
  });

  test('runs ten records at a time', async () => {
    const ten = barrier(10);
    const answer = deliver([...'abcdefghijkl'], ten.wait);
    await ten.reached;
    await (await holdKey(it.locks, `${it.key}l`, { waitMs: 0 })).end();
    ten.open();
    expect(await answer).toEqual([]);
  });
}

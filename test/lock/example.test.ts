import { describe, expect, test } from 'vitest';
import { withPostgres, withRedis } from '../local/servers.js';
import { approve, approveInTheEnd, KEY, startSale } from './example-sale.js';

const AT_THE_GUARD = "wait_event = 'advisory'";
const AT_THE_ROW = "wait_event = 'transactionid'";

/** 9 of 10 are used. A holder has counted them, and its UPDATE waits for a row lock until `letUpdate`. */
async function holderBeforeUpdate(variant, env?) {
  const sale = await startSale(variant, 9);
  const [holder, rival, third] = await sale.processes(3, env);
  const blocker = await sale.connect();
  await blocker.query("BEGIN; SELECT FROM entries WHERE id = '10' FOR UPDATE");
  const held = approve(holder, 10).catch(() => 'failed');
  await expect.poll(() => sale.connections(AT_THE_ROW)).toBe(1);
  expect(await sale.redis.exists(KEY)).toBe(1);
  return { ...sale, holder, rival, third, held, letUpdate: () => blocker.query('ROLLBACK') };
}

/** Each takes the Redis lock from a holder that is still at work. */
const FAULTS = {
  async 'is stopped past its lease'({ holder, redis }) {
    holder.signal('SIGSTOP');
    await expect.poll(() => redis.exists(KEY)).toBe(0);
  },
  'loses its key to a flush': ({ redis }) => redis.flushall(),
  'loses Redis altogether': ({ stopRedis }) => stopRedis(),
};

describe.runIf(withPostgres && withRedis)('the example on a table of its own', () => {
  test.each(Object.keys(FAULTS))('ends at 10 of 10 when a holder %s', async (fault) => {
    const sale = await holderBeforeUpdate('as written', { LOCK_REQUIRED: 'false' });
    await FAULTS[fault](sale);
    const rivals = [approve(sale.rival, 11), approve(sale.third, 12)];
    // Without Redis nothing keeps the second rival back, so the crowd does wait in PostgreSQL.
    await expect.poll(() => sale.connections(AT_THE_GUARD)).toBe(fault === 'loses Redis altogether' ? 2 : 1);
    sale.holder.signal('SIGCONT');
    await sale.letUpdate();

    expect(await Promise.all([sale.held, ...rivals])).toEqual(['approved', 'quota_exceeded', 'quota_exceeded']);
    expect(await sale.approved()).toBe(10);
  });

  // @upstash/lock throws while Redis is down, so it lets no rival in then.
  test.each([
    ...Object.keys(FAULTS).map((fault) => ['without guard', fault]),
    ['on @upstash/lock', 'is stopped past its lease'],
    ['on @upstash/lock', 'loses its key to a flush'],
  ])('%s, reaches 11 when a holder %s', async (variant, fault) => {
    const sale = await holderBeforeUpdate(variant, { LOCK_REQUIRED: 'false' });
    await FAULTS[fault](sale);
    expect(await approve(sale.rival, 11)).toBe('approved');
    sale.holder.signal('SIGCONT');
    await sale.letUpdate();

    expect(await sale.held).toBe('approved');
    expect(await sale.approved()).toBe(11);
  });

  test.each(['SIGKILL', 'SIGSTOP'])('ends at 10 of 10 without waiting for a holder that got %s', async (signal) => {
    const sale = await holderBeforeUpdate('as written');
    sale.holder.signal(signal);
    await sale.letUpdate();
    const outcomes = await Promise.all([approveInTheEnd(sale.rival, 11), approveInTheEnd(sale.third, 12)]);
    sale.holder.signal('SIGCONT');

    expect(outcomes.sort()).toEqual(['approved', 'quota_exceeded']);
    expect(await sale.held).toBe('failed');
    expect(await sale.approved()).toBe(10);
  });

  test('refuses newcomers by default while Redis is down, and its holder still finishes', async () => {
    const sale = await holderBeforeUpdate('as written');
    await sale.stopRedis();
    await expect(approve(sale.rival, 11)).rejects.toThrow('RedisUnavailable');
    await sale.letUpdate();

    expect(await sale.held).toBe('approved');
    expect(await sale.approved()).toBe(10);
  });
});

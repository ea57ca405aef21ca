import { describe, expect, test } from 'vitest';
import { withPostgres, withRedis } from '../local/servers.js';
import { approve, holderBeforeUpdate, KEY } from './example-sale.js';

const AT_THE_GUARD = "wait_event = 'advisory'";

/** Each takes the Redis lock from a holder that is still at work. */
const FAULTS = {
  async 'is stopped past its lease'({ holder, redis }) {
    holder.signal('SIGSTOP');
    await redis.pexpire(KEY, 1);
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
    ...Object.keys(FAULTS).map((fault) => ['without postgres', fault]),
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

  test('refuses newcomers by default while Redis is down, and its holder still finishes', async () => {
    const sale = await holderBeforeUpdate('as written');
    await sale.stopRedis();
    await expect(approve(sale.rival, 11)).rejects.toThrow('RedisUnavailable');
    await sale.letUpdate();

    expect(await sale.held).toBe('approved');
    expect(await sale.approved()).toBe(10);
  });
});

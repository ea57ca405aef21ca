import { expect, test, vi } from 'vitest';
import { withPostgres, withRedis } from '../local/servers.js';
import { startExample } from './example-rig.js';

test.runIf(withPostgres && withRedis)('the voucher example serves all who wait in one transaction', async () => {
  const { sql, redis, processes } = await startExample('claim-voucher');
  await sql("INSERT INTO claims SELECT 'tea', 'early-' || n FROM generate_series(1, 90) n");
  const instances = await processes(3);
  // On a busy machine a call to Redis can time out.
  const claim = (n) =>
    vi.waitUntil(
      async () => {
        const outcome = await instances[n % 3].invoke('handler', { voucher: 'tea', userId: `user-${n}` });
        return outcome !== 'ask_again' && outcome;
      },
      { timeout: 80_000, interval: 500 },
    );
  await redis.set('voucher_tea', '1');
  const crowd = Promise.all(Array.from({ length: 30 }, (_, n) => claim(n)));
  await expect.poll(async () => redis.zcard((await redis.keys('checklock:queue:*'))[0] ?? '')).toBe(30);
  await redis.del('voucher_tea');
  const outcomes = await crowd;

  expect(outcomes.toSorted()).toEqual([...Array(10).fill('claimed'), ...Array(20).fill('sold_out')]);
  expect(await claim(outcomes.indexOf('claimed'))).toBe('claimed');
  const transactions = await sql('SELECT count(*)::int FROM claims GROUP BY xmin::text ORDER BY 1');
  expect(transactions).toEqual([{ count: 10 }, { count: 90 }]);
});

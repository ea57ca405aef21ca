import { describe, expect } from 'vitest';
import { barrier } from '../support/barrier.js';
import { seedSale } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';
import { untilDecided, untilDelivered } from '../support/try-again.js';

const LIMIT = 10;

describe.runIf(realServers)('200 approvals race for a quota of 10', () => {
  const system = useSystem();

  /** 100 singles, 10 bulks and 10 messages of 5, all at once. Returns what is wrong with the result. */
  async function race(ways) {
    const sale = await seedSale(system, { limit: LIMIT, applications: 200 });
    const calls = [];
    for (let at = 0; at < 200; at += 20) {
      const some = (from, to) => sale.ids.slice(at + from, at + to);
      calls.push(ways.bulk(sale, some(0, 5)), ways.queue(sale, some(5, 10)));
      calls.push(...some(10, 20).map((id) => ways.single(sale, [id])));
    }
    const answers = (await Promise.all(calls)).flat();
    const { used, approved } = await sale.stored();
    const truth = (id) => (approved.includes(id) ? 'approved' : 'quota_exceeded');

    expect(answers).toHaveLength(200);
    return [
      approved.length !== LIMIT && `${approved.length} approved`,
      used !== approved.length && 'the counter differs from the rows',
      answers.some(({ applicationId, outcome }) => outcome !== truth(applicationId)) && 'an answer is untrue',
      (await system.redis.keys('Check_Lock_*')).length > 0 && 'a lock is left',
    ].filter(Boolean);
  }

  async function handlers(settings) {
    const processes = await Promise.all([1, 2, 3, 4].map(() => system.spawn(settings)));
    let turn = 0;
    const next = () => processes[turn++ % processes.length];
    return {
      single: async (sale, [id]) => (await untilDecided((options) => next().as(sale.ann).approve(id, options))).body,
      bulk: async (sale, ids) =>
        (await untilDecided((options) => next().as(sale.bob).approveAll(ids, options))).body.results,
      async queue(sale, applicationIds) {
        const [requestId] = applicationIds;
        await untilDelivered(next().deliver, { requestId, userId: sale.ann, applicationIds });
        return (await untilDecided(() => system.as(sale.ann).get(`/v1/jobs/${requestId}/results`))).body.items;
      },
    };
  }

  test('over single, bulk and SQS in four processes, exactly 10 are approved', async () => {
    expect(await race(await handlers({ DATABASE_POOL_SIZE: '20' }))).toEqual([]);
  });

  test('with no lock to be had, PostgreSQL alone holds the quota', async () => {
    expect(await race(await handlers({ DATABASE_POOL_SIZE: '20', UPSTASH_REDIS_REST_TOKEN: 'wrong' }))).toEqual([]);
  });

  test('a caller that is told to try again does so under its key, and not for ever', async ({ sale }) => {
    const { as, deliver } = await system.deploy({ LOCK_WAIT_MS: '0' });
    const [a, b, c] = sale.ids;
    const keys = [];
    const single = (options) => as(sale.ann).approve(a, options);
    const bulk = (options) => as(sale.ann).approveAll([b], options);
    await system.redis.set(sale.lockKey, 'held', { ex: 120 });

    await expect(untilDecided(single)).rejects.toThrow('Told 5 times');
    await expect(untilDecided((options) => keys.push(options.key) && bulk(options))).rejects.toThrow('Told 5 times');
    const message = { requestId: 'r', userId: sale.ann, applicationIds: [c] };
    await expect(untilDelivered(deliver, message)).rejects.toThrow('Told 5 times');
    expect(keys).toEqual(Array(5).fill(keys[0]));
    await system.redis.del(sale.lockKey);
  });

  test('control: read, check and write without the guards overshoots', async () => {
    const allHaveRead = barrier(120);
    void allHaveRead.reached.then(allHaveRead.open);
    async function unguarded(sale, ids) {
      const { approved } = await sale.stored();
      await allHaveRead.wait();
      if (approved.length + ids.length > LIMIT)
        return ids.map((applicationId) => ({ applicationId, outcome: 'quota_exceeded' }));
      await system.sql("UPDATE applications SET status = 'approved' WHERE id = ANY($1)", [ids]);
      return ids.map((applicationId) => ({ applicationId, outcome: 'approved' }));
    }

    expect(await race({ single: unguarded, bulk: unguarded, queue: unguarded })).toContain('200 approved');
  });
});

import { describe, expect } from 'vitest';
import { barrier } from '../support/barrier.js';
import { SAVING } from '../support/postgres-tap.js';
import { outcomes, succeeds } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';

const system = useSystem();

/** One application in each of `count` more batches, so that a bulk request needs a lock for each. */
async function inMoreBatches(sale, count) {
  const ids = Array.from({ length: count }, (_, n) => `${sale.batch}-${n}`);
  for (const id of ids) {
    await succeeds(system.operator.put(`/v1/batches/${id}`, { channelId: sale.channel, name: id }));
    await succeeds(system.operator.put(`/v1/batches/${id}/quotas/${sale.group}`, { limit: 1 }));
    await succeeds(sale.load([{ id, title: id }], id));
  }
  return ids;
}

const statusOf = async (id) => (await system.read(id)).status;

describe.runIf(realServers)('a bulk request', () => {
  test('that runs out of time between its locks leaves the later ones alone, and a retry finishes it', async ({
    sale,
  }) => {
    const ids = [sale.ids[0], ...(await inMoreBatches(sale, 3))];
    const postgres = await system.tapPostgres();
    const saving = postgres.holdBefore(SAVING);
    const slow = await system.deploy({ DATABASE_URL: postgres.url });

    const reply = await slow.as(sale.ann).approveAll(ids, { key: 'k', timeoutMs: 1_500 });
    saving.open();

    // A timer may fire a millisecond early, so the second lock may just have been tried.
    expect([outcomes(reply)[0], outcomes(reply).at(-1)]).toEqual(['outcome_unknown', 'lock_timeout']);
    expect(reply.body.cause).toBe('out_of_time');
    expect(await statusOf(ids.at(-1))).toBe('pending');
    expect(outcomes(await system.as(sale.ann).approveAll(ids, { key: 'k' }))).toEqual(Array(4).fill('approved'));
    expect(await sale.stored()).toEqual({ used: 1, approved: [ids[0]] });
  });

  test('whose key another request takes while it gives up its wait is refused, and tries no further lock', async ({
    sale,
  }) => {
    const [later] = await inMoreBatches(sale, 1);
    const upstash = await system.tapUpstash();
    const leaving = barrier();
    upstash.once('release', (forward) => leaving.wait().then(forward));
    const impatient = await system.deploy({ UPSTASH_REDIS_REST_URL: upstash.url, LOCK_WAIT_MS: '0' });
    await system.redis.set(sale.lockKey, '1');

    const reply = impatient.as(sale.ann).approveAll([sale.ids[0], later], { key: 'k' });
    await leaving.reached;
    await succeeds(system.as(sale.ann).post(`/v1/applications/${sale.ids[1]}/reject`, undefined, { key: 'k' }));
    leaving.open();

    expect((await reply).body.code).toBe('idempotency_key_reused');
    expect(upstash.calls.filter((kind) => kind === 'acquire')).toHaveLength(1);
    expect([await statusOf(sale.ids[0]), await statusOf(later)]).toEqual(['pending', 'pending']);
  });

  test('tries no further lock once the database has failed it', async ({ sale }) => {
    const ids = [sale.ids[0], ...(await inMoreBatches(sale, 2))];
    const [postgres, upstash] = [await system.tapPostgres(), await system.tapUpstash()];
    const handlers = await system.deploy({ DATABASE_URL: postgres.url, UPSTASH_REDIS_REST_URL: upstash.url });
    upstash.once('release', (forward) => {
      postgres.refuse();
      return forward();
    });

    const reply = await handlers.as(sale.ann).approveAll(ids);

    expect(outcomes(reply)).toEqual(['approved', 'unavailable', 'unavailable']);
    expect(reply.body.cause).toBe('database_unavailable');
    expect(upstash.calls.filter((kind) => kind === 'acquire')).toHaveLength(2);
    expect(await Promise.all(ids.map(statusOf))).toEqual(['approved', 'pending', 'pending']);
  });

  test('that a holder reaches only after its wait has ended is told that the lock was busy', async ({ sale }) => {
    const upstash = await system.tapUpstash();
    // The waiter joins the queue once, and never gets the lock itself.
    upstash.handle = (kind, forward) => (kind === 'acquire' ? Response.json({ result: [0] }) : forward());
    upstash.once('acquire', (forward) => forward());
    const waiter = await system.deploy({ UPSTASH_REDIS_REST_URL: upstash.url, LOCK_WAIT_MS: '20000' });
    const { seal, key: queueKey, reaches } = await system.queueOf(sale);
    await system.redis.set(sale.lockKey, '1');

    const reply = waiter.as(sale.ann).approveAll([sale.ids[0]]);
    await reaches(1);
    // Stands in for the wait's end on the database's clock.
    const entry = seal.open(queueKey, (await system.redis.zpopmin(queueKey))[0]);
    const member = seal.close(queueKey, { ...entry, task: { ...entry.task, deadlineMs: 0 } });
    await system.redis.zadd(queueKey, { score: entry.arrivalMs, member });
    await system.redis.del(sale.lockKey);
    await succeeds(system.as(sale.bob).approve(sale.ids[1]));

    expect((await reply).body).toMatchObject({ cause: 'lock_busy', results: [{ outcome: 'lock_timeout' }] });
    expect(upstash.calls).not.toContain('release');
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[1]] });
  });
});

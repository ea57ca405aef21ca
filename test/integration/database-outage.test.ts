import { describe, expect } from 'vitest';
import { behindPgBouncer, withPgBouncer } from '../support/pgbouncer.js';
import { SAVING } from '../support/postgres-tap.js';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { realServers, test, useSystem } from '../support/system.js';
import { untilDecided, untilDelivered } from '../support/try-again.js';

const UNAVAILABLE = { status: 503, headers: { 'retry-after': '1' }, body: { code: 'unavailable' } };

describe.runIf(realServers)('PostgreSQL', () => {
  const system = useSystem();

  async function tapped(settings = {}) {
    const tap = await system.tapPostgres();
    return { tap, ...(await system.deploy({ DATABASE_URL: tap.url, ...settings })) };
  }

  test.each([
    [
      'were ended by the server',
      () => system.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'idle'"),
    ],
    ['went silent', (tap) => tap.silenceOpenConnections()],
  ])('idle connections that %s are replaced without failing a call', async (_, kill) => {
    const sale = await seedSale(system, { applications: 6 });
    const tap = await system.tapPostgres();
    const { as, operator } = await system.deploy({ DATABASE_URL: `${tap.url}?application_name=idle` });
    await Promise.all([operator.get('/v1/me'), ...sale.ids.slice(1).map((id) => as(sale.ann).approve(id))]);
    await kill(tap);

    expect((await as(sale.ann).approve(sale.ids[0])).body.quota).toEqual(sale.quota(6));
    expect((await operator.put(`/v1/batches/${sale.batch}/quotas/${sale.group}`, { limit: 7 })).status).toBe(200);
  });

  test.each([
    ['is cut before COMMIT', (tap) => tap.cutBefore(SAVING)],
    ["loses COMMIT's reply", (tap) => tap.loseCommitReply()],
  ])('when the connection %s, the caller still gets the answer, charged once', async (_, strike) => {
    const sale = await seedSale(system);
    const { tap, as } = await tapped();
    strike(tap);

    expect((await as(sale.ann).approve(sale.ids[0])).body).toEqual({
      applicationId: sale.ids[0],
      outcome: 'approved',
      quota: sale.quota(1),
    });
    expect((await sale.stored()).used).toBe(1);
  });

  test('when the database then stays away, the outcome is unknown, and its request id gives the answer later', async ({
    sale,
  }) => {
    const { tap, as } = await tapped();
    tap.loseCommitReply(tap.refuse);

    const { body } = await as(sale.ann).approve(sale.ids[0]);
    expect(body).toMatchObject({ status: 503, code: 'outcome_unknown' });
    tap.accept();
    expect((await as(sale.ann).approve(sale.ids[0], { key: body.requestId })).body).toMatchObject({
      outcome: 'approved',
      quota: sale.quota(1),
      replayed: true,
    });
  });

  test('a database that is away gives 503 everywhere, and recovery needs no restart', async ({ sale }) => {
    const { tap, as, http, deliver } = await tapped();
    tap.refuse();

    for (const request of [
      as(sale.ann).approve(sale.ids[0]),
      as(sale.ann).approveAll(sale.ids),
      as(sale.ann).get('/v1/me'),
      http('GET', '/health'),
    ]) {
      expect(await request).toMatchObject(UNAVAILABLE);
    }
    expect(await deliver([{ requestId: 'r', userId: sale.ann, applicationIds: sale.ids }])).toEqual(['m0']);
    tap.accept();
    expect((await as(sale.ann).approve(sale.ids[0])).body.quota).toEqual(sale.quota(1));
  });

  test('a database that is full of connections gives 503', async ({ sale }) => {
    const role = `limited_${Date.now()}`;
    await system.sql(`CREATE ROLE ${role} LOGIN CONNECTION LIMIT 0 IN ROLE pg_read_all_data, pg_write_all_data`);
    const ann = (
      await system.deploy({ DATABASE_URL: system.settings.DATABASE_URL.replace('postgres@', `${role}@`) })
    ).as(sale.ann);

    expect(await ann.approve(sale.ids[0])).toMatchObject(UNAVAILABLE);
    await system.sql(`ALTER ROLE ${role} CONNECTION LIMIT -1`);
    expect((await ann.approve(sale.ids[0])).status).toBe(200);
  });

  test.each([
    ['quota row', 'SELECT FROM quotas FOR UPDATE'],
    ['table', 'LOCK TABLE applications'],
  ])('a blocked %s gives every caller 503, and none of them is applied later', async (_, block) => {
    const sale = await seedSale(system, { applications: 6 });
    const unblock = await system.inOpenTransaction(block);

    const replies = await Promise.all(sale.ids.slice(1).map((id) => system.as(sale.ann).approve(id)));
    expect(replies.map(({ status }) => status)).toEqual(Array(5).fill(503));
    await unblock();
    await system.as(sale.bob).approve(sale.ids[0]);
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[0]] });
  });

  test('a bulk request that fails after one batch was stored says what is true of each application', async () => {
    const [one, two] = [await seedSale(system), await seedSale(system)];
    await succeeds(system.operator.put(`/v1/groups/${two.group}/members?userId=${one.ann}`));
    await system.inOpenTransaction('SELECT FROM quotas WHERE batch_id = $1 FOR UPDATE', [two.batch]);

    expect(outcomes(await system.as(one.ann).approveAll([one.ids[0], two.ids[0]]))).toEqual([
      'approved',
      'unavailable',
    ]);
  });

  test('a handler that freezes with rows locked is thrown out by the server, and its approval is not lost', async ({
    sale,
  }) => {
    const frozen = await system.pausedBefore(SAVING, ({ as }) => as(sale.ann).approve(sale.ids[0]));
    await system.redis.del(sale.lockKey);

    expect((await system.as(sale.bob).approve(sale.ids[1])).status).toBe(200);
    frozen.resume();
    expect((await frozen.reply).status).toBe(200);
    expect((await sale.stored()).used).toBe(2);
  });

  test.runIf(withPgBouncer)('it all works behind PgBouncer in transaction mode', async () => {
    const url = await behindPgBouncer(system.settings.DATABASE_URL);
    const pooled = await system.deploy({ DATABASE_URL: url });
    const unlocked = await system.deploy({ DATABASE_URL: url, UPSTASH_REDIS_REST_TOKEN: 'wrong' });
    const sale = await seedSale({ ...system, ...pooled }, { applications: 45 });

    const [, ...replies] = await Promise.all([
      untilDelivered(pooled.deliver, { requestId: 'r', userId: sale.bob, applicationIds: sale.ids.slice(40) }),
      ...sale.ids
        .slice(0, 40)
        .map((id, index) => untilDecided((options) => [pooled, unlocked][index % 2].as(sale.ann).approve(id, options))),
    ]);
    expect(replies.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
    expect((await pooled.operator.get(`/v1/batches/${sale.batch}/audit`)).body.groups).toMatchObject([
      { used: 10, rows: 10 },
    ]);
    expect(await pooled.operator.all(`/v1/decisions?batchId=${sale.batch}`)).toHaveLength(45);
  });
});

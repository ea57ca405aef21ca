import { describe, expect } from 'vitest';
import { codeOf, outcomes, seedSale, succeeds } from '../support/sale.js';
import { test, useSystem } from '../support/system.js';
import { untilDecided } from '../support/try-again.js';

const system = useSystem();

describe('a single approval', () => {
  test('is charged until the quota is full, and then refused with the figures', async () => {
    const sale = await seedSale(system, { limit: 1 });
    const [first, second] = sale.ids;

    expect(await system.as(sale.ann).approve(first)).toMatchObject({
      status: 200,
      body: { applicationId: first, outcome: 'approved', quota: sale.quota(1) },
    });
    expect(await system.as(sale.bob).approve(second)).toMatchObject({
      status: 409,
      headers: { 'content-type': 'application/problem+json' },
      body: {
        status: 409,
        code: 'quota_exceeded',
        applicationId: second,
        outcome: 'quota_exceeded',
        quota: sale.quota(1),
      },
    });
    expect((await system.as(sale.bob).approve(first)).body).toEqual({
      applicationId: first,
      outcome: 'already_approved',
      quota: null,
    });
    expect(await sale.stored()).toEqual({ used: 1, approved: [first] });
    expect((await system.as(sale.bob).get(`/v1/applications/${first}`)).body).toMatchObject({
      batchId: sale.batch,
      status: 'approved',
      chargedGroupId: sale.group,
      decidedBy: sale.ann,
      decidedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    });
  });

  test('is refused for a stranger, an unknown id, a group without a quota and a closed batch', async ({ sale }) => {
    const answer = (userId, id) => codeOf(system.as(userId).approve(id));

    expect(await answer('stranger', sale.ids[0])).toBe('403 forbidden');
    expect(await answer(sale.ann, 'nothing')).toBe('404 not_found');
    expect(await answer(sale.cat, sale.ids[0])).toBe('409 quota_exceeded');
    await sale.setState('closed');
    expect(await answer(sale.ann, sale.ids[0])).toBe('409 batch_closed');
    expect(await sale.stored()).toEqual({ used: 0, approved: [] });
  });

  test('by an operator, by a group with children, or without a quota in a regular channel is uncharged and takes no lock', async () => {
    const [flash, regular] = [
      await seedSale(system, { limit: 0 }),
      await seedSale(system, { limit: 0, kind: 'regular' }),
    ];
    const { tap, as, operator } = await system.throughUpstash();

    const replies = [
      await operator.approve(flash.ids[0]),
      await as(flash.head).approve(flash.ids[1]),
      await as(regular.cat).approve(regular.ids[0]),
    ];
    expect(replies.map(({ body }) => [body.outcome, body.quota])).toEqual(Array(3).fill(['approved', null]));
    expect(tap.calls).toEqual([]);
  });
});

describe('a bulk approval', () => {
  test('fills the quota in the order given, and decides a repeated id once', async () => {
    const sale = await seedSale(system, { limit: 2 });
    const [a, b, c] = sale.ids;
    const { body } = await system.as(sale.ann).approveAll([c, 'nothing', a, c, b]);

    expect(body).toEqual({
      results: [
        { applicationId: c, outcome: 'approved', quota: sale.quota(1) },
        { applicationId: 'nothing', outcome: 'not_found', quota: null },
        { applicationId: a, outcome: 'approved', quota: sale.quota(2) },
        { applicationId: c, outcome: 'approved', quota: sale.quota(1) },
        { applicationId: b, outcome: 'quota_exceeded', quota: sale.quota(2) },
      ],
    });
  });

  test('that spans batches takes their locks one after another, and one busy lock spares the rest', async () => {
    const [one, two] = [await seedSale(system), await seedSale(system)];
    await succeeds(system.operator.put(`/v1/groups/${two.group}/members?userId=${one.ann}`));
    const tap = await system.tapUpstash();
    const ann = (await system.deploy({ UPSTASH_REDIS_REST_URL: tap.url, LOCK_WAIT_MS: '200' })).as(one.ann);

    expect(outcomes(await ann.approveAll([one.ids[0], two.ids[0], one.ids[1]]))).toEqual(Array(3).fill('approved'));
    expect(tap.calls).toEqual(['acquire', 'release', 'acquire', 'release']);

    await system.redis.set(one.lockKey, '1');
    const ids = [one.ids[2], two.ids[2]];
    expect(outcomes(await ann.approveAll(ids, { key: 'k' }))).toEqual(['lock_timeout', 'approved']);
    await system.redis.del(one.lockKey);
    expect(outcomes(await ann.approveAll(ids, { key: 'k' }))).toEqual(['approved', 'approved']);
    expect([(await one.stored()).used, (await two.stored()).used]).toEqual([3, 2]);
  });

  test('takes a JSON integer as its digits, but never a rounded one', async ({ sale }) => {
    await succeeds(sale.load([{ id: 9_007_199_254_740_991, title: 'Kettle' }]));
    const send = (id) => system.as(sale.ann).post('/v1/applications/approve', `{"applicationIds": [${id}]}`);

    expect((await send('9007199254740991')).body.results).toMatchObject([
      { applicationId: '9007199254740991', outcome: 'approved' },
    ]);
    expect((await send('9007199254740993')).body).toMatchObject({ status: 400, field: 'applicationIds[0]' });
  });
});

describe('an Idempotency-Key', () => {
  test('replays the stored outcome, a refusal too, even after things have changed', async () => {
    const sale = await seedSale(system, { limit: 1 });
    const ann = system.as(sale.ann);
    const approved = await ann.approve(sale.ids[0], { key: 'one' });
    const refused = await ann.approve(sale.ids[1], { key: 'two' });
    await sale.putLimit(5);

    expect((await ann.approve(sale.ids[0], { key: '"one"' })).body).toEqual({ ...approved.body, replayed: true });
    expect((await ann.approve(sale.ids[1], { key: 'two' })).body).toEqual({ ...refused.body, replayed: true });
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[0]] });
  });

  test('is refused on another request, but is free for another user', async ({ sale }) => {
    const [a, b] = sale.ids;
    await system.as(sale.ann).approve(a, { key: 'k' });

    for (const reply of [
      await system.as(sale.ann).approve(b, { key: 'k' }),
      await system.as(sale.ann).approveAll([a, b], { key: 'k' }),
      await system.as(sale.ann).post(`/v1/applications/${a}/revoke`, undefined, { key: 'k' }),
    ]) {
      expect(reply.body).toMatchObject({ status: 422, code: 'idempotency_key_reused' });
    }
    expect((await system.as(sale.bob).approve(b, { key: 'k' })).body.outcome).toBe('approved');
  });

  test('sent many times at once is charged once, and all get that answer', async ({ sale }) => {
    const replies = await Promise.all(
      Array.from({ length: 8 }, () =>
        untilDecided((options) => system.as(sale.ann).approve(sale.ids[0], options), 'k'),
      ),
    );

    expect(replies.map(({ body }) => [body.outcome, body.quota.used])).toEqual(Array(8).fill(['approved', 1]));
    expect(replies.filter(({ body }) => !body.replayed)).toHaveLength(1);
  });
});

describe('SQS', () => {
  test('a repeated message changes nothing, and a malformed one fails alone', async () => {
    const sale = await seedSale(system, { limit: 2 });
    const message = { requestId: 'r1', userId: sale.ann, applicationIds: sale.ids };
    const others = [
      '{',
      { ...message, requestId: 'r2', operator: true },
      { ...message, applicationIds: [sale.ids[2]] },
    ];

    expect(await system.deliver([others[0], message, others[1], others[2], message])).toEqual(['m0', 'm2', 'm3']);
    await sale.putLimit(5);
    expect(await system.deliver([message])).toEqual([]);

    expect(await sale.stored()).toEqual({ used: 2, approved: sale.ids.slice(0, 2) });
    expect((await system.as(sale.ann).get('/v1/jobs/r1')).body).toMatchObject({
      state: 'done',
      total: 3,
      decided: 3,
      counts: { approved: 2, quota_exceeded: 1 },
    });
  });

  test('a message whose lock stays busy is left for another delivery, while its neighbour is served', async () => {
    const [busy, free] = [await seedSale(system), await seedSale(system)];
    const { deliver } = await system.deploy({ LOCK_WAIT_MS: '100' });
    const messages = [busy, free].map((sale) => ({ requestId: 'r', userId: sale.ann, applicationIds: sale.ids }));
    await system.redis.set(busy.lockKey, '1');

    expect(await deliver(messages, 2_500)).toEqual(['m0']);
    expect([(await busy.stored()).used, (await free.stored()).used]).toEqual([0, 3]);
    await system.redis.del(busy.lockKey);
    expect(await deliver([messages[0]])).toEqual([]);
    expect((await busy.stored()).used).toBe(3);
  });
});

test('PostgreSQL itself refuses a counter past its limit', async () => {
  const sale = await seedSale(system, { limit: 1 });
  await expect(system.sql('UPDATE quotas SET used = 2 WHERE batch_id = $1', [sale.batch])).rejects.toThrow(
    'never_over_quota',
  );
});

import { describe, expect, vi } from 'vitest';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { test } from '../support/system.js';
import { untilDecided, untilDelivered } from '../support/try-again.js';
import { storedVersions, useSolrSystem } from './core.js';
import { tapSolr } from './solr-tap.js';

const { system, core, solrUrl } = useSolrSystem();

// These tests are about writes that are in time, however busy the machine. outage.test.ts has the real bounds.
vi.mock(import('../../shared/solr/indexing.js'), async (original) => ({
  ...(await original()),
  AFTER_DECIDING_MS: 20_000,
  AFTER_LOADING_MS: 20_000,
}));

test('every kind of change is in Solr by the time it is answered', async () => {
  const sale = await seedSale(system, { applications: 4 });
  const [a, b, c, d] = sale.ids;
  const act = (user, action, id) => succeeds(user.post(`/v1/applications/${id}/${action}`));

  await succeeds(sale.load([{ id: a, title: '電熱水壺', sku: 'KT-170', seller: 'Acme' }]));
  expect(await core.get(a)).toMatchObject({
    batchId: sale.batch,
    channelId: sale.channel,
    status: 'pending',
    title: '電熱水壺',
    sku: 'KT-170',
    seller: 'Acme',
  });
  await act(system.as(sale.ann), 'approve', a);
  expect(await core.get(a)).toMatchObject({ status: 'approved', chargedGroupId: sale.group });
  await act(system.as(sale.ann), 'revoke', a);
  expect(await core.get(a)).toMatchObject({ status: 'pending' });
  expect(await core.get(a)).not.toHaveProperty('chargedGroupId');
  await act(system.as(sale.ann), 'reject', b);
  expect(await core.get(b)).toMatchObject({ status: 'rejected' });
  await act(system.operator, 'withdraw', c);
  expect(await core.get(c)).toMatchObject({ status: 'withdrawn' });
  await succeeds(system.operator.delete(`/v1/applications/${d}`));
  expect(await core.get(d)).not.toHaveProperty('batchId');

  await expect.poll(() => core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
  expect(await core.count(`id:"${d}"`)).toBe(0);
});

test('after a race through all three entry points, the counts per group agree without a sweep', async () => {
  const sale = await seedSale(system, { limit: 12, applications: 60 });
  await succeeds(sale.putLimit(7, sale.other));
  const second = await system.deploy({ SOLR_URL: solrUrl });
  const [singles, bulk, queued] = [0, 20, 40].map((from) => sale.ids.slice(from, from + 20));

  await Promise.all([
    ...singles.map((id, n) =>
      untilDecided((once) => (n % 2 ? system.as(sale.ann) : second.as(sale.cat)).approve(id, once)),
    ),
    untilDecided((once) => second.as(sale.bob).approveAll(bulk.slice(0, 5), once)),
    untilDecided((once) => system.as(sale.cat).approveAll(bulk.slice(3, 7), once)),
    untilDelivered(system.deliver, { requestId: 'race', userId: sale.bob, applicationIds: queued.slice(0, 5) }),
  ]);

  await expect.poll(() => core.versions(sale.batch)).toEqual(await storedVersions(system, sale.batch));
  expect([await core.approved(sale.batch, sale.group), await core.approved(sale.batch, sale.other)]).toEqual([12, 7]);
  expect(await sale.audit()).toMatchObject({
    consistent: true,
    groups: [
      { groupId: sale.group, used: 12, rows: 12, solr: 12 },
      { groupId: sale.other, used: 7, rows: 7, solr: 7 },
    ],
  });
  expect(await succeeds(system.operator.get('/health'))).toMatchObject({
    status: 'ok',
    solr: 'ok',
    index: { pending: 0, lagSeconds: 0, rebuilding: false },
  });
});

test('a message from the queue reaches Solr', async ({ sale }) => {
  expect(await system.deliver([{ requestId: 'sync', userId: sale.ann, applicationIds: sale.ids }])).toEqual([]);
  await expect.poll(() => core.approved(sale.batch, sale.group)).toBe(3);
});

test('the lock is free while Solr is written', async ({ sale }) => {
  const tap = await tapSolr(solrUrl);
  const write = tap.holdNext();
  const approving = (await system.deploy({ SOLR_URL: tap.url })).as(sale.ann).approve(sale.ids[0]);
  await write.reached;

  expect(await system.redis.exists(sale.lockKey)).toBe(0);
  await write.deliver();
  expect((await approving).status).toBe(200);
});

describe.each([
  ['still in its update log', async () => {}],
  ['committed', core.commit],
])('a late write, when the newer one is %s,', (_, settle) => {
  /** Runs `earlier`, whose write to Solr arrives only after all of `later`. */
  async function overtake(earlier, later) {
    const tap = await tapSolr(solrUrl);
    const write = tap.holdNext();
    const slow = earlier(await system.deploy({ SOLR_URL: tap.url }));
    await write.reached;
    await succeeds(later());
    await settle();
    expect(await write.deliver()).toBe(200);
    await core.commit();
    return slow;
  }

  test('does not undo it, and the rest of that write lands', async () => {
    const sale = await seedSale(system, { applications: 2 });
    const reply = await overtake(
      (slow) => slow.as(sale.ann).approveAll(sale.ids),
      () => system.as(sale.bob).post(`/v1/applications/${sale.ids[0]}/revoke`),
    );

    expect(outcomes(reply)).toEqual(['approved', 'approved']);
    expect(await core.versions(sale.batch)).toMatchObject([{ status: 'pending' }, { status: 'approved' }]);
  });

  test('does not revive a deleted application, whose id can still be loaded again', async () => {
    const sale = await seedSale(system, { applications: 1 });
    const [id] = sale.ids;
    await overtake(
      (slow) => slow.operator.post(`/v1/batches/${sale.batch}/applications`, { applications: [{ id, title: 'Late' }] }),
      () => system.operator.delete(`/v1/applications/${id}`),
    );
    expect(await core.count(`id:"${id}"`)).toBe(0);

    await succeeds(sale.load([{ id, title: 'Again' }]));
    expect(await core.get(id)).toMatchObject({ title: 'Again', batchId: sale.batch });
  });
});

import { afterEach, describe, expect, test, vi } from 'vitest';
import { Database } from '../../shared/platform/db/database.js';
import { barrier } from '../support/barrier.js';
import { outcomes, seedSale, succeeds } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();
afterEach(() => vi.restoreAllMocks());

/** An instance that has approved one application for ann, and so remembers her group. */
async function warm(settings = {}) {
  const sale = await seedSale(system, { applications: 4 });
  const upstash = await system.tapUpstash();
  const instance = await system.deploy({ UPSTASH_REDIS_REST_URL: upstash.url, ...settings });
  const approve = (applicationIds, more = {}, options = {}) =>
    instance.as(sale.ann).post('/v1/applications/approve', { applicationIds, batchId: sale.batch, ...more }, options);
  await succeeds(approve([sale.ids[0]], {}, { key: 'first' }));

  const locks = [];
  upstash.handle = (kind, forward, body) => {
    if (kind === 'acquire') locks.push(/Check_Lock_[^"]+/.exec(body)[0]);
    return forward();
  };
  const reads = vi.spyOn(Database.prototype, 'call');
  return { sale, upstash, approve, locks, planReads: () => reads.mock.calls.length };
}

async function moveAnn(sale) {
  await succeeds(sale.putLimit(5, sale.other));
  await system.sql('UPDATE members SET group_id = $1 WHERE user_id = $2', [sale.other, sale.ann]);
}

async function loadLater(sale) {
  const id = `${sale.batch}-later`;
  await succeeds(system.operator.put(`/v1/batches/${id}`, { channelId: sale.channel, name: 'Later' }));
  await succeeds(sale.load([{ id, title: id }], id));
  return id;
}

function shift(clock, ms) {
  const now = clock.now.bind(clock);
  vi.spyOn(clock, 'now').mockImplementation(() => now() + ms);
}

describe('a request that names its batch', () => {
  test('skips the plan read, and still takes the lock', async () => {
    const { sale, approve, locks, planReads } = await warm();

    expect((await approve([sale.ids[1]])).body.results).toMatchObject([{ outcome: 'approved', quota: sale.quota(2) }]);
    expect([planReads(), locks]).toEqual([0, [sale.lockKey]]);
  });

  test('reads its plan once the instance has not for a minute', async () => {
    const { sale, approve, planReads } = await warm();
    shift(Date, 61_000);

    expect([outcomes(await approve([sale.ids[1]])), planReads()]).toEqual([['approved'], 1]);
  });

  test("is decided under the new group's lock after its user has moved", async () => {
    const { sale, approve, locks, planReads } = await warm();
    await moveAnn(sale);

    expect((await approve([sale.ids[1]])).body.results[0].quota).toMatchObject({ groupId: sale.other, used: 1 });
    await succeeds(approve([sale.ids[2]]));

    const newLock = `Check_Lock_${sale.other}_${sale.batch}`;
    expect([planReads(), locks]).toEqual([1, [sale.lockKey, newLock, newLock]]);
  });

  test("is not refused because the old group's lock is held", async () => {
    const { sale, approve } = await warm({ LOCK_WAIT_MS: '100' });
    await moveAnn(sale);
    await system.redis.set(sale.lockKey, '1');

    expect(outcomes(await approve([sale.ids[1]]))).toEqual(['approved']);
  });

  test("has time left to wait for the new group's lock", async () => {
    const { sale, upstash, approve } = await warm({ LOCK_WAIT_MS: '4000' });
    await moveAnn(sale);
    const newLock = `Check_Lock_${sale.other}_${sale.batch}`;
    await system.redis.set(sale.lockKey, '1');
    await system.redis.set(newLock, '1');
    // The new lock comes free only for a caller that has missed it, waited, and looks again.
    upstash.handle = async (kind, forward, body) => {
      if (kind === 'mget' && body.includes(newLock)) await system.redis.del(newLock);
      return forward();
    };

    expect(outcomes(await approve([sale.ids[1]]))).toEqual(['approved']);
  });

  test('still times out at its own lock, and changes nothing', async () => {
    const { sale, approve } = await warm({ LOCK_WAIT_MS: '100' });
    await system.redis.set(sale.lockKey, '1');

    expect(outcomes(await approve([sale.ids[1]]))).toEqual(['lock_timeout']);
    expect(await sale.stored()).toEqual({ used: 1, approved: [sale.ids[0]] });
  });

  test('gets an answer that needs no lock while the required lock is out of reach', async () => {
    const { sale, upstash, approve } = await warm({ LOCK_REQUIRED: 'true' });
    upstash.handle = () => 'cut';

    expect(outcomes(await approve([sale.ids[0]]))).toEqual(['already_approved']);
    expect(outcomes(await approve([sale.ids[1]]))).toEqual(['lock_unavailable']);
  });

  test('is replayed', async () => {
    const { sale, approve } = await warm();

    expect((await approve([sale.ids[0]], {}, { key: 'first' })).body).toMatchObject({
      results: [{ outcome: 'approved' }],
      replayed: true,
    });
  });

  test.each([
    ['in another channel', (_sale, far) => far.ids[0], 'forbidden'],
    ['in another batch', (sale) => `${sale.batch}-later`, 'changed'],
    ['nowhere', () => 'missing', 'not_found'],
  ])('tells the truth about an application that is %s', async (_where, idOf, outcome) => {
    const far = await seedSale(system);
    const { sale, approve } = await warm();
    await loadLater(sale);

    expect(outcomes(await approve([sale.ids[1], idOf(sale, far)]))).toEqual(['approved', outcome]);
  });

  test('is refused if it is atomic and spans batches', async () => {
    const { sale, approve } = await warm();

    const { body } = await approve([sale.ids[1], await loadLater(sale)], { atomic: true });

    expect(body.code).toBe('invalid_request');
  });

  test.each([
    ['stood still', -3_600_000, 1],
    ['jumped ahead', 3_600_000, 0],
  ])('is decided once on an instance whose clock %s', async (_what, ms, reads) => {
    const { sale, approve, planReads } = await warm();
    shift(performance, ms);

    const { body } = await approve([sale.ids[1]]);

    expect([body, planReads()]).toEqual([{ results: [expect.objectContaining({ outcome: 'approved' })] }, reads]);
    expect(await sale.stored()).toEqual({ used: 2, approved: sale.ids.slice(0, 2) });
  });

  test.runIf(realServers)('is never applied after its lock_timeout, though its deadline is an hour late', async () => {
    const { sale, upstash, approve } = await warm({ LOCK_WAIT_MS: '100' });
    await system.redis.set(sale.lockKey, '1');
    // Its entries stay queued, since it cannot take them back.
    upstash.handle = (kind, forward) => (kind === 'release' ? 'cut' : forward());
    shift(performance, 3_600_000);
    expect(outcomes(await approve([sale.ids[1]]))).toEqual(['lock_timeout']);

    await system.redis.del(sale.lockKey);
    await succeeds(system.as(sale.bob).approve(sale.ids[2]));

    expect(await sale.stored()).toEqual({ used: 2, approved: [sale.ids[0], sale.ids[2]] });
  });

  test.runIf(realServers)('is planned again when another holder finds its guess wrong', async () => {
    const { sale, upstash, approve } = await warm();
    await moveAnn(sale);
    await system.redis.set(sale.lockKey, '1');
    const looking = barrier();
    upstash.once('mget', (forward) => looking.wait().then(forward));
    const reply = approve([sale.ids[1]]);
    await looking.reached;

    await system.redis.del(sale.lockKey);
    await succeeds(system.as(sale.bob).approve(sale.ids[2]));
    expect(await sale.stored()).toEqual({ used: 2, approved: [sale.ids[0], sale.ids[2]] });
    looking.open();

    expect((await reply).body.results).toMatchObject([{ outcome: 'approved', quota: { groupId: sale.other } }]);
  });
});

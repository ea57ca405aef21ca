import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { advisoryKey } from '../../shared/platform/db/locks.js';
import { approveByFunction, installFunction } from '../../tools/bench/postgres-function.js';
import { seedSale } from '../support/sale.js';
import { waitingForLocks } from '../support/stall.js';
import { realServers, useSystem } from '../support/system.js';

describe.runIf(realServers)("the benchmark's postgres-function does the whole job", () => {
  const system = useSystem();
  let pool: pg.Pool;
  beforeAll(() => {
    pool = new pg.Pool({ connectionString: system.settings.DATABASE_URL, max: 20 });
    return installFunction(pool);
  });
  afterAll(() => pool.end());

  const approve = (userId, id, batchId, requestId: string = randomUUID()) =>
    approveByFunction(pool, {
      actor: { userId, operator: false },
      requestId,
      action: 'approve',
      applicationIds: [id],
      batchId,
    });

  test('holds a quota in a race, stores and replays its decisions, and writes events', async () => {
    const { ann, batch, ids, stored } = await seedSale(system, { limit: 5, applications: 20 });
    const all = () => Promise.all(ids.map((id) => approve(ann, id, batch, `for-${id}`)));
    const release = await system.inOpenTransaction('SELECT FROM quotas WHERE batch_id = $1 FOR UPDATE', [batch]);
    const racing = all();
    await expect.poll(() => waitingForLocks(system)).toBe(20);
    await release();
    const answers = await racing;

    const approved = ids.filter((_, at) => answers[at] === 'approved');
    expect(answers.filter((outcome) => outcome === 'quota_exceeded')).toHaveLength(15);
    expect(await stored()).toEqual({ used: 5, approved });
    expect(await all()).toEqual(answers);
    expect(await approve(ann, ids[1], batch, `for-${ids[0]}`)).toBe('idempotency_key_reused');

    const decisions = await system.sql('SELECT quota_used FROM decisions WHERE batch_id = $1 ORDER BY 1', [batch]);
    expect(decisions.map((row) => row.quota_used)).toEqual([1, 2, 3, 4, ...Array(16).fill(5)]);
    const { body } = await system.operator.get(`/v1/events?batchId=${batch}&type=application.approved`);
    expect(body.items.map(({ subject }) => subject).sort()).toEqual(approved.toSorted());
  });

  test('charges any group that has a quota, and refuses what a cap cannot count or a slot that has ended', async () => {
    const { ann, head, top, batch, ids } = await seedSale(system);
    await system.sql('INSERT INTO quotas VALUES ($1, $2, 1)', [batch, top]);
    expect(await approve(head, ids[0], batch)).toBe('approved');
    expect(await approve(head, ids[1], batch)).toBe('quota_exceeded');
    await system.sql('UPDATE batches SET cap_per_seller = 1 WHERE id = $1', [batch]);
    expect(await approve(ann, ids[1], batch)).toBe('incomplete');
    await system.sql(`UPDATE batches SET ends_at = '2020-01-01Z' WHERE id = $1`, [batch]);
    expect(await approve(ann, ids[1], batch)).toBe('batch_closed');
  });

  test("applies checklock's rules, and waits for a change of set-up", async () => {
    const { ann, cat, head, channel, batch, other, ids } = await seedSale(system, { applications: 4 });
    const [first, assigned, rejected, last] = ids;
    await system.sql('UPDATE applications SET assigned_group_id = $2 WHERE id = $1', [assigned, other]);
    await system.sql(`UPDATE applications SET status = 'rejected' WHERE id = $1`, [rejected]);

    expect(await approve(ann, 'missing', batch)).toBe('not_found');
    expect(await approve('stranger', first, batch)).toBe('forbidden');
    expect(await approve(ann, assigned, batch)).toBe('forbidden');
    expect(await approve(cat, assigned, batch)).toBe('quota_exceeded');
    expect(await approve(head, assigned, batch)).toBe('approved');
    expect(await approve(head, assigned, batch)).toBe('already_approved');
    expect(await approve(ann, rejected, batch)).toBe('invalid_state');
    expect(await approve(ann, first, 'another')).toBe('changed');
    await system.sql('UPDATE batches SET cap_total = 1 WHERE id = $1', [batch]);
    expect([await approve(ann, first, batch), await approve(ann, last, batch)]).toEqual(['approved', 'cap_exceeded']);

    const release = await system.inOpenTransaction('SELECT pg_advisory_xact_lock($1)', [
      advisoryKey('channel', channel),
    ]);
    const waiting = approve(ann, last, batch);
    await expect.poll(() => waitingForLocks(system)).toBe(1);
    await system.sql(`UPDATE batches SET closes_at = date_trunc('milliseconds', now()) WHERE id = $1`, [batch]);
    await release();
    expect(await waiting).toBe('batch_closed');
  });
});

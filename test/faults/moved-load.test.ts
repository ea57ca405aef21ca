import { expect, test } from 'vitest';
import { advisoryKey } from '../../shared/platform/db/locks.js';
import { seedSale, succeeds } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const system = useSystem();
const LOCKS = `
  SELECT granted FROM pg_locks JOIN pg_database d ON d.oid = database
  WHERE datname = current_database() AND locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = $1`;

test.runIf(realServers)('a load whose application moves while it waits takes both batches in order', async () => {
  const { channel } = await seedSale(system);
  const [first, last] = ['friday', 'sunday']
    .map((id) => ({ id, key: advisoryKey('load', id) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  for (const { id } of [first, last])
    await succeeds(system.operator.put(`/v1/batches/${id}`, { channelId: channel, name: id }));
  const load = (title) =>
    succeeds(system.operator.post(`/v1/batches/${last.id}/applications`, { applications: [{ id: 'a', title }] }));
  const locksOn = async ({ key }) => (await system.sql(LOCKS, [key])).map(({ granted }) => granted);
  await load('Kettle');
  const endRival = await system.inOpenTransaction('SELECT pg_advisory_xact_lock($1)', [first.key]);
  const endMove = await system.inOpenTransaction(
    "UPDATE applications SET batch_id = $1, left_batch_ids = ARRAY[batch_id] FROM pg_advisory_xact_lock($2) WHERE id = 'a'",
    [first.id, last.key],
  );

  const loading = load('Toaster');
  await expect.poll(() => locksOn(last)).toContain(false);
  await endMove();
  await expect.poll(() => locksOn(first)).toContain(false);
  const heldMeanwhile = await locksOn(last);
  await endRival();

  expect([heldMeanwhile, await loading]).toMatchObject([[], { updated: 1 }]);
});

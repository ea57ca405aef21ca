import { setTimeout as sleep } from 'node:timers/promises';
import { startExample } from './example-rig.js';

export const KEY = 'Check_Lock_g_b';

export const approve = (instance, id) => instance.invoke('example', { id: String(id), groupId: 'g', batchId: 'b' });

export async function startSale(variant, used) {
  const example = await startExample('own-table', variant);
  await example.sql(`INSERT INTO entries SELECT n, 'g', 'b', n <= ${used} FROM generate_series(1, 200) n`);
  const approved = async () => (await example.sql('SELECT count(*)::int FROM entries WHERE approved'))[0].count;
  return { ...example, approved };
}

/** Asks again when the handler never ran, as a caller would. */
export async function approveInTheEnd(instance, id, onRetry = (_error) => {}) {
  for (let tries = 1; ; tries++) {
    try {
      return await approve(instance, id);
    } catch (error) {
      if (tries === 30 || !/LockTimeout|RedisUnavailable/.test(error.message)) throw error;
      onRetry(error);
      await sleep(1_000);
    }
  }
}

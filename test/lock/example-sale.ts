import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { startExample } from './example-rig.js';

export const KEY = 'Check_Lock_g_b';

export const entry = (id) => ({ id: String(id), groupId: 'g', batchId: 'b' });

export const approve = (instance, id, handler = 'handler') => instance.invoke(handler, entry(id));

export async function startSale(variant, used, name = 'own-table') {
  const example = await startExample(name, variant);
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

const AT_THE_ROW = "wait_event = 'transactionid'";

/** 9 of 10 are used. A holder has counted them, and its UPDATE waits for a row lock until `letUpdate`. */
export async function holderBeforeUpdate(variant, env = {}, name = undefined, handler = undefined) {
  const sale = await startSale(variant, 9, name);
  const [holder, rival, third] = await sale.processes(3, env);
  const blocker = await sale.connect();
  await blocker.query("BEGIN; SELECT FROM entries WHERE id = '10' FOR UPDATE");
  const held = approve(holder, 10, handler).catch(() => 'failed');
  await expect.poll(() => sale.connections(AT_THE_ROW)).toBe(1);
  expect(await sale.redis.exists(KEY)).toBe(1);
  return { ...sale, holder, rival, third, held, letUpdate: () => blocker.query('ROLLBACK') };
}

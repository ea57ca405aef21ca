import { describe, expect, test } from 'vitest';
import { withPostgres, withRedis } from '../local/servers.js';
import { entry, holderBeforeUpdate } from './example-sale.js';

/** Each gets a holder out of Redis's way between its count and its commit, and says what that holder then answers. */
const FAULTS = {
  'is stopped': [({ holder }) => holder.signal('SIGSTOP'), 'failed'],
  'is killed': [({ holder }) => holder.signal('SIGKILL'), 'failed'],
  'loses its key to a flush': [({ redis }) => redis.flushall(), 'approved'],
};

describe.runIf(withPostgres && withRedis)('the example service, in three processes', () => {
  test.each(Object.keys(FAULTS))('ends at 10 of 10 when a holder %s', async (fault) => {
    const [strike, answer] = FAULTS[fault];
    const sale = await holderBeforeUpdate('as written', {}, 'own-service', 'single');
    await strike(sale);
    const Records = [13, 14].map((id) => ({ messageId: `${id}`, body: JSON.stringify(entry(id)) }));
    const bulk = sale.rival.invoke('bulk', [entry(11), { ...entry(1), batchId: 'another' }, entry(12)]);
    const queue = sale.third.invoke('queue', { Records });
    // A holder that lives on must have a rival right behind it. The others go on once their leases have run out.
    if (answer === 'approved') await expect.poll(() => sale.connections("wait_event = 'advisory'")).toBe(1);
    await sale.letUpdate();
    const [outcomes, failures] = await Promise.all([bulk, queue]);
    sale.holder.signal('SIGCONT');

    expect(outcomes.slice(1)).toEqual(['not_found', 'quota_exceeded']);
    expect(failures).toEqual({ batchItemFailures: [] });
    expect(await sale.held).toBe(answer);
    expect(await sale.approved()).toBe(10);
  });
});

import { expect, onTestFinished, test } from 'vitest';
import { withPostgres, withRedis } from '../local/servers.js';
import { approveInTheEnd, KEY, startSale } from './example-sale.js';

test.runIf(withPostgres && withRedis)(
  '200 waiters open no database connection, and then use one at a time',
  async () => {
    const sale = await startSale('with a short pause', 0);
    const instances = await sale.processes(4);
    await sale.redis.set(KEY, '1');
    const tokens = new Set();
    const monitor = await sale.redis.monitor();
    onTestFinished(() => monitor.disconnect());
    monitor.on('monitor', (_time, [command, _script, _keyCount, key, token]) => {
      if (/^eval/i.test(command) && key === KEY) tokens.add(token);
    });

    let [retries, ended, peak] = [0, false, 0];
    // A try that skipped Redis left no token.
    const countRetry = ({ message }) => (retries += message.includes('silent just now') ? 0 : 1);
    const callers = [];
    // Twenty at a time, since 200 new connections at once can outlast the timeout of a call to Redis.
    while (callers.length < 200) {
      for (let n = 0; n < 20; n++) callers.push(approveInTheEnd(instances[n % 4], callers.length + 1, countRetry));
      await expect.poll(() => tokens.size - retries).toBeGreaterThanOrEqual(callers.length);
    }
    const crowd = Promise.all(callers).finally(() => (ended = true));
    monitor.disconnect();
    expect(await sale.connections()).toBe(0);
    await sale.redis.del(KEY);
    while (!ended) peak = Math.max(peak, await sale.connections("state <> 'idle'"));

    expect((await crowd).filter((outcome) => outcome === 'approved')).toHaveLength(10);
    expect(await sale.approved()).toBe(10);
    expect([1, 2]).toContain(peak);
  },
);

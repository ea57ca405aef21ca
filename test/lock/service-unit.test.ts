// The example service as its own unit test would run it: in one process, and with no Redis.
import { expect, test, vi } from 'vitest';
import { createMemoryLock } from '../../shared/lock/testing.js';
import { withPostgres } from '../local/servers.js';
import { tableOf } from './example-rig.js';
import { entry } from './example-sale.js';
import { startPool } from './setup.js';

vi.mock('checklock/lock', () => import('../../shared/lock/index.js'));

test.runIf(withPostgres)('single, bulk and SQS approvals at once end at 10 of 10', async () => {
  const { pool, sql } = await startPool(await tableOf('own-service/entries.ts'));
  await sql("INSERT INTO entries SELECT n, 'g', 'b', n <= 8 FROM generate_series(1, 20) n");
  vi.doMock('../../examples/own-service/clients.js', () => ({ locks: createMemoryLock(), pool }));
  const { single, bulk, queue } = await import('../../examples/own-service/handlers.js');
  const Records = [15, 16].map((id) => ({ messageId: `${id}`, body: JSON.stringify(entry(id)) }));

  const answers = await Promise.all([
    queue({ Records }),
    bulk([entry(13), entry(14)], {}),
    ...[9, 10, 11, 12].map((id) => single(entry(id), {})),
  ]);

  expect(answers[0]).toEqual({ batchItemFailures: [] });
  expect(await sql('SELECT count(*)::int FROM entries WHERE approved')).toEqual([{ count: 10 }]);
  expect(await bulk([], {})).toEqual([]);
  expect(pool.totalCount).toBe(1);
});

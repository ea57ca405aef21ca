import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../shared/platform/db/migrate.js';
import { findPostgres, startPostgres } from '../../tools/local/postgres.js';
import { query, run, scratchFolder, stoppedAfterTest } from '../local/servers.js';
import { seedSale } from '../support/sale.js';
import { realServers, useSystem } from '../support/system.js';

const approvedIn = async (url) =>
  (await query(url, "SELECT id FROM applications WHERE status = 'approved' ORDER BY id")).map(({ id }) => id);

/** Each makes a copy of the database `sale` on a server, and returns its URL. */
const COPIES = {
  async 'CREATE DATABASE … TEMPLATE'({ url }) {
    await query(url, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'sale'");
    await query(url, 'CREATE DATABASE copy TEMPLATE sale');
    return url.replace(/postgres$/, 'copy');
  },
  async 'a dump, restored under the same name on another server'({ url }) {
    const other = await stoppedAfterTest(startPostgres({ dataDir: join(scratchFolder(), 'other') }));
    const from = url.replace(/postgres$/, 'sale');
    await run('sh', ['-c', '"$0/pg_dump" --create "$1" | "$0/psql" -q "$2"', findPostgres(), from, other.url]);
    return other.url.replace(/postgres$/, 'sale');
  },
  async 'a snapshot, which has the same system identifier and object ids'({ url }) {
    const dataDir = join(scratchFolder(), 'snapshot');
    await run(join(findPostgres(), 'pg_basebackup'), ['-d', url, '-D', dataDir, '--checkpoint=fast', '--no-sync']);
    // As root, the server runs as `nobody`.
    if (process.getuid() === 0) await run('chown', ['-R', '65534:65534', dataDir]);
    return (await stoppedAfterTest(startPostgres({ dataDir }))).url.replace(/postgres$/, 'sale');
  },
};

describe.runIf(realServers)("a copy of a database that shares the original's Redis", () => {
  const system = useSystem();

  test.each(Object.keys(COPIES))('runs none of its tasks, which its own functions still combine: %s', async (kind) => {
    const server = await stoppedAfterTest(startPostgres({ dataDir: join(scratchFolder(), 'original') }));
    const DATABASE_URL = server.url.replace(/postgres$/, 'sale');
    await query(server.url, 'CREATE DATABASE sale');
    await migrate(DATABASE_URL);
    const sale = await seedSale(await system.deploy({ DATABASE_URL }));
    const [waiting, inCopy, inOriginal] = sale.ids;
    const copyUrl = await COPIES[kind](server);

    // This waiter joins the queue, and from then on sees the lock as held: only another holder can serve it.
    const tap = await system.tapUpstash();
    let asleep = false;
    tap.handle = async (call, forward) => {
      if (asleep && call === 'acquire') return Response.json({ result: [0] });
      const reply = await forward();
      if (call === 'acquire' && (await reply.clone().json()).result) asleep = true;
      return reply;
    };
    const waiter = await system.deploy({ DATABASE_URL, UPSTASH_REDIS_REST_URL: tap.url, LOCK_WAIT_MS: '20000' });
    const copy = await system.deploy({ DATABASE_URL: copyUrl });
    // Another function, which reaches the same database by another address.
    const sibling = await system.deploy({ DATABASE_URL: (await system.tapPostgres(DATABASE_URL)).url });
    await system.redis.set(sale.lockKey, '1');
    const reply = waiter.as(sale.ann).approve(waiting);
    await expect.poll(() => asleep).toBe(true);
    await system.redis.del(sale.lockKey);

    expect((await copy.as(sale.bob).approve(inCopy)).body.outcome).toBe('approved');
    expect(await approvedIn(copyUrl)).toEqual([inCopy]);
    expect(await approvedIn(DATABASE_URL)).toEqual([]);

    await sibling.as(sale.bob).post('/v1/applications/approve', { applicationIds: [inOriginal] });
    expect((await reply).body).toMatchObject({ outcome: 'approved', quota: { used: 1 } });
    expect(await approvedIn(DATABASE_URL)).toEqual([waiting, inOriginal]);
    expect(await query(DATABASE_URL, 'SELECT DISTINCT xmin::text FROM decisions')).toHaveLength(1);
  });
});

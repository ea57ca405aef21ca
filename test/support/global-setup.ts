import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { migrate } from '../../shared/platform/db/migrate.js';
import { startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { startIssuer } from '../../tools/local/issuer.js';
import { findPostgres, startPostgres } from '../../tools/local/postgres.js';
import { findRedis } from '../../tools/local/redis.js';

/** Once for a run, however many projects ask: a signing key, and a migrated database for each test file to copy. */
export default async function setup({ vitest }) {
  if (vitest.getProvidedContext().folder) return;
  const folder = await mkdtemp(join(tmpdir(), 'checklock-tests-'));
  await (await startIssuer({ keyFile: join(folder, 'key.pem') })).stop();
  const [real, dataDir] = [findPostgres(), join(folder, 'postgres')];
  const settings = { max_connections: '500', fsync: 'off', full_page_writes: 'off' };
  const postgres = await (real ? startPostgres({ dataDir, settings }) : startEmbeddedPostgres(dataDir));
  await migrate(postgres.url.replace(/postgres$/, real ? 'template1' : 'postgres'));
  if (!real) await postgres.stop();
  if (!real || !findRedis()) {
    console.log('Some tests need real servers and are skipped. To run them: apt install postgresql redis-server');
  }
  vitest.provide('folder', folder);
  vitest.provide('postgresUrl', real ? postgres.url : '');

  return async () => {
    if (real) await postgres.stop();
    await rm(folder, { recursive: true, force: true });
  };
}

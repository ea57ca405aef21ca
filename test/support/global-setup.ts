import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { migrate } from '../../shared/platform/db/migrate.js';
import { buildFunctions } from '../../tools/build/functions.js';
import { findPostgres, startPostgres } from '../../tools/local/postgres.js';
import { findRedis } from '../../tools/local/redis.js';

/** One PostgreSQL for all test files, each of which clones its migrated template, and one build of the functions. */
export default async function setup(project) {
  const folder = await mkdtemp(join(tmpdir(), 'checklock-tests-'));
  const settings = { max_connections: '300', fsync: 'off' };
  const postgres = findPostgres() && (await startPostgres({ dataDir: join(folder, 'postgres'), settings }));
  if (postgres) await migrate(postgres.url.replace(/postgres$/, 'template1'));
  if (!postgres || !findRedis()) {
    console.log('Some tests need real servers and are skipped. To run them: apt install postgresql redis-server');
  }
  project.provide('postgresUrl', postgres ? postgres.url : '');
  project.provide('bundles', await buildFunctions(join(folder, 'functions')));

  return async () => {
    if (postgres) await postgres.stop();
    await rm(folder, { recursive: true, force: true });
  };
}

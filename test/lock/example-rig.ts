import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { Redis } from 'ioredis';
import pg from 'pg';
import { expect, inject, onTestFinished } from 'vitest';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';
import { LOOPBACK } from '../../tools/local/loopback.js';
import { startRedis } from '../../tools/local/redis.js';
import { startUpstashFront } from '../../tools/local/upstash-front.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';
import { startFunctionProcess } from '../support/function-process.js';

const WITHOUT_POSTGRES = [
  ['postgres: pool,', ''],
  ['{ db }) =>', '_context, _options, db = pool) =>'],
];

/** The edits that make each variant from an example's text. */
const VARIANTS = {
  'as written': [],
  // On a busy machine calls to Redis time out, and the default pause would outlast a caller's tries.
  'with a short pause': [['_REST_TOKEN }', '_REST_TOKEN, maxPauseMs: 100 }']],
  'without postgres': WITHOUT_POSTGRES,
  'on @upstash/lock': [...WITHOUT_POSTGRES, ["'checklock/lock'", "'../../test/lock/example-upstash-lock.ts'"]],
};

/** Each example's file of handlers, their names, and the file that names its table. */
const EXAMPLES = {
  'own-table': ['handlers/own-table.ts', ['handler']],
  'claim-voucher': ['handlers/claim-voucher.ts', ['handler']],
  'own-service': ['own-service/handlers.ts', ['single', 'bulk', 'queue'], 'own-service/entries.ts'],
};

const read = (file) => readFile(join(PACKAGE_ROOT, 'examples', file), 'utf8');

export const tableOf = async (file) => /CREATE TABLE .*/.exec(await read(file))[0];

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** An example, with a Redis of its own and a database that has only the table that it names. */
export async function startExample(name, variant = 'as written') {
  const [file, handlers, tableFile = file] = EXAMPLES[name];
  let source = await read(file);
  for (const [from, to] of VARIANTS[variant]) {
    expect(source).toContain(from);
    source = source.replace(from, to);
  }
  const outfile = join(scratchFolder(), 'example.cjs');
  await build({
    stdin: { contents: source, loader: 'ts', resolveDir: dirname(join(PACKAGE_ROOT, 'examples', file)) },
    alias: { 'checklock/lock': './shared/lock/index.ts' },
    external: ['pg-native'],
    bundle: true,
    platform: 'node',
    outfile,
  });
  const bundles = {};
  for (const handler of handlers) {
    bundles[handler] = join(dirname(outfile), `${handler}.mjs`);
    await writeFile(bundles[handler], `import all from './example.cjs'; export const handler = all.${handler};`);
  }

  const database = `own_${randomUUID().replaceAll('-', '')}`;
  await (await connect(inject('postgresUrl'))).query(`CREATE DATABASE ${database} TEMPLATE template0`);
  const url = inject('postgresUrl').replace(/postgres$/, database);
  const observer = await connect(url);
  const sql = async (text) => (await observer.query(text)).rows;
  await sql(await tableOf(tableFile));

  const server = await stoppedAfterTest(startRedis());
  const front = await stoppedAfterTest(startUpstashFront({ redis: server }));
  const redis = new Redis({ host: LOOPBACK, port: server.port, retryStrategy: () => null }).on('error', () => {});
  onTestFinished(() => redis.disconnect());

  const env = {
    DATABASE_URL: `${url}?application_name=example`,
    UPSTASH_REDIS_REST_URL: front.url,
    UPSTASH_REDIS_REST_TOKEN: front.token,
    LOCK_SECRET: randomUUID(),
  };
  const spawn = (more) => stoppedAfterTest(startFunctionProcess(bundles, { ...env, ...more }));
  return {
    sql,
    env,
    redis,
    stopRedis: server.stop,
    connect: () => connect(url),
    processes: (count, more = {}) => Promise.all(Array.from({ length: count }, () => spawn(more))),
    /** How many connections the example has open, of those that meet the condition. */
    async connections(where = 'true') {
      const own = "datname = current_database() AND application_name = 'example'";
      return (await sql(`SELECT count(*)::int FROM pg_stat_activity WHERE ${own} AND ${where}`))[0].count;
    },
  };
}

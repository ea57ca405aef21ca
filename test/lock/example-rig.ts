import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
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

const GUARD = 'await lease.guard(client);';

/** The edits that make each variant from an example's text. */
const VARIANTS = {
  'as written': [],
  'without guard': [[GUARD, '']],
  'on @upstash/lock': [
    [GUARD, ''],
    ["'checklock/lock'", "'./test/lock/example-upstash-lock.ts'"],
  ],
};

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** An example of examples/handlers, with a Redis of its own and a database that has only the table that it names. */
export async function startExample(name, variant = 'as written') {
  let source = await readFile(join(PACKAGE_ROOT, `examples/handlers/${name}.ts`), 'utf8');
  for (const [from, to] of VARIANTS[variant]) {
    expect(source).toContain(from);
    source = source.replace(from, to);
  }
  const outfile = join(scratchFolder(), 'example.cjs');
  await build({
    stdin: { contents: source, loader: 'ts', resolveDir: PACKAGE_ROOT },
    alias: { 'checklock/lock': './shared/lock/index.ts' },
    external: ['pg-native'],
    bundle: true,
    platform: 'node',
    outfile,
  });

  const database = `own_${randomUUID().replaceAll('-', '')}`;
  await (await connect(inject('postgresUrl'))).query(`CREATE DATABASE ${database} TEMPLATE template0`);
  const url = inject('postgresUrl').replace(/postgres$/, database);
  const observer = await connect(url);
  const sql = async (text) => (await observer.query(text)).rows;
  await sql(/CREATE TABLE .*/.exec(source)[0]);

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
  const spawn = (more) => stoppedAfterTest(startFunctionProcess({ example: outfile }, { ...env, ...more }));
  return {
    sql,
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

import { randomUUID } from 'node:crypto';
import { Redis } from '@upstash/redis';
import pg from 'pg';
import { afterAll, beforeAll, inject, onTestFinished, vi } from 'vitest';
import { migrate } from '../../shared/platform/db/migrate.js';
import { startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { startIssuer } from '../../tools/local/issuer.js';
import { LOCAL_AWS, startQueue } from '../../tools/local/queue.js';
import { startRedis } from '../../tools/local/redis.js';
import { startUpstashFront } from '../../tools/local/upstash-front.js';
import { withPostgres, withRedis } from '../local/servers.js';
import { clientOf } from './client.js';
import { lambdaContext } from './events.js';
import { startFunctionProcess } from './function-process.js';
import { startPostgresTap } from './postgres-tap.js';
import { startUpstashTap } from './upstash-tap.js';

/** For tests that need two database sessions at once, or a real Redis. */
export const realServers = withPostgres && withRedis;

async function createDatabase(stops) {
  if (!withPostgres) {
    const embedded = await startEmbeddedPostgres();
    stops.push(embedded.stop);
    await migrate(embedded.url);
    return embedded.url;
  }
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const admin = new pg.Client(inject('postgresUrl'));
  await admin.connect();
  await admin.query(`CREATE DATABASE ${name}`).finally(() => admin.end());
  return inject('postgresUrl').replace(/postgres$/, name);
}

let loads = 0;

/** A new instance of a function, as its entry point builds it from these settings. */
async function loadFunction(name, settings) {
  for (const [setting, value] of Object.entries(settings)) vi.stubEnv(setting, value as string);
  return import(/* @vite-ignore */ `../../functions/${name}.ts?load=${loads++}`).finally(vi.unstubAllEnvs);
}

async function loadFunctions(settings) {
  const handlers = {};
  const publish = settings.EVENTS_TOPIC_ARN ? ['publish'] : [];
  for (const name of ['approve-single', 'approve-batch', 'approve-queue', 'api', 'sweep', ...publish])
    handlers[name] = (await loadFunction(name, settings)).handler;
  return (name, event, timeoutMs) => handlers[name](event, lambdaContext(timeoutMs));
}

async function startSystem(stops) {
  const started = async (starting) => {
    const service = await starting;
    stops.push(service.stop);
    return service;
  };
  const databaseUrl = await createDatabase(stops);
  const front = await started(startUpstashFront({ redis: withRedis ? await started(startRedis()) : 'embedded' }));
  const [issuer, queue] = await Promise.all([started(startIssuer()), started(startQueue())]);
  const pool = new pg.Pool({ connectionString: databaseUrl }).on('error', () => {});
  stops.push(() => pool.end());

  const settings = {
    DATABASE_URL: databaseUrl,
    DATABASE_POOL_SIZE: '10',
    UPSTASH_REDIS_REST_URL: front.url,
    UPSTASH_REDIS_REST_TOKEN: front.token,
    SQS_QUEUE_URL: queue.url,
    JWT_ISSUER: issuer.issuer,
    JWT_AUDIENCE: issuer.audience,
    JWT_JWKS_URL: issuer.jwksUrl,
    LOG_LEVEL: 'SILENT',
    ...LOCAL_AWS,
  };
  const forThisTest = (service) => {
    onTestFinished(service.stop);
    return service;
  };
  const deploy = async (overrides = {}) => clientOf(await loadFunctions({ ...settings, ...overrides }), issuer);

  return {
    ...(await deploy()),
    settings,
    issuer,
    queue,
    redis: new Redis({
      url: front.url,
      token: front.token,
      automaticDeserialization: false,
      enableAutoPipelining: false,
    }),
    sql: async (text, values?) => (await pool.query(text, values)).rows,
    /** Opens a transaction that lasts until the returned function is called, or the test ends. */
    async inOpenTransaction(text, values?, url = databaseUrl) {
      const client = new pg.Client(url);
      await client.connect();
      onTestFinished(() => client.end());
      await client.query('BEGIN');
      await client.query(text, values);
      return () => client.query('COMMIT');
    },
    /** More instances of the functions, in this process. */
    deploy,
    load: (name, overrides = {}) => loadFunction(name, { ...settings, ...overrides }),
    /** The bundled functions in a process of their own. */
    async spawn(overrides = {}) {
      const env = { ...settings, LOG_LEVEL: 'INFO', ...overrides };
      const { migrate: _, console: __, publish, ...bundles } = inject('bundles');
      if (env.EVENTS_TOPIC_ARN) bundles.publish = publish;
      const child = forThisTest(await startFunctionProcess(bundles, env));
      const logs = () => child.output.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
      return { ...child, ...clientOf(child.invoke, issuer), logs };
    },
    tapPostgres: async (url = databaseUrl) => forThisTest(await startPostgresTap(url)),
    tapUpstash: async () => forThisTest(await startUpstashTap(front)),
  };
}

/** A database, a Redis, a queue and the real handlers, for the tests of one file. */
export function useSystem() {
  const system = {} as Awaited<ReturnType<typeof startSystem>>;
  const stops = [];
  beforeAll(async () => void Object.assign(system, await startSystem(stops)));
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
  });
  return system;
}

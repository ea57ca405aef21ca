import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Redis } from '@upstash/redis';
import pg from 'pg';
import { afterAll, beforeAll, expect, inject, onTestFinished, test as plainTest, vi } from 'vitest';
import { WHICH_DATABASE } from '../../shared/approvals/recent-facts.js';
import { Seal } from '../../shared/lock/seal.js';
import { buildFunctions, functionNames } from '../../tools/build/functions.js';
import { startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { startIssuer } from '../../tools/local/issuer.js';
import { LOCAL_AWS, startQueue } from '../../tools/local/queue.js';
import { startRedis } from '../../tools/local/redis.js';
import { Teardown } from '../../tools/local/teardown.js';
import { startUpstashFront } from '../../tools/local/upstash-front.js';
import { query, realServers, stoppedAfterTest, withPostgres, withRedis } from '../local/servers.js';
import { clientOf } from './client.js';
import { lambdaContext } from './events.js';
import { startFunctionProcess } from './function-process.js';
import { startPostgresTap } from './postgres-tap.js';
import { seedSale } from './sale.js';
import { startUpstashTap } from './upstash-tap.js';

export { realServers };

async function createDatabase(teardown) {
  const [name, server] = [`test_${randomUUID().replaceAll('-', '')}`, inject('postgresUrl')];
  if (!withPostgres) {
    const dataDir = join(inject('folder'), name);
    await cp(join(inject('folder'), 'postgres'), dataDir, { recursive: true });
    teardown.add({ stop: () => rm(dataDir, { recursive: true }) });
    return teardown.add(await startEmbeddedPostgres(dataDir)).url;
  }
  await query(server, `CREATE DATABASE ${name}`);
  // Nothing closes a handler's pool, and this process goes on to other files.
  const disconnect = 'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1';
  teardown.add({ stop: () => query(server, disconnect, [name]) });
  return server.replace(/postgres$/, name);
}

/** Built by the first test of a run that needs them. If several build at once, the first to finish is kept. */
async function bundles() {
  const [built, own] = ['bundles', randomUUID()].map((name) => join(inject('folder'), name));
  if (!existsSync(built)) {
    await buildFunctions(own);
    await rename(own, built).catch((error) => existsSync(built) || Promise.reject(error));
  }
  return Object.fromEntries(functionNames().map((name) => [name, join(built, name, 'index.mjs')]));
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

async function startSystem(teardown) {
  const databaseUrl = await createDatabase(teardown);
  const redis = withRedis ? teardown.add(await startRedis()) : 'embedded';
  const front = teardown.add(await startUpstashFront({ redis }));
  const issuer = teardown.add(await startIssuer({ keyFile: join(inject('folder'), 'key.pem') }));
  const queue = teardown.add(await startQueue());
  const pool = new pg.Pool({ connectionString: databaseUrl }).on('error', () => {});
  teardown.add({ stop: () => pool.end() });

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
  const deploy = async (overrides = {}) => clientOf(await loadFunctions({ ...settings, ...overrides }), issuer);

  const client = await deploy();

  return {
    ...client,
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
      const { migrate: _, console: __, publish, ...serving } = await bundles();
      if (env.EVENTS_TOPIC_ARN) serving.publish = publish;
      const child = await stoppedAfterTest(startFunctionProcess(serving, env));
      const logs = () => child.output.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
      return { ...child, ...clientOf(child.invoke, issuer), logs };
    },
    tapPostgres: (url = databaseUrl) => stoppedAfterTest(startPostgresTap(url)),
    tapUpstash: () => stoppedAfterTest(startUpstashTap(front)),
    /** The waiters of a sale's lock, in Redis. */
    async queueOf({ lockKey }) {
      const seal = new Seal(
        (await this.sql(`SELECT secret || ${WHICH_DATABASE} AS secret FROM installation`))[0].secret,
      );
      const key = seal.queueKey(lockKey);
      const entries = () => this.redis.zrange<string[]>(key, 0, -1);
      return { seal, key, entries, reaches: (size) => expect.poll(entries).toHaveLength(size) };
    },
    read: async (id) => (await client.operator.get(`/v1/applications/${id}`)).body,
    /** Starts a call on new instances, and returns once its transaction stands still before `statement`. */
    async pausedBefore(statement, call) {
      const tap = await this.tapPostgres();
      const gate = tap.holdBefore(statement);
      const reply = call(await deploy({ DATABASE_URL: tap.url }));
      await gate.reached;
      return { reply, resume: gate.open };
    },
    /** More instances, and the tap through which they reach Redis. */
    async throughUpstash(overrides = {}) {
      const tap = await this.tapUpstash();
      return { tap, ...(await deploy({ UPSTASH_REDIS_REST_URL: tap.url, ...overrides })) };
    },
  };
}

let latest: ReturnType<typeof useSystem>;

/** A test that asks for `sale` gets a new one, with the defaults of `seedSale`, in the system that started last. */
export const test = plainTest.extend('sale', () => seedSale(latest));

/** A database, a Redis, a queue and the real handlers, for the tests of one file. */
export function useSystem() {
  const system = {} as Awaited<ReturnType<typeof startSystem>>;
  const teardown = new Teardown();
  beforeAll(async () => {
    latest = Object.assign(system, await startSystem(teardown));
  });
  afterAll(() => teardown.run());
  return system;
}

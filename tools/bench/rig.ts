import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import pg from 'pg';
import { migrate } from '../../shared/platform/db/migrate.js';
import type { Environment } from '../../shared/platform/settings.js';
import { httpEvent, parseReply } from '../../test/support/events.js';
import { type FunctionProcess, startFunctionProcess } from '../../test/support/function-process.js';
import { buildFunctions } from '../build/functions.js';
import { startIssuer } from '../local/issuer.js';
import { LOOPBACK } from '../local/loopback.js';
import { startPostgres } from '../local/postgres.js';
import { LOCAL_AWS, startQueue } from '../local/queue.js';
import { startRedis } from '../local/redis.js';
import type { Teardown } from '../local/teardown.js';
import type { Network } from './network.js';
import { NEWCOMER, OPERATOR, REVIEWER, Sale } from './sale.js';

export const DELAY_MS = 2;

export type User = typeof REVIEWER | typeof NEWCOMER | typeof OPERATOR;

export interface Rig {
  folder: string;
  teardown: Teardown;
  bundles: Record<string, string>;
  /** Straight to Redis, for its counts. */
  redis: Redis;
  farRedisPort: number;
  /** A port that leads to the given one through the delay. */
  delayed(port: number): Promise<number>;
  /** How many there have been on the delayed connections to PostgreSQL and Redis. HTTP calls are not among them. */
  roundTrips(): Promise<number>;
  /** A new database with one sale in it. Its commits, and no other database's, take `commitDelayMs` longer. */
  newSale(commitDelayMs?: number): Promise<Stage>;
}

export interface Stage {
  sale: Sale;
  /** The functions' settings, with the network delay (`far`) and without it (`near`). */
  far: Environment;
  near: Environment;
  /** Starts bundled functions in a process of their own. */
  spawn(names: string[], settings: Environment): Promise<Handlers>;
}

export interface Handlers extends FunctionProcess {
  /** A request that has to succeed. */
  call<Body>(userId: User, method: string, url: string, body?: unknown): Promise<Body>;
}

/** Real PostgreSQL, with fsync on, and real Redis, each reachable directly or through a delaying proxy. */
export async function startRig(teardown: Teardown): Promise<Rig> {
  const folder = await mkdtemp(join(tmpdir(), 'checklock-bench-'));
  teardown.add({ stop: () => rm(folder, { recursive: true, force: true }) });
  const settings = { max_connections: '700', shared_buffers: '1GB', max_wal_size: '4GB' };
  const postgres = teardown.add(await startPostgres({ dataDir: join(folder, 'postgres'), settings }));
  const redisServer = teardown.add(await startRedis());
  const issuer = teardown.add(await startIssuer());
  const queue = teardown.add(await startQueue());
  const bundles = await buildFunctions(join(folder, 'functions'));
  const tokens = {
    [REVIEWER]: await issuer.sign(REVIEWER),
    [NEWCOMER]: await issuer.sign(NEWCOMER),
    [OPERATOR]: await issuer.sign(OPERATOR, { operator: true }),
  };

  const child = fork(
    fileURLToPath(new URL('network.ts', import.meta.url)),
    [DELAY_MS, postgres.port, redisServer.port].map(String),
  );
  teardown.add({ stop: () => void child.kill() });
  const [network] = (await once(child, 'message')) as [Network];
  const redis = new Redis(redisServer.port, LOOPBACK);
  teardown.add({ stop: () => redis.disconnect() });

  function poolOn(connectionString: string): pg.Pool {
    const pool = new pg.Pool({ connectionString }).on('error', () => {});
    teardown.add({ stop: () => pool.end() });
    return pool;
  }

  async function spawn(names: string[], env: Environment): Promise<Handlers> {
    const chosen = Object.fromEntries(Object.entries(bundles).filter(([name]) => names.includes(name)));
    const handlers = teardown.add(await startFunctionProcess(chosen, env));
    return {
      ...handlers,
      async call(userId, method, url, body) {
        const { name, event } = httpEvent(method, url, { token: tokens[userId], body });
        const reply = parseReply(await handlers.invoke(name, event));
        if (reply.status >= 300) throw new Error(`${method} ${url}: ${JSON.stringify(reply.body)}`);
        return reply.body;
      },
    };
  }

  const admin = poolOn(postgres.url);
  let databases = 0;
  async function newSale(commitDelayMs = 0): Promise<Stage> {
    const name = `bench${++databases}`;
    const databaseUrl = (port: number): string => `postgres://postgres@${LOOPBACK}:${port}/${name}`;
    await admin.query(`CREATE DATABASE ${name}`);
    await admin.query(`ALTER DATABASE ${name} SET commit_delay = ${Math.round(commitDelayMs * 1_000)}`);
    await admin.query(`ALTER DATABASE ${name} SET commit_siblings = 0`);
    await migrate(databaseUrl(postgres.port));
    const through = (postgresPort: number, upstashPort: number): Environment => ({
      DATABASE_URL: databaseUrl(postgresPort),
      UPSTASH_REDIS_REST_URL: `http://${LOOPBACK}:${upstashPort}`,
      UPSTASH_REDIS_REST_TOKEN: network.token,
      SQS_QUEUE_URL: queue.url,
      JWT_ISSUER: issuer.issuer,
      JWT_AUDIENCE: issuer.audience,
      JWT_JWKS_URL: issuer.jwksUrl,
      ...LOCAL_AWS,
    });
    return {
      sale: await Sale.create(poolOn(databaseUrl(postgres.port))),
      far: through(network.far.postgres, network.far.upstash),
      near: through(postgres.port, network.near.upstash),
      spawn,
    };
  }

  async function askNetwork(question: number | 'roundTrips'): Promise<number> {
    child.send(question);
    return (await once(child, 'message'))[0];
  }

  return {
    folder,
    teardown,
    bundles,
    redis,
    farRedisPort: network.far.redis,
    delayed: askNetwork,
    roundTrips: () => askNetwork('roundTrips'),
    newSale,
  };
}

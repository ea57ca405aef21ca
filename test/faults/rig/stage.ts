import { fileURLToPath } from 'node:url';
import { LOOPBACK } from '../../../tools/local/loopback.js';
import { LOCAL_AWS } from '../../../tools/local/queue.js';
import type { Teardown } from '../../../tools/local/teardown.js';
import { startFunctionProcess } from '../../support/function-process.js';
import type { Random } from '../random.js';
import type { SeedOptions } from '../run-seed.js';
import { startPostgresProxy } from './postgres-proxy.js';
import { startRedisProxy } from './redis-proxy.js';
import type { Servers } from './servers.js';
import { startUnrulyQueue } from './unruly-queue.js';
import { startUnrulyTopic } from './unruly-topic.js';

export const DEFAULT_LEASE_MS = 3_000;
export const SHORT_LEASE_MS = 400;
export const WAIT_MS = 600;
const FUNCTIONS = ['approve-single', 'approve-batch', 'approve-queue', 'api', 'sweep', 'publish'];

type Profile = { leaseMs: number; required: boolean };

// Short leases fit many lost ones into a run. One handler keeps the default, so that recovery is judged against that.
const PROFILES: Profile[] = [
  { leaseMs: DEFAULT_LEASE_MS, required: false },
  { leaseMs: SHORT_LEASE_MS, required: false },
  { leaseMs: SHORT_LEASE_MS, required: true },
];

export type Stage = Awaited<ReturnType<typeof startStage>>;
export type Handler = Stage['handlers'][number];

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** One seed's database, queue and handlers. Each handler is a process with its own way to each server. */
export async function startStage(
  servers: Servers,
  teardown: Teardown,
  random: Random,
  { classic, faultless }: SeedOptions,
) {
  const database = teardown.add(await servers.createDatabase());
  // The recipe has nothing but its lock between it and an overshoot.
  if (classic) await database.pool.query('ALTER TABLE quotas DROP CONSTRAINT never_over_quota');
  const queue = teardown.add(await startUnrulyQueue(random));
  const topic = teardown.add(await startUnrulyTopic(random.fork('topic')));
  const { issuer } = servers;
  const bundles = {
    clock: beside('clock.mjs'),
    ...Object.fromEntries(FUNCTIONS.map((name) => [name, servers.bundles[name] as string])),
    ...(classic && { 'approve-single': beside('classic-recipe.mjs') }),
  };
  const redisState = { split: false };

  async function startHandler({ leaseMs, required }: Profile, index: number) {
    const postgres = teardown.add(await startPostgresProxy(servers.postgresPort));
    const redis = teardown.add(await startRedisProxy(servers.redisSides, () => redisState.split));
    const env = {
      DATABASE_URL: database.urlOn(postgres.port),
      DATABASE_POOL_SIZE: '4',
      UPSTASH_REDIS_REST_URL: `http://${LOOPBACK}:${redis.port}`,
      UPSTASH_REDIS_REST_TOKEN: 'local',
      SQS_QUEUE_URL: queue.url,
      JWT_ISSUER: issuer.issuer,
      JWT_AUDIENCE: issuer.audience,
      JWT_JWKS_URL: issuer.jwksUrl,
      // A lease that a busy machine outlasts would be a fault.
      LOCK_LEASE_MS: String(faultless ? 120_000 : leaseMs),
      LOCK_WAIT_MS: String(WAIT_MS),
      LOCK_REQUIRED: String(required),
      LOG_LEVEL: 'SILENT',
      POWERTOOLS_METRICS_DISABLED: 'true',
      ...topic.settings,
      ...LOCAL_AWS,
    };
    const spawn = async () => ({ ...teardown.add(await startFunctionProcess(bundles, env)), calls: 0, killed: false });
    return { index, leaseMs, postgres, redis, spawn, process: await spawn() };
  }

  return {
    servers,
    db: database.pool,
    queue,
    topic,
    redisState,
    handlers: await Promise.all(PROFILES.map(startHandler)),
  };
}

import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import pg from 'pg';
import { migrate } from '../../../shared/platform/db/migrate.js';
import { buildFunctions } from '../../../tools/build/functions.js';
import { startIssuer } from '../../../tools/local/issuer.js';
import { LOOPBACK } from '../../../tools/local/loopback.js';
import { startPostgres } from '../../../tools/local/postgres.js';
import { startRedis } from '../../../tools/local/redis.js';
import type { Teardown } from '../../../tools/local/teardown.js';
import { installWitness } from './witness.js';

// The server is crashed but the machine never is, so what was written survives without fsync.
const SETTINGS = { track_commit_timestamp: 'on', fsync: 'off' };

export type Servers = Awaited<ReturnType<typeof startServers>>;

/** A PostgreSQL and a Redis that are the run's own to break, with the token issuer and the bundles. */
export async function startServers(teardown: Teardown) {
  const folder = await mkdtemp(join(tmpdir(), 'checklock-faults-'));
  teardown.add({ stop: () => rm(folder, { recursive: true, force: true }) });
  const dataDir = join(folder, 'postgres');
  let postgres = await startPostgres({ dataDir, settings: SETTINGS });
  teardown.add({ stop: () => postgres.stop() });
  let redis = await startRedis();
  teardown.add({ stop: () => redis.stop() });

  const urlOf = (name: string, port = postgres.port) => `postgres://postgres@${LOOPBACK}:${port}/${name}`;
  const poolOn = (name: string) =>
    new pg.Pool({ connectionString: urlOf(name), application_name: 'fault run' })
      .on('error', () => {})
      .on('connect', (client) => client.on('error', () => {}));
  const admin = poolOn('postgres');
  teardown.add({ stop: () => admin.end() });

  // While Redis is away a command fails at once, and is never kept to land later.
  async function connectRedis(db: number): Promise<Redis> {
    const client = new Redis(redis.port, LOOPBACK, {
      db,
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      retryStrategy: () => 20,
    }).on('error', () => {});
    teardown.add({ stop: () => client.disconnect() });
    await client.connect();
    return client;
  }

  let databases = 0;
  let restarted = Promise.resolve();
  return {
    issuer: teardown.add(await startIssuer()),
    bundles: await buildFunctions(join(folder, 'functions')),
    postgresPort: postgres.port,
    /** Two key spaces. The second stands for the other half of a split Redis. */
    redisSides: [await connectRedis(0), await connectRedis(1)] as const,

    async createDatabase() {
      const name = `faults${++databases}`;
      await admin.query(`CREATE DATABASE ${name}`);
      await migrate(urlOf(name));
      const pool = poolOn(name);
      await installWitness(pool);
      return {
        pool,
        urlOn: (port: number) => urlOf(name, port),
        async stop() {
          await pool.end();
          await admin.query(`DROP DATABASE ${name} WITH (FORCE)`);
        },
      };
    },

    /** `onDown` is called as the server is told to go. Restarts take turns. */
    restartPostgres(how: 'shutdown' | 'crash', onDown: () => void): Promise<void> {
      restarted = restarted.then(async () => {
        const pid = Number.parseInt(await readFile(join(dataDir, 'postmaster.pid'), 'utf8'), 10);
        onDown();
        if (how === 'crash') process.kill(pid, 'SIGQUIT');
        await (how === 'crash' ? postgres.ended : postgres.stop());
        postgres = await startPostgres({ dataDir, port: postgres.port, settings: SETTINGS });
      });
      return restarted;
    },

    async restartRedis(): Promise<void> {
      await redis.stop();
      redis = await startRedis({ port: redis.port });
    },
  };
}

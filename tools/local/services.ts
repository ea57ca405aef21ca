import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { DataFolder } from './data-folder.js';
import { type Issuer, readKey, startIssuer } from './issuer.js';
import { freePort, LOOPBACK } from './loopback.js';
import { findPostgres, startPostgres } from './postgres.js';
import type { Program } from './program.js';
import { type AwsSettings, LOCAL_AWS, startQueue } from './queue.js';
import { findRedis, startRedis } from './redis.js';
import { startSignIn } from './sign-in.js';
import { startSolr } from './solr.js';
import type { Teardown } from './teardown.js';
import { type LocalTopic, startTopic } from './topic.js';
import { startUpstashFront } from './upstash-front.js';

/** What a `provide…` function needs. Each uses the service that the environment names, or else starts one. */
export interface ServiceContext {
  env: NodeJS.ProcessEnv;
  servers: boolean;
  solr: boolean;
  folder: DataFolder;
  teardown: Teardown;
  /** Stops the stack if this program exits. */
  watch(name: string, program: Program): void;
}

export interface Database {
  url: string;
  /** Separate from the URL, so that the gateway can load while the database starts. */
  start(): Promise<void>;
}

/** Reports every program that `--servers` is missing, before anything is started. */
export function requireServers(env: NodeJS.ProcessEnv): void {
  const missing = [
    ...(env.DATABASE_URL || findPostgres() ? [] : ['PostgreSQL (initdb and postgres)']),
    ...(env.UPSTASH_REDIS_REST_URL || findRedis() ? [] : ['Redis (redis-server)']),
  ];
  if (missing.length === 0) return;
  throw new Error(
    `--servers needs ${missing.join(' and ')} on PATH. Install from your system's packages or from ` +
      'environment.yml, or leave out --servers to use the embedded ones.',
  );
}

export async function provideDatabase({ env, servers, folder, teardown, watch }: ServiceContext): Promise<Database> {
  if (env.DATABASE_URL) return { url: env.DATABASE_URL, start: async () => {} };
  const port = await freePort();
  return {
    url: `postgres://postgres@${LOOPBACK}:${port}/postgres`,
    async start() {
      if (servers) return watch('PostgreSQL', teardown.add(await startPostgres({ dataDir: folder.postgres, port })));
      const { startEmbeddedPostgres } = await import('./embedded-postgres.js');
      teardown.add(await startEmbeddedPostgres(folder.embeddedPostgres, port));
    },
  };
}

export async function provideRedis(context: ServiceContext): Promise<{ url: string; token: string }> {
  const { env, servers, teardown } = context;
  if (env.UPSTASH_REDIS_REST_URL) {
    if (!env.UPSTASH_REDIS_REST_TOKEN) throw new Error('UPSTASH_REDIS_REST_URL needs UPSTASH_REDIS_REST_TOKEN too.');
    return { url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN };
  }
  // Redis is not watched: approvals go on without it, and that is worth being able to try.
  const redis = servers ? teardown.add(await startRedis()) : 'embedded';
  return teardown.add(await startUpstashFront({ redis }));
}

/** The URL of a core, unless Solr is off. */
export async function provideSolr(context: ServiceContext): Promise<string | undefined> {
  const { env, servers, solr, folder, teardown } = context;
  if (env.SOLR_URL || !solr) return env.SOLR_URL || undefined;
  // Each database has an index of its own: in a shared one, Solr would drop writes with lower versions as stale.
  const named = env.DATABASE_URL && createHash('sha256').update(env.DATABASE_URL).digest('hex').slice(0, 12);
  const dataDir = join(folder.solr, named || (servers ? 'postgres' : 'pglite'));
  // Like Redis, Solr is not watched.
  return teardown.add(await startSolr({ dataDir })).url;
}

export async function provideQueue({ env, teardown }: ServiceContext): Promise<{ url: string; aws: AwsSettings }> {
  // The user's own AWS credentials are used only for a queue that they named.
  if (!env.SQS_QUEUE_URL) return { url: teardown.add(await startQueue()).url, aws: LOCAL_AWS };
  const aws = {
    ...LOCAL_AWS,
    AWS_REGION: env.AWS_REGION || LOCAL_AWS.AWS_REGION,
    AWS_ACCESS_KEY_ID: env.AWS_ACCESS_KEY_ID || LOCAL_AWS.AWS_ACCESS_KEY_ID,
    AWS_SECRET_ACCESS_KEY: env.AWS_SECRET_ACCESS_KEY || LOCAL_AWS.AWS_SECRET_ACCESS_KEY,
    AWS_SESSION_TOKEN: env.AWS_SESSION_TOKEN,
  };
  return { url: env.SQS_QUEUE_URL, aws };
}

/** Always a local topic, unless publishing is off. */
export async function provideTopic({ env, teardown }: ServiceContext): Promise<LocalTopic | undefined> {
  if (env.PUBLISH_EVENTS === 'false') return undefined;
  if (env.PUBLISH_EVENTS && env.PUBLISH_EVENTS !== 'true')
    throw new Error('PUBLISH_EVENTS must be one of false, true.');
  return teardown.add(await startTopic());
}

/** There is no `sign` when the environment names an identity provider, since only that can make tokens. */
export async function provideIssuer(
  context: ServiceContext,
  port: number,
): Promise<{ settings: Record<string, string>; sign?: Issuer['sign'] }> {
  const { env, folder, teardown } = context;
  if (env.JWT_ISSUER || env.JWT_JWKS_URL) return { settings: {} };
  const { issuer, audience, jwksUrl, sign } = teardown.add(await startIssuer({ keyFile: folder.signingKey }));
  const signIn = teardown.add(await startSignIn({ key: readKey(folder.signingKey), port }));
  // Our tokens have the default claims, so names meant for another provider's would lock everyone out.
  const names = [
    'AUDIENCE_CLAIM',
    'USER_CLAIM',
    'ROLES_CLAIM',
    'OPERATOR_ROLE',
    'READER_ROLE',
    'SUBMITTER_ROLE',
    'MACHINE_CLIENTS',
  ];
  const defaultClaims = Object.fromEntries(names.map((name) => [`JWT_${name}`, '']));
  const ours = { JWT_ISSUER: issuer, JWT_AUDIENCE: audience, JWT_JWKS_URL: jwksUrl };
  return { settings: { ...ours, ...defaultClaims, ...signIn.settings }, sign };
}

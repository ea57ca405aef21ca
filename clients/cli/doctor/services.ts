import { randomUUID } from 'node:crypto';
import { createRemoteJWKSet } from 'jose';
import { LockStore, newToken } from '../../../shared/lock/lock-store.js';
import { connectQueue } from '../../../shared/platform/aws/queue.js';
import { Database } from '../../../shared/platform/db/database.js';
import { pendingMigrations } from '../../../shared/platform/db/migrate.js';
import { type Environment, readSettings } from '../../../shared/platform/settings.js';
import { Solr } from '../../../shared/solr/solr.js';
import { LOCAL_AWS } from '../../../tools/local/queue.js';
import { connect } from '../api.js';
import { findLocalStack } from '../local-stack.js';
import { note } from '../output.js';
import { loadSettingsHere } from '../secrets.js';
import { type Check, type Finding, runChecks } from './check.js';

const LEASE_MS = 5_000;
const WORKER_TIMEOUT_S = 60;

/** Tries each service that the settings name, and changes nothing that lasts. */
export async function examineServices(): Promise<Finding[]> {
  const given = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value));
  const local = findLocalStack(process.env);
  if (local) note(`What is not set here is taken from the local stack at ${local.CHECKLOCK_URL}.`);
  else if (!given.DATABASE_URL) note('Export the settings to try, or start a local stack here with `checklock dev`.');
  const settings = await loadSettingsHere({ ...local, ...given });
  return runChecks([postgres({ deploying: false }), REDIS, JWKS, QUEUE, SOLR], settings);
}

/** Before a deployment, migrations may be missing: it runs them. */
export const postgres = ({ deploying }: { deploying: boolean }): Check<Environment> => ({
  name: 'PostgreSQL',
  mend: 'Check the user, password and host in DATABASE_URL, and that this machine may reach it and trusts its certificate (NODE_EXTRA_CA_CERTS). `checklock migrate` runs what is missing.',
  async run(env) {
    const db = new Database(readSettings(env, ['DATABASE_URL']).DATABASE_URL, 1);
    try {
      const [server] = await db.query<
        Record<'version' | 'readOnly' | 'encoding' | 'connections', string> & { mayCreate: boolean }
      >(
        `SELECT current_setting('server_version') AS version, current_setting('transaction_read_only') AS "readOnly",
           current_setting('server_encoding') AS encoding, current_setting('max_connections') AS connections,
           has_schema_privilege('public', 'CREATE') AS "mayCreate"`,
      );
      if (server?.readOnly === 'on') throw new Error('this server only reads; name the primary');
      if (server?.encoding !== 'UTF8') throw new Error(`the database is ${server?.encoding}; create it as UTF8`);
      const pending = await pendingMigrations(db);
      if (pending.length > 0 && !server.mayCreate)
        throw new Error('its user may not create tables in schema public; make that user the owner of the database');
      if (deploying)
        return `version ${server.version}, with ${server.connections} connections at most; migrations to run: ${pending.length}`;
      if (pending.length > 0) throw new Error(`not migrated: ${pending.join(', ')}`);
      return `version ${server.version}, migrated`;
    } finally {
      await db.end();
    }
  },
});

export const REDIS: Check<Environment> = {
  name: 'Redis',
  mend: 'Use the REST URL and the read-write token of an Upstash database that is within its plan.',
  async run(env) {
    const settings = readSettings(env, ['UPSTASH_REDIS_REST_URL', 'UPSTASH_REDIS_REST_TOKEN']);
    const store = new LockStore({ url: settings.UPSTASH_REDIS_REST_URL, token: settings.UPSTASH_REDIS_REST_TOKEN });
    const [key, queueKey, outcomeKey] = ['lock', 'queue', 'outcome'].map(
      (kind) => `checklock:doctor:${kind}:${randomUUID()}`,
    ) as [string, string, string];
    const [holder, waiter] = [newToken(), newToken()];
    const join = { queueKey, entry: 'entry', arrivalMs: 1 };

    const steps = [
      await store.acquire([key], holder, LEASE_MS, join),
      (await store.acquire([key], waiter, LEASE_MS, join)) ?? 'held',
      await store.acquire([key], holder, LEASE_MS, join),
      await store.release([key], waiter),
      await store.release([key], holder, { queueKey, outcomes: [[outcomeKey, 'done']], served: ['entry'] }),
      await store.read(key, outcomeKey),
    ];
    const expected = [[], 'held', ['entry'], false, true, [null, 'done']];
    if (JSON.stringify(steps) !== JSON.stringify(expected))
      throw new Error(`the lock's scripts gave ${JSON.stringify(steps)}`);
    return 'the lock was taken, waited for, handed over and released';
  },
};

export const JWKS: Check<Environment> = {
  name: 'JWKS',
  mend: "JWT_JWKS_URL is the `jwks_uri` in the provider's /.well-known/openid-configuration.",
  async run(env) {
    if (!env.JWT_JWKS_URL && findLocalStack(env)) {
      await (await connect({}, env)).call('getMe');
      return "the local stack accepts its own issuer's tokens";
    }
    const keySet = createRemoteJWKSet(
      new URL(readSettings(env, ['JWT_JWKS_URL', 'JWT_ISSUER', 'JWT_AUDIENCE']).JWT_JWKS_URL),
    );
    await keySet.reload();
    const keys = keySet.jwks()?.keys.filter(({ kty, use }) => kty !== 'oct' && use !== 'enc') ?? [];
    if (keys.length === 0) throw new Error('it has no public signing key');
    return `signing keys: ${keys.length}`;
  },
};

const QUEUE: Check<Environment> = {
  name: 'Queue',
  mend: 'Check SQS_QUEUE_URL, and export AWS_REGION and credentials that may call sqs:GetQueueAttributes.',
  async run(env) {
    const { SQS_QUEUE_URL } = readSettings(env, ['SQS_QUEUE_URL']);
    const aws = SQS_QUEUE_URL === findLocalStack(env)?.SQS_QUEUE_URL ? LOCAL_AWS : env;
    const attributes = await connectQueue({ ...aws, SQS_QUEUE_URL }).attributes();
    if (!attributes.RedrivePolicy)
      throw new Error('it has no dead-letter queue, so a malformed message would keep coming back');
    if (aws !== LOCAL_AWS && Number(attributes.VisibilityTimeout) < WORKER_TIMEOUT_S) {
      throw new Error(`its visibility timeout is under the worker's ${WORKER_TIMEOUT_S} s`);
    }
    return `messages waiting: ${attributes.ApproximateNumberOfMessages}`;
  },
};

export const SOLR: Check<Environment> = {
  name: 'Solr',
  mend: "SOLR_URL names a core or collection, with user:password@ for basic auth. It needs checklock's fields and update chain.",
  async run(env) {
    const { SOLR_URL } = readSettings(env, ['SOLR_URL']);
    if (!SOLR_URL) return 'off, since SOLR_URL is not set';
    const solr = new Solr(SOLR_URL);
    await Promise.all([
      solr.versions(['doctor']),
      solr.search({ batchIds: ['doctor'], words: ['doctor'] }, 1),
      solr.countApproved('doctor'),
    ]);
    if (!(await solr.guardsVersions()))
      throw new Error('it has no DocBasedVersionConstraintsProcessorFactory, so a late write could undo a newer one');
    return 'it answers searches and counts, and guards versions';
  },
};

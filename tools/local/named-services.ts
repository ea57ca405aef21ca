import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Database } from '../../shared/platform/db/database.js';
import { markAsLocal, mayBeDeployed } from '../../shared/platform/db/local-mark.js';
import { readSettings } from '../../shared/platform/settings.js';
import { describeError } from '../../shared/platform/telemetry.js';
import { Solr } from '../../shared/solr/solr.js';
import type { DataFolder } from './data-folder.js';

// Keeps a local stack off a deployment's database, queue and index, any of which the environment may name.

/** CloudFormation names a queue after its stack and its id in serverless.yml. */
const DEPLOYED_QUEUE = /-ApprovalQueue-\w+\/?$/;
const ADOPT = 'If no deployment uses it, start once with --adopt.';

interface Named {
  env: NodeJS.ProcessEnv;
  servers: boolean;
  folder: DataFolder;
}

/** Only reads. `adopt` is the user's word that the database and the core are theirs. */
export async function refuseDeployedServices(named: Named, adopt: boolean): Promise<void> {
  const { env } = named;
  if (DEPLOYED_QUEUE.test(env.SQS_QUEUE_URL ?? '')) {
    throw new Error("SQS_QUEUE_URL names a deployment's queue, whose messages a local stack would take. Unset it.");
  }
  if (adopt) return;
  if (env.DATABASE_URL && (await onDatabase(env, mayBeDeployed))) {
    throw new Error(
      "The database at DATABASE_URL may be a deployment's: it has checklock's tables, and is not marked as local. " +
        `A local stack would migrate it, run its jobs and take its events, so nothing was started. Unset DATABASE_URL. ${ADOPT}`,
    );
  }
  const { SOLR_URL } = readSettings(env, ['SOLR_URL']);
  if (!SOLR_URL || existsSync(coreMark(named))) return;
  if (!(await new Solr(SOLR_URL).isEmpty().catch(unreadable('The core at SOLR_URL')))) {
    throw new Error(
      "The core at SOLR_URL may be a deployment's: it has documents that this stack did not write, and would " +
        `overwrite. Unset SOLR_URL. ${ADOPT}`,
    );
  }
}

/** Lets later starts recognise them. The database must have been migrated. */
export async function markNamedServices(named: Named): Promise<void> {
  if (named.env.DATABASE_URL) await onDatabase(named.env, markAsLocal);
  if (!named.env.SOLR_URL) return;
  await mkdir(named.folder.solr, { recursive: true });
  await writeFile(coreMark(named), '');
}

/** A core serves one database, so the mark is for the pair. */
function coreMark({ env, servers, folder }: Named): string {
  const pair = JSON.stringify([env.SOLR_URL, env.DATABASE_URL || servers]);
  return join(folder.solr, `named-${createHash('sha256').update(pair).digest('hex').slice(0, 12)}`);
}

function onDatabase<T>(env: NodeJS.ProcessEnv, use: (db: Database) => Promise<T>): Promise<T> {
  const db = new Database(readSettings(env, ['DATABASE_URL']).DATABASE_URL, 1);
  return use(db)
    .catch(unreadable('The database at DATABASE_URL'))
    .finally(() => db.end());
}

const unreadable =
  (what: string) =>
  (cause: unknown): never => {
    throw new Error(`${what} cannot be used: ${describeError(cause)}`, { cause });
  };

import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { runner } from 'node-pg-migrate';
import pg from 'pg';
import { connectionTo } from './connection.js';
import type { Queryable } from './database.js';
import { advisoryKey } from './locks.js';

const TABLE = 'checklock_migrations';
const MIGRATIONS = fileURLToPath(new URL('migrations', import.meta.url));
const CONNECT_TIMEOUT_MS = 15_000;
/** Approvals queue behind a migration that waits for a table, and give up after 2 s; so the migration gives up first. */
const LOCK_TIMEOUT_MS = 1_000;
const MAX_TRIES = 10;
const RETRY_PAUSE_MS = 1_000;

/**
 * Brings a database up to date and returns the migrations that it ran: all in one transaction, so that it works
 * behind a pooler, a failure leaves nothing half done, and two racing runs take turns.
 */
export async function migrate(databaseUrl: string, dir: string = MIGRATIONS): Promise<string[]> {
  for (let tries = 1; ; tries++) {
    try {
      return await migrateOnce(databaseUrl, dir);
    } catch (error) {
      const busy = error instanceof pg.DatabaseError && (error.code === '55P03' || error.code === '40P01');
      if (!busy || tries === MAX_TRIES) throw error;
      await sleep(RETRY_PAUSE_MS);
    }
  }
}

async function migrateOnce(url: string, dir: string): Promise<string[]> {
  const dbClient = new pg.Client({ ...connectionTo(url), connectionTimeoutMillis: CONNECT_TIMEOUT_MS }).on(
    'error',
    () => {},
  );
  await dbClient.connect();
  try {
    await dbClient.query(
      `BEGIN; SELECT pg_advisory_xact_lock(${advisoryKey('migrate')}); SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}`,
    );
    const logger = { info() {}, warn() {}, error() {} };
    const ran = await runner({
      dbClient,
      dir,
      direction: 'up',
      migrationsTable: TABLE,
      noLock: true,
      singleTransaction: true,
      logger,
    });
    await dbClient.query('COMMIT');
    return ran.map(({ name }) => name);
  } finally {
    await dbClient.end();
  }
}

export async function pendingMigrations(db: Queryable): Promise<string[]> {
  const [table] = await db.query<{ name: string | null }>('SELECT to_regclass($1)::text AS name', [TABLE]);
  const ran = table?.name ? await db.query<{ name: string }>(`SELECT name FROM ${TABLE}`) : [];
  const known = readdirSync(MIGRATIONS).map((file) => file.replace(/\.sql$/, ''));
  return known.filter((migration) => !ran.some(({ name }) => name === migration));
}

import type { Queryable } from './database.js';

// A deployment's database looks like any other, so it is the local stack's that carries a mark: a comment on a table.

/** It names the database, so that it counts for nothing in a dump that is restored elsewhere. */
const MARK = `concat_ws(' ', 'Used by a local stack:', (pg_control_system()).system_identifier, current_database())`;

/** Whether checklock has tables here that no local stack has marked, or that a deployment has used since. */
export async function mayBeDeployed(db: Queryable): Promise<boolean> {
  const [row] = await db.query<{ unmarked: boolean }>(
    `SELECT to_regclass('checklock_migrations') IS NOT NULL
       AND obj_description(to_regclass('checklock_migrations'), 'pg_class') IS DISTINCT FROM ${MARK} AS unmarked`,
  );
  return row?.unmarked !== false;
}

export async function markAsLocal(db: Queryable): Promise<void> {
  await db.query(`DO $$ BEGIN EXECUTE format('COMMENT ON TABLE checklock_migrations IS %L', ${MARK}); END $$`);
}

export async function markAsDeployed(db: Queryable): Promise<void> {
  await db.query('COMMENT ON TABLE checklock_migrations IS NULL');
}

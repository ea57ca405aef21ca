import { expect, onTestFinished } from 'vitest';

const countSessions = async (system, where) =>
  (await system.sql(`SELECT FROM pg_stat_activity WHERE datname = current_database() AND ${where}`)).length;

export const waitingForLocks = (system) => countSessions(system, "wait_event_type = 'Lock'");
export const waitingFor = (system, event) => countSessions(system, `wait_event = '${event}'`);

let stalls = 0;

/** Makes a transaction that writes a matching row stand still, with all its locks, until `end()`. */
export async function stallWrites(system, table, condition) {
  const name = `stall${++stalls}`;
  await system.sql(`
    CREATE TABLE ${name} AS SELECT;
    CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      WHILE EXISTS (SELECT FROM ${name}) LOOP PERFORM pg_sleep(0.02); END LOOP;
      RETURN NULL;
    END $$;
    CREATE TRIGGER ${name} AFTER INSERT OR UPDATE ON ${table} FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION ${name}()`);
  const end = () => system.sql(`DELETE FROM ${name}`);
  onTestFinished(end);
  return { reached: () => expect.poll(() => waitingFor(system, 'PgSleep')).toBe(1), end };
}

/** The first has written a matching row, and not committed, when the second starts to wait. Gives each code or status. */
export async function race(system, table, condition, first, second) {
  const stall = await stallWrites(system, table, condition);
  const one = first();
  await stall.reached();
  const two = second();
  await expect.poll(() => waitingForLocks(system)).toBe(1);
  await stall.end();
  return (await Promise.all([one, two])).map(({ status, body }) => body?.code ?? status);
}

import { GuardRefused, LockTimeout } from './errors.js';
import { checkDuration, checkNames, demand } from './options.js';
import { later, timerMs } from './timers.js';

/** A connection in an open transaction. `query` must reject on an error. `values` is empty, and the result is unused. */
export interface GuardClient {
  query(text: string, values: never[]): PromiseLike<unknown>;
}

export interface GuardTimes {
  /**
   * PostgreSQL ends the session this long after the holder froze or lost its lease, if the transaction is idle, which
   * frees the key. By default `leaseMs`, and at least 5,000.
   */
  idleMs?: number;
  /** How long to wait for the key before `LockTimeout`. By default twice `idleMs`, to outlast a frozen holder. */
  waitMs?: number;
}

const MIN_IDLE_MS = 5_000;
const PINGS_PER_IDLE = 3;

/** The mark ends with its transaction, so the next statement finds it only if both are in the same one. */
const MARK = `SELECT set_config('checklock.guard', 'on', true)`;

/** Sets a timeout until the transaction ends, unless the caller's own is stricter. 0 is PostgreSQL's "none". */
const tighten = (setting: string, ms: number): string =>
  `PERFORM set_config('${setting}', least(${timerMs(ms)},
  nullif(extract(epoch FROM current_setting('${setting}')::interval) * 1000, 0))::int::text, true);`;

/** The key travels in hex, since a DO block takes no parameters. */
const take = (key: string): string =>
  `PERFORM pg_advisory_xact_lock(hashtextextended(convert_from(decode('${Buffer.from(key).toString('hex')}', 'hex'), 'utf8'), 0));`;

/**
 * The server makes every check and raises what fails, since an adapter may not pass rows back.
 * Above READ COMMITTED the snapshot predates the wait, and so misses what the last holder wrote. SERIALIZABLE would
 * notice that only if every other writer were SERIALIZABLE too, and then no guard is needed.
 */
const lockSql = (keys: string[], idleMs: number, waitMs: number): string => `DO $$
DECLARE level text := current_setting('transaction_isolation'); own text := current_setting('lock_timeout');
BEGIN
IF current_setting('checklock.guard', true) IS DISTINCT FROM 'on' THEN RAISE 'checklock<%>', 'none'; END IF;
IF level NOT LIKE 'read %' THEN RAISE 'checklock<%>', upper(level); END IF;
${tighten('idle_in_transaction_session_timeout', idleMs)}
${tighten('lock_timeout', waitMs)}
${keys.map(take).join('\n')}
PERFORM set_config('lock_timeout', own, true);
EXCEPTION WHEN lock_not_available THEN RAISE 'checklock<%>', 'held';
WHEN deadlock_detected THEN RAISE 'checklock<%>', 'deadlock';
END $$`;

const NO_TRANSACTION = 'guard needs one client with an open transaction, not a pool. Call it after BEGIN.';

/** Takes the keys' advisory locks, in the order given, until the client's transaction ends. Returns `idleMs`. */
export async function guard(
  client: GuardClient,
  keys: string[],
  leaseMs: number,
  mayWaitMs: number,
  times: GuardTimes = {},
): Promise<number> {
  checkNames(times, ['idleMs', 'waitMs']);
  const { idleMs = Math.max(leaseMs, MIN_IDLE_MS), waitMs = 2 * idleMs } = times;
  demand(typeof client?.query === 'function', 'client', 'an object with query()');
  demand(idleMs > 0, 'idleMs', `above 0, not ${idleMs}`);
  checkDuration(waitMs, 'waitMs');
  // After pool.query('BEGIN'), a pg Pool could pass the server's check by luck.
  if (typeof (client as { idleCount?: unknown }).idleCount === 'number') throw new GuardRefused(NO_TRANSACTION);
  try {
    await client.query(MARK, []);
    await client.query(lockSql(keys, idleMs, Math.min(waitMs, mayWaitMs)), []);
    return idleMs;
  } catch (cause) {
    // Prisma quotes the server's message in its own, and Drizzle keeps it in `cause`.
    const raised = /checklock<([\w ]+)>/.exec(`${cause} ${(cause as Error)?.cause}`)?.[1];
    if (!raised) throw cause;
    if (raised === 'held') throw new LockTimeout(`${keys.join(' or ')} is guarded by another transaction.`, { cause });
    if (raised === 'deadlock') {
      const advice = 'Take them together, as a list of keys.';
      throw new LockTimeout(`Two transactions took ${keys.join(', ')} in opposite orders. ${advice}`, { cause });
    }
    throw new GuardRefused(
      raised === 'none' ? NO_TRANSACTION : `guard needs READ COMMITTED, and cannot protect at ${raised}.`,
      { cause },
    );
  }
}

/** The idle timeout is for a holder that froze, so one that is only waiting for something else shows that it lives. */
export function keepAwake(client: GuardClient, idleMs: number, held: () => boolean): void {
  later(async () => {
    if (!held()) return;
    try {
      await client.query('SELECT 1', []);
      keepAwake(client, idleMs, held);
    } catch {
      // The transaction has ended or failed, which its own next query reports.
    }
  }, idleMs / PINGS_PER_IDLE);
}

import type { Database } from './database.js';

// A row's number is drawn before its commit, so 7 can show while 6 does not yet, and a cursor at 7 would lose 6.
// Each writer therefore announces, in the key of a lock that nobody waits for, the number above which it draws.
// Unlike transaction ids, these numbers survive a dump and restore.

/** The top 16 bits of those keys, as the `announce` triggers have them. */
const TAGS = { changes: 25448, decisions: 25701 };

const LOWEST_ANNOUNCED = `
  SELECT min((classid::bigint & 65535) << 32 | objid::bigint) AS seq FROM pg_locks
  WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 16 = $1
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

/** A number up to which a later statement sees every row that there will ever be. Takes no lock. */
export async function settledEnd(db: Database, trail: keyof typeof TAGS): Promise<number> {
  // In this order: whoever drew a number by the first statement is still announced in the second, or has finished.
  const [[drawn], [announced]] = await db.transaction((tx) =>
    Promise.all([
      tx.query<{ seq: string | null }>('SELECT pg_sequence_last_value($1::regclass) AS seq', [`${trail}_seq_seq`]),
      tx.query<{ seq: string | null }>(LOWEST_ANNOUNCED, [TAGS[trail]]),
    ]),
  );
  return Math.min(Number(drawn?.seq ?? 0), Number(announced?.seq ?? Infinity));
}

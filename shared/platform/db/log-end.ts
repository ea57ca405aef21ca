import type { Database } from './database.js';

// A row gets its sequence number before it commits, so row 7 can be visible before row 6, and a cursor at 7 would
// skip 6. Each writer therefore announces the sequence's value before its insert, in the key of an advisory lock that
// nobody waits for. Unlike transaction ids, sequence numbers survive a dump and restore.

/** The top 16 bits of those lock keys. They must match the `announce` triggers. */
const TAGS = { changes: 25448, decisions: 25701 };

const LOWEST_ANNOUNCED = `
  SELECT min((classid::bigint & 65535) << 32 | objid::bigint) AS seq FROM pg_locks
  WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 16 = $1
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

/** The sequence number up to which the log is final: no row at or below it can still commit. Takes no lock. */
export async function settledEnd(db: Database, log: keyof typeof TAGS): Promise<number> {
  // Order matters: a writer that got its number before the first query is visible to the second, or has finished.
  const [[drawn], [announced]] = await db.transaction((tx) =>
    Promise.all([
      tx.query<{ seq: string | null }>('SELECT pg_sequence_last_value($1::regclass) AS seq', [`${log}_seq_seq`]),
      tx.query<{ seq: string | null }>(LOWEST_ANNOUNCED, [TAGS[log]]),
    ]),
  );
  return Math.min(Number(drawn?.seq ?? 0), Number(announced?.seq ?? Infinity));
}

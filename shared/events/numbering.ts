import type { Database } from '../platform/db/database.js';
import { advisoryKey } from '../platform/db/locks.js';

/** Bounds how long one reader keeps the others waiting. */
const CHUNK = 5_000;

// A subject's later event has the higher `id` and commits later, so no snapshot has it without the earlier ones.
const NUMBER = `
  WITH moved AS (
    DELETE FROM new_events WHERE id = ANY(array(SELECT id FROM new_events ORDER BY id LIMIT ${CHUNK})) RETURNING *
  ), last AS (
    SELECT coalesce(max(seq), 0) AS seq FROM events
  ), numbered AS (
    INSERT INTO events SELECT moved.*, last.seq + row_number() OVER (ORDER BY id) FROM moved, last
  )
  SELECT (seq + count)::float8 AS last, count = ${CHUNK} AS more FROM last, (SELECT count(*) FROM moved) counted`;

export interface LogEnd {
  /** The last public number. Every lower one exists, and none will be added below it. */
  last: number;
  /** Committed events may still be waiting for theirs. */
  more: boolean;
}

/** Gives committed events their public numbers: one chunk, and more for as long as `goOn` says so. No writer waits. */
export async function numberEvents(db: Database, goOn = (): boolean => false): Promise<LogEnd> {
  for (;;) {
    const { rows } = await db.transaction(async (tx) => {
      tx.send('SELECT pg_advisory_xact_lock($1)', [advisoryKey('events')]);
      // Not awaited here, so that it shares its round trip with COMMIT.
      return { rows: tx.query<LogEnd>(NUMBER) };
    });
    const [end] = (await rows) as [LogEnd];
    if (!end.more || !goOn()) return end;
  }
}

import type { IndexRecord } from '../contract/records.js';
import type { Queryable } from '../platform/db/database.js';
import type { SearchDocument } from './documents.js';

/** Counting stops here, so that /health stays quick. */
const MAX_COUNTED = 100_000;

export interface Rebuild {
  run: string;
  afterId: string;
}

const document = (id: string, version: string): string => `json_strip_nulls(json_build_object(
  'id', ${id}, 'version', ${version}, 'seq', a.seq, 'batchId', a.batch_id, 'channelId', a.channel_id, 'status', a.status,
  'chargedGroupId', a.charged_group_id, 'title', a.title, 'sku', a.sku, 'seller', a.seller)) AS document`;

async function documents(db: Queryable, text: string, values: unknown[]): Promise<SearchDocument[]> {
  return (await db.query<{ document: SearchDocument }>(text, values)).map((row) => row.document);
}

/** The queued applications among `ids`, or the oldest queued ones if `ids` is not given. */
export function readQueued(db: Queryable, ids: string[] | null, limit: number): Promise<SearchDocument[]> {
  return documents(
    db,
    `SELECT ${document('q.application_id', 'q.version')}
     FROM (SELECT * FROM index_queue ${ids ? 'WHERE application_id = ANY($2)' : 'ORDER BY queued_at'} LIMIT $1) q
       LEFT JOIN LATERAL (SELECT * FROM applications WHERE id = q.application_id LIMIT 1) a ON true`,
    ids ? [limit, ids] : [limit],
  );
}

/** A row stays queued if it has a newer version by now, or is locked and so about to get one. This never waits. */
export async function dequeue(db: Queryable, written: SearchDocument[]): Promise<void> {
  await db.query(
    `DELETE FROM index_queue WHERE application_id = ANY(array(
       SELECT application_id FROM index_queue JOIN unnest($1::text[], $2::bigint[]) AS written (application_id, version)
         USING (application_id, version)
       WHERE application_id = ANY($1) FOR UPDATE OF index_queue SKIP LOCKED))`,
    [written.map(({ id }) => id), written.map(({ version }) => version)],
  );
}

export async function readIndexState(db: Queryable): Promise<IndexRecord> {
  const [state] = await db.query<IndexRecord>(
    `SELECT (SELECT count(*)::integer FROM (SELECT FROM index_queue LIMIT ${MAX_COUNTED}) counted) AS pending,
       (SELECT greatest(0, round(extract(epoch FROM now() - min(queued_at)), 1))::float8 FROM index_queue) AS "lagSeconds",
       EXISTS (SELECT FROM index_rebuild) AS rebuilding`,
  );
  return state as IndexRecord;
}

/** A few applications from each of some batches, all of which Solr has acknowledged. */
export function sampleIndexed(db: Queryable): Promise<{ id: string; version: number }[]> {
  return db.query(
    `SELECT a.id, a.version::float8 FROM (SELECT id FROM batches ORDER BY random() LIMIT 20) b,
       LATERAL (SELECT id, version FROM applications WHERE batch_id = b.id ORDER BY seq LIMIT 25) a
     WHERE NOT EXISTS (SELECT FROM index_queue WHERE application_id = a.id)`,
  );
}

/** Begins again from the first application, also if a rebuild is under way. */
export async function startRebuild(db: Queryable): Promise<void> {
  await db.query(
    'INSERT INTO index_rebuild DEFAULT VALUES ON CONFLICT (only_row) DO UPDATE SET run = DEFAULT, after_id = DEFAULT',
  );
}

export async function readRebuild(db: Queryable): Promise<Rebuild | undefined> {
  return (await db.query<Rebuild>('SELECT run, after_id AS "afterId" FROM index_rebuild'))[0];
}

export function readDocumentsAfter(db: Queryable, afterId: string, limit: number): Promise<SearchDocument[]> {
  const text = `SELECT ${document('a.id', 'a.version')} FROM applications a WHERE id > $1 ORDER BY id LIMIT $2`;
  return documents(db, text, [afterId, limit]);
}

/** Advances a rebuild past `lastId`, or ends it if there is none. Does nothing if another caller moved it first. */
export async function advanceRebuild(
  db: Queryable,
  { run, afterId }: Rebuild,
  lastId: string | undefined,
): Promise<void> {
  const unmoved = 'WHERE run = $1 AND after_id = $2';
  if (lastId === undefined) await db.query(`DELETE FROM index_rebuild ${unmoved}`, [run, afterId]);
  else await db.query(`UPDATE index_rebuild SET after_id = $3 ${unmoved}`, [run, afterId, lastId]);
}

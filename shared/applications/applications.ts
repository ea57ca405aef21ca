import type { Actor, Status } from '../contract/command.js';
import { notDeletable, notFound } from '../contract/problem.js';
import type { ApplicationRecord, Page } from '../contract/records.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Queryable } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import { isoTime, type PageRequest, type Positioned, readPage } from '../platform/db/paging.js';
import { recordChange } from '../setup/changes.js';

const FIELDS = `id, batch_id AS "batchId", channel_id AS "channelId", title, sku, seller, url, attributes,
  assigned_group_id AS "assignedGroupId", status, charged_group_id AS "chargedGroupId", decided_by AS "decidedBy",
  ${isoTime('decided_at')} AS "decidedAt", reason, revision, decided_revision AS "decidedRevision"`;

export interface ApplicationQuery extends PageRequest {
  status?: Status | undefined;
  assignedGroupId?: string | undefined;
  seller?: string | undefined;
  decidedBy?: string | undefined;
  q?: string | undefined;
}

export async function requireApplication(
  db: Queryable,
  id: string,
  lock: '' | 'FOR UPDATE' = '',
): Promise<ApplicationRecord> {
  const [application] = await db.query<ApplicationRecord>(`SELECT ${FIELDS} FROM applications WHERE id = $1 ${lock}`, [
    id,
  ]);
  return application ?? Promise.reject(notFound('application', id));
}

/** In the order of loading. Every word of `q` must occur in the title, SKU or seller. */
export function listApplications(
  db: Database,
  batchId: string,
  query: ApplicationQuery,
): Promise<Page<ApplicationRecord>> {
  return readPage<ApplicationRecord>(query, 'seq', (after, count) =>
    selectApplications(db, batchId, query, after, count),
  );
}

// The planner cannot tell how many rows a LIKE keeps, nor the size of a batch that is newer than its statistics. If it
// guesses few, it reads them all to sort them, or starts parallel workers. An index read in order stops at the page's end.
const IN_INDEX_ORDER = 'SET LOCAL enable_sort = off; SET LOCAL max_parallel_workers_per_gather = 0';

// OFFSET 0 keeps the other conditions out, so that these are found by their ids and not by a walk through the batch.
const AMONG = '(SELECT * FROM applications WHERE id = ANY($4) OFFSET 0) applications';

/** Up to `count` that follow `after` and fit the query; with `among`, only out of those. */
export async function selectApplications(
  db: Database,
  batchId: string,
  { status, assignedGroupId, seller, decidedBy, q = '' }: Omit<ApplicationQuery, 'limit'>,
  after: string | null,
  count: number,
  among?: string[],
): Promise<Positioned<ApplicationRecord>[]> {
  const values: unknown[] = [batchId, after ?? 0, count, ...(among ? [among] : [])];
  const bind = (value: unknown): string => `$${values.push(value)}`;
  const filters = Object.entries({ status, assigned_group_id: assignedGroupId, seller, decided_by: decidedBy })
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => ({ column, value: bind(value) }));
  const { conditions, order } = walk(filters);

  const [patterns, capitals, small] = wordPatterns(q);
  if (patterns) {
    const text = `translate(normalize(concat_ws(' ', title, sku, seller), NFKC), ${bind(capitals)}, ${bind(small)})`;
    conditions.push(`${text} LIKE ALL (${bind(patterns)}::text[])`);
  }
  const { rows } = await db.transaction(async (tx) => {
    if (!among) tx.send(IN_INDEX_ORDER);
    // Not awaited here, so that it shares its round trip with COMMIT.
    const rows = tx.query<Positioned<ApplicationRecord>>(
      `SELECT seq AS position, ${FIELDS} FROM ${among ? AMONG : 'applications'}
       WHERE batch_id = $1 AND ${conditions.join(' AND ')} ORDER BY ${order} LIMIT $3`,
      values,
    );
    return { rows };
  });
  return rows;
}

/**
 * A lone filter is written as a range of one value, in an order that only its own index has. With `=`, the batch's index
 * looks as good while the batch is newer than the statistics, and a rare value costs a walk through all of it.
 * Between several filters, only the statistics can choose.
 */
function walk(filters: { column: string; value: string }[]): { conditions: string[]; order: string } {
  const [lone, ...others] = filters;
  if (!lone || others.length > 0) {
    return { conditions: ['seq > $2', ...filters.map(({ column, value }) => `${column} = ${value}`)], order: 'seq' };
  }
  const { column, value } = lone;
  return { conditions: [`(${column}, seq) > (${value}, $2)`, `${column} <= ${value}`], order: `${column}, seq` };
}

/** Patterns for LIKE, and the capitals to turn into which small letters: `lower()` would depend on the server's locale. */
function wordPatterns(q: string): [patterns: string[] | undefined, capitals: string, small: string] {
  const folded = q.normalize('NFKC').toLowerCase();
  const small = [...new Set(folded)].filter((letter) => letter.toUpperCase().length === letter.length);
  const patterns = folded.match(/\S+/g)?.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  return [patterns, small.map((letter) => letter.toUpperCase()).join(''), small.join('')];
}

/** Only one that nobody has acted on, so that the log of decisions never points at nothing. */
export function deleteApplication(db: Database, actor: Actor, id: string): Promise<void> {
  return db.setUp(async (tx) => {
    // A load does not lock the rows that it sends unchanged, and must find them still there when it commits.
    lockToLoad(tx, [(await requireApplication(tx, id)).batchId]);
    const [before, decisions] = await Promise.all([
      requireApplication(tx, id, 'FOR UPDATE'),
      tx.query(
        "SELECT FROM decisions WHERE application_id = $1 AND outcome NOT IN ('not_found', 'forbidden') LIMIT 1",
        [id],
      ),
    ]);
    if (before.status !== 'pending' || decisions.length > 0) throw notDeletable(id);
    actAs(tx, actor);
    tx.send('DELETE FROM applications WHERE id = $1', [id]);
    recordChange(tx, actor, { kind: 'application', subjectId: id, before, after: null });
  });
}

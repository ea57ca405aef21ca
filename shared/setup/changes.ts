import type { Actor } from '../contract/command.js';
import type { ChangeQuery } from '../contract/inputs.js';
import type { ChangeRecord, Page } from '../contract/records.js';
import type { Database, Transaction } from '../platform/db/database.js';
import { settledEnd } from '../platform/db/log-end.js';
import { type Positioned, readPage, selectUntilFull } from '../platform/db/paging.js';

/** Adds to the log of changes, unless nothing changed. Call it last, so that it shares its round trip with COMMIT. */
export function recordChange(
  tx: Transaction,
  actor: Actor,
  ...changes: Pick<ChangeRecord, 'kind' | 'subjectId' | 'before' | 'after'>[]
): void {
  const real = changes.filter(({ before, after }) => JSON.stringify(before ?? null) !== JSON.stringify(after ?? null));
  if (real.length === 0) return;
  tx.send(
    `INSERT INTO changes (user_id, kind, subject_id, before, after)
     SELECT $1, kind, "subjectId", coalesce(before, 'null'), coalesce(after, 'null')
     FROM json_to_recordset($2) AS given (kind text, "subjectId" text, before json, after json)`,
    [actor.userId, JSON.stringify(real)],
  );
}

/** No index serves the filters, so a filtered page looks at this many changes, and may then end short. */
const MAX_SCANNED = 50_000;

const MATCHES = `($4::text IS NULL OR user_id = $4) AND ($5::text[] IS NULL OR kind = ANY($5)) AND ($6::text IS NULL OR CASE
  WHEN kind IN ('batch', 'applications', 'quota_transfer', 'quota', 'repair') THEN split_part(subject_id, '/', 1) = $6
  WHEN kind = 'application' THEN $6 IN (before->>'batchId', after->>'batchId') END)`;

export async function listChanges(
  db: Database,
  { order, userId, kind, batchId, ...page }: ChangeQuery,
): Promise<Page<ChangeRecord>> {
  const oldest = order === 'oldest';
  const filters = [userId ?? null, kind ?? null, batchId ?? null];
  const filtered = filters.some((filter) => filter !== null);
  const settled = oldest || filtered ? await settledEnd(db, 'changes') : 0;
  const [follows, within, direction, start, end] = oldest
    ? ['>', '<=', 'ASC', 0, Number.MAX_SAFE_INTEGER]
    : ['<', '>=', 'DESC', Number.MAX_SAFE_INTEGER, 0];
  const following = (position: string): string => `
    SELECT seq AS position, user_id AS "userId", kind, subject_id AS "subjectId", before, after,
      iso_time(changed_at) AS "changedAt"
    FROM changes WHERE seq ${follows} ${position} AND seq ${within} $3 AND ${MATCHES} ORDER BY seq ${direction}`;
  function edgeFrom(position: number): number {
    const edge = oldest ? position + MAX_SCANNED : Math.min(position, settled) - MAX_SCANNED;
    return filtered && edge > 0 && edge < settled ? edge : end;
  }

  let edge: number | undefined;
  async function read(after: string | null, count: number): Promise<Positioned<ChangeRecord>[]> {
    edge ??= edgeFrom(Number(after ?? start));
    const rows = await selectUntilFull<ChangeRecord>(db, following, after ?? start, count, [edge, ...filters]);
    // Blanks fill the rest of the page, so that it ends with a cursor at the edge.
    const blanks = edge === end || rows.at(-1)?.cut ? 0 : count - rows.length;
    return [...rows, ...Array(blanks).fill({ position: edge })];
  }
  const { items, next } = await readPage(page, 'seq', read, {
    settled: oldest ? settled : undefined,
    shorten: withoutMembers,
  });
  return { items: items.filter((change) => 'kind' in change), next };
}

/** Only a group's two lists of members can outgrow a reply. */
function withoutMembers(change: ChangeRecord): ChangeRecord {
  const [before, after] = [change.before, change.after].map((state) => state && { ...state, members: undefined });
  return { ...change, before, after, truncated: true };
}

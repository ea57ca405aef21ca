import type { Actor } from '../contract/command.js';
import type { ChangeRecord, Page } from '../contract/records.js';
import type { Database, Transaction } from '../platform/db/database.js';
import { settledEnd } from '../platform/db/log-end.js';
import { isoTime, type PageRequest, readPage, selectUntilFull } from '../platform/db/paging.js';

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

export async function listChanges(
  db: Database,
  { order, ...page }: PageRequest & { order: 'oldest' | 'newest' },
): Promise<Page<ChangeRecord>> {
  const oldest = order === 'oldest';
  const [follows, direction, start] = oldest ? ['>', 'ASC', 0] : ['<', 'DESC', Number.MAX_SAFE_INTEGER];
  const following = (position: string): string => `
    SELECT seq AS position, user_id AS "userId", kind, subject_id AS "subjectId", before, after,
      ${isoTime('changed_at')} AS "changedAt"
    FROM changes WHERE seq ${follows} ${position} ORDER BY seq ${direction}`;
  return readPage<ChangeRecord>(page, 'seq', (after, count) => selectUntilFull(db, following, after ?? start, count), {
    settled: oldest ? await settledEnd(db, 'changes') : undefined,
    shorten: withoutMembers,
  });
}

/** Only a group's two lists of members can outgrow a reply. */
function withoutMembers(change: ChangeRecord): ChangeRecord {
  const [before, after] = [change.before, change.after].map((state) => state && { ...state, members: undefined });
  return { ...change, before, after, truncated: true };
}

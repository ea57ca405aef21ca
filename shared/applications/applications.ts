import type { Actor } from '../contract/command.js';
import { notDeletable, notFound } from '../contract/problem.js';
import type { ApplicationRecord } from '../contract/records.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Queryable } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import { recordChange } from '../setup/changes.js';

export const APPLICATION_FIELDS = `id, batch_id AS "batchId", channel_id AS "channelId", title, sku, seller, url, attributes,
  assigned_group_id AS "assignedGroupId", status, charged_group_id AS "chargedGroupId", decided_by AS "decidedBy",
  iso_time(decided_at) AS "decidedAt", reason, revision, decided_revision AS "decidedRevision"`;

export async function requireApplication(
  db: Queryable,
  id: string,
  lock: '' | 'FOR UPDATE' = '',
): Promise<ApplicationRecord> {
  const [application] = await db.query<ApplicationRecord>(
    `SELECT ${APPLICATION_FIELDS} FROM applications WHERE id = $1 ${lock}`,
    [id],
  );
  return application ?? Promise.reject(notFound('application', id));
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

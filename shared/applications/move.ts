import type { Actor } from '../contract/command.js';
import type { MoveInput } from '../contract/inputs.js';
import { batchElsewhere, movedMeanwhile, notMovable } from '../contract/problem.js';
import type { ApplicationRecord } from '../contract/records.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Transaction } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import { requireBatch } from '../setup/batches.js';
import { recordChange } from '../setup/changes.js';
import { requireApplication } from './applications.js';

/** Only a pending application moves, so no quota or cap changes. It keeps its place in the order of loading. */
export function moveApplication(
  db: Database,
  actor: Actor,
  id: string,
  { batchId, fromBatchId }: MoveInput,
): Promise<ApplicationRecord> {
  // A load must not see its applications leave the batch halfway through.
  const excludeLoads = async (tx: Transaction): Promise<void> =>
    lockToLoad(tx, [(await requireApplication(tx, id)).batchId]);

  return db.setUp(async (tx) => {
    const [before, target] = await Promise.all([
      requireApplication(tx, id, 'FOR UPDATE'),
      requireBatch(tx, batchId, 'batchId'),
    ]);
    if (before.batchId === batchId) return before;
    if (fromBatchId && fromBatchId !== before.batchId) throw movedMeanwhile(id);
    if (target.channelId !== before.channelId) throw batchElsewhere(batchId, before.channelId);
    if (before.status !== 'pending') throw notMovable(id);

    // Again, in case it has moved meanwhile.
    lockToLoad(tx, [before.batchId]);
    actAs(tx, actor);
    tx.send(
      `UPDATE applications SET batch_id = $2, left_batch_ids = array_remove(left_batch_ids, $2) || batch_id, version = DEFAULT
       WHERE id = $1`,
      [id, batchId],
    );
    recordChange(tx, actor, {
      kind: 'application',
      subjectId: id,
      before: { batchId: before.batchId },
      after: { batchId },
    });
    return requireApplication(tx, id);
  }, excludeLoads);
}

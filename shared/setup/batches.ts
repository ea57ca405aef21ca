import type { Actor } from '../contract/command.js';
import type { BatchInput } from '../contract/inputs.js';
import { notFound } from '../contract/problem.js';
import type { BatchRecord, Page, SummaryRecord } from '../contract/records.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Queryable, Transaction } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import type { PageRequest } from '../platform/db/paging.js';
import { recordChange } from './changes.js';
import { enterChannel, listByChannel, refuseMove, requireReader } from './channels.js';
import { refuseExemptReopening } from './exemption.js';

const FIELDS = 'id, channel_id AS "channelId", name, state, reviewed_fields AS "reviewedFields"';

export function putBatch(db: Database, actor: Actor, id: string, input: BatchInput): Promise<BatchRecord> {
  const { channelId, name } = input;
  // A load is judged by the batch as it found it, so a change that bears on loads waits for those under way.
  const bearsOnLoads = input.state === 'closed' || input.reviewedFields !== undefined;
  const work = async (tx: Transaction): Promise<BatchRecord> => {
    await enterChannel(tx, channelId);
    const before = await findBatch(tx, id);
    refuseMove(before, channelId);
    const state = input.state ?? before?.state ?? 'open';
    if (before?.state === 'closed' && state === 'open') await refuseExemptReopening(tx, id);
    const reviewedFields = [
      ...new Set(input.reviewedFields === undefined ? before?.reviewedFields : input.reviewedFields),
    ];

    actAs(tx, actor);
    tx.send(
      before
        ? 'UPDATE batches SET name = $3, state = $4, reviewed_fields = $5 WHERE id = $1 AND channel_id = $2'
        : 'INSERT INTO batches (id, channel_id, name, state, reviewed_fields) VALUES ($1, $2, $3, $4, $5)',
      [id, channelId, name, state, reviewedFields],
    );
    const after = { id, channelId, name, state, reviewedFields };
    recordChange(tx, actor, { kind: 'batch', subjectId: id, before, after });
    return after;
  };
  return db.setUp(work, (tx) => lockToLoad(tx, bearsOnLoads ? [id] : []));
}

export async function requireBatch(db: Queryable, id: string, field?: string): Promise<BatchRecord> {
  return (await findBatch(db, id)) ?? Promise.reject(notFound('batch', id, field));
}

export async function readableBatch(db: Queryable, actor: Actor, id: string, field?: string): Promise<BatchRecord> {
  const batch = await requireBatch(db, id, field);
  await requireReader(db, actor, batch.channelId);
  return batch;
}

/** By id. */
export function listBatches(
  db: Database,
  actor: Actor,
  query: PageRequest & { channelId?: string | undefined },
): Promise<Page<BatchRecord>> {
  return listByChannel(db, actor, `SELECT id AS position, ${FIELDS} FROM batches`, 'channel_id', query);
}

/** One statement, so that the counts and the quotas are of one moment. */
export async function summarise(db: Queryable, batch: BatchRecord): Promise<SummaryRecord> {
  const [summary] = await db.query<Omit<SummaryRecord, keyof BatchRecord>>(
    `SELECT count(*)::integer AS total,
       json_build_object(
         'pending', count(*) FILTER (WHERE status = 'pending'), 'approved', count(*) FILTER (WHERE status = 'approved'),
         'rejected', count(*) FILTER (WHERE status = 'rejected'), 'withdrawn', count(*) FILTER (WHERE status = 'withdrawn')
       ) AS counts,
       (count(*) FILTER (WHERE status = 'approved' AND charged_group_id IS NULL))::integer AS uncharged,
       array(
         SELECT json_build_object('groupId', g.id, 'name', g.name, 'limit', quota_limit, 'used', used,
           'enforced', EXISTS (SELECT FROM charged_groups WHERE id = g.id))
         FROM quotas q JOIN review_groups g ON g.id = q.group_id WHERE q.batch_id = $1 ORDER BY g.id
       ) AS groups
     FROM applications WHERE batch_id = $1`,
    [batch.id],
  );
  return { ...batch, ...(summary as SummaryRecord) };
}

async function findBatch(db: Queryable, id: string): Promise<BatchRecord | undefined> {
  return (await db.query<BatchRecord>(`SELECT ${FIELDS} FROM batches WHERE id = $1`, [id]))[0];
}

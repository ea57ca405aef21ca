import type { Actor } from '../contract/command.js';
import { notFound } from '../contract/problem.js';
import type { BatchRecord, Page, SummaryRecord } from '../contract/records.js';
import type { Database, Queryable } from '../platform/db/database.js';
import type { PageRequest } from '../platform/db/paging.js';
import { readableCampaign } from './campaigns.js';
import { listByChannel, requireReader } from './channels.js';

export const BATCH_FIELDS = `id, channel_id AS "channelId", name, state_at(batches, clock_timestamp()) AS state,
  campaign_id AS "campaignId", iso_time(starts_at) AS "startsAt", iso_time(ends_at) AS "endsAt",
  iso_time(closes_at) AS "closesAt", reviewed_fields AS "reviewedFields",
  json_build_object('total', cap_total, 'perSeller', cap_per_seller, 'perProduct', cap_per_product) AS caps`;

export async function requireBatch(db: Queryable, id: string, field?: string): Promise<BatchRecord> {
  return (await findBatch(db, id)) ?? Promise.reject(notFound('batch', id, field));
}

export async function readableBatch(db: Queryable, actor: Actor, id: string, field?: string): Promise<BatchRecord> {
  const batch = await requireBatch(db, id, field);
  await requireReader(db, actor, batch.channelId);
  return batch;
}

/** By id. */
export async function listBatches(
  db: Database,
  actor: Actor,
  query: PageRequest & { channelId?: string; campaignId?: string },
): Promise<Page<BatchRecord>> {
  if (query.campaignId) await readableCampaign(db, actor, query.campaignId, 'campaignId');
  const batches = '(SELECT * FROM batches WHERE $4::text IS NULL OR campaign_id = $4) batches';
  const select = `SELECT id AS position, ${BATCH_FIELDS} FROM ${batches}`;
  return listByChannel(db, actor, select, 'channel_id', query, [query.campaignId]);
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

export async function findBatch(db: Queryable, id: string): Promise<BatchRecord | undefined> {
  return (await db.query<BatchRecord>(`SELECT ${BATCH_FIELDS} FROM batches WHERE id = $1`, [id]))[0];
}

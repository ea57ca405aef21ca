import type { Actor, Quota } from '../contract/command.js';
import { LIMITS } from '../contract/fields.js';
import type { QuotasInput, TransferInput } from '../contract/inputs.js';
import { notFound } from '../contract/problem.js';
import type { Page, TransferRecord } from '../contract/records.js';
import type { Database, Queryable, Transaction } from '../platform/db/database.js';
import { fingerprint } from '../platform/db/fingerprint.js';
import { lockToDecide, lockToEditQuotas } from '../platform/db/locks.js';
import { type PageRequest, readPage } from '../platform/db/paging.js';
import { claimRequest, saveRequest } from '../platform/db/requests.js';
import { recordChange } from './changes.js';
import * as problem from './problems.js';

export const QUOTA_FIELDS = 'group_id AS "groupId", batch_id AS "batchId", quota_limit AS "limit", used';

type Name = Pick<Quota, 'batchId' | 'groupId'>;
/** Where the request named each quota's batch and group, if not in its path. */
type FieldOf = (index: number, name: keyof Name) => string | undefined;

const keyOf = ({ batchId, groupId }: Name): string => `${batchId}/${groupId}`;
const columnsOf = (names: Name[]): string[][] => [
  names.map(({ batchId }) => batchId),
  names.map(({ groupId }) => groupId),
];

/** All or none. Returns each quota as it was, and as it is now. */
export function putQuotas(
  db: Database,
  actor: Actor,
  { quotas, dryRun }: QuotasInput,
  fieldOf: FieldOf = () => undefined,
): Promise<{ before: Quota; after: Quota }[]> {
  const seen = new Set<string>();
  const repeated = quotas.findIndex((quota) => seen.size === seen.add(keyOf(quota)).size);
  if (repeated >= 0) throw problem.quotaRepeated(`quotas[${repeated}]`);
  if (new Set(quotas.map(({ batchId }) => batchId)).size > LIMITS.batchesAtOnce) throw problem.tooManyBatches();

  return db.setUp(async (tx) => {
    await enterChannels(tx, quotas, fieldOf);
    const changes = (await lockQuotas(tx, quotas)).map((before, index) => {
      const { limit, ifLimit = before.limit } = quotas[index] as QuotasInput['quotas'][number];
      // A limit that is already the one asked for passes, so that a retry after a lost reply succeeds.
      if (before.limit !== ifLimit && before.limit !== limit) throw problem.quotaChanged(before);
      return { before, after: withLimit(before, limit) };
    });
    if (dryRun) return changes;

    saveLimits(
      tx,
      changes.map(({ after }) => after),
    );
    recordChange(
      tx,
      actor,
      ...changes.map((change) => ({ kind: 'quota' as const, subjectId: keyOf(change.after), ...change })),
    );
    return changes;
  });
}

export function transferQuota(
  db: Database,
  actor: Actor,
  requestId: string,
  batchId: string,
  { fromGroupId, toGroupId, amount }: TransferInput,
): Promise<TransferRecord> {
  if (fromGroupId === toGroupId) throw problem.transferToItself();
  const request = { userId: actor.userId, requestId };
  const print = fingerprint('transfer', batchId, fromGroupId, toGroupId, amount);
  const names = [fromGroupId, toGroupId].map((groupId) => ({ batchId, groupId }));
  return db.setUp(async (tx) => {
    await enterChannels(tx, names, (index, name) =>
      name === 'groupId' ? ['fromGroupId', 'toGroupId'][index] : undefined,
    );
    const [earlier, [from, to]] = await Promise.all([
      claimRequest<TransferRecord>(tx, request, print),
      lockQuotas(tx, names) as Promise<[Quota, Quota]>,
    ]);
    if (earlier) return { ...earlier.answer, replayed: true };
    if (to.limit + amount > LIMITS.quota) throw problem.quotaTooLarge(toGroupId);

    const after = { from: withLimit(from, from.limit - amount), to: withLimit(to, to.limit + amount) };
    saveLimits(tx, [after.from, after.to]);
    saveRequest(tx, request, print, after);
    recordChange(tx, actor, { kind: 'quota_transfer', subjectId: batchId, before: { from, to }, after });
    return after;
  });
}

/** By group id. */
export function listQuotas(db: Queryable, batchId: string, page: PageRequest): Promise<Page<Quota>> {
  return readPage<Quota>(page, 'id', (after, count) =>
    db.query(
      `SELECT group_id AS position, ${QUOTA_FIELDS} FROM quotas WHERE batch_id = $1 AND group_id > $2 ORDER BY group_id LIMIT $3`,
      [batchId, after ?? '', count],
    ),
  );
}

/** The groups that have a limit here, but are not bound by it. */
export async function exemptAmong(db: Queryable, quotas: Quota[]): Promise<string[]> {
  const exempt = await db.query<{ id: string }>(
    'SELECT id FROM review_groups g WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM charged_groups WHERE id = g.id) ORDER BY id',
    [quotas.filter(({ limit }) => limit > 0).map(({ groupId }) => groupId)],
  );
  return exempt.map(({ id }) => id);
}

/** In the order asked for. A quota that was never set has a limit of 0. */
export async function lockQuotaRows(tx: Transaction, names: Name[]): Promise<Quota[]> {
  const rows = await tx.query<Quota>(
    `SELECT ${QUOTA_FIELDS} FROM quotas JOIN unnest($1::text[], $2::text[]) AS asked (batch_id, group_id) USING (batch_id, group_id)
     ORDER BY quotas.batch_id, quotas.group_id FOR NO KEY UPDATE OF quotas`,
    columnsOf(names),
  );
  const stored = new Map(rows.map((quota) => [keyOf(quota), quota]));
  return names.map(
    ({ batchId, groupId }) => stored.get(keyOf({ batchId, groupId })) ?? { groupId, batchId, limit: 0, used: 0 },
  );
}

function lockQuotas(tx: Transaction, names: Name[]): Promise<Quota[]> {
  lockToEditQuotas(
    tx,
    names.map(({ batchId }) => batchId),
  );
  return lockQuotaRows(tx, names);
}

/** Checks that each batch and group exist, in one channel, and keeps those channels' groups as they are. */
async function enterChannels(tx: Transaction, names: Name[], fieldOf: FieldOf): Promise<void> {
  const found = await tx.query<Name & { ofBatch: string | null; ofGroup: string | null }>(
    `SELECT batch_id AS "batchId", group_id AS "groupId", (SELECT channel_id FROM batches WHERE id = batch_id) AS "ofBatch",
       (SELECT channel_id FROM review_groups WHERE id = group_id) AS "ofGroup"
     FROM unnest($1::text[], $2::text[]) AS asked (batch_id, group_id)`,
    columnsOf(names),
  );
  const channelIds = found.map(({ batchId, groupId, ofBatch, ofGroup }, index) => {
    if (!ofBatch) throw notFound('batch', batchId, fieldOf(index, 'batchId'));
    if (!ofGroup) throw notFound('group', groupId, fieldOf(index, 'groupId'));
    if (ofGroup !== ofBatch) throw problem.groupElsewhere(groupId, ofBatch, fieldOf(index, 'groupId'));
    return ofBatch;
  });
  lockToDecide(tx, channelIds, []);
}

/** The caller has locked the quota, so `used` stands still. */
function withLimit(quota: Quota, limit: number): Quota {
  if (limit < quota.used) throw problem.quotaInUse(quota);
  return { ...quota, limit };
}

function saveLimits(tx: Transaction, quotas: Quota[]): void {
  tx.send(
    `INSERT INTO quotas SELECT * FROM unnest($1::text[], $2::text[], $3::integer[])
     ON CONFLICT (batch_id, group_id) DO UPDATE SET quota_limit = excluded.quota_limit`,
    [...columnsOf(quotas), quotas.map(({ limit }) => limit)],
  );
}

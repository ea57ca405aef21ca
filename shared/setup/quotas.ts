import type { Actor, Quota } from '../contract/command.js';
import { LIMITS } from '../contract/fields.js';
import type { TransferInput } from '../contract/inputs.js';
import type { Page, TransferRecord } from '../contract/records.js';
import type { Database, Queryable, Transaction } from '../platform/db/database.js';
import { fingerprint } from '../platform/db/fingerprint.js';
import { lockToDecide, lockToEditQuotas } from '../platform/db/locks.js';
import { type PageRequest, readPage } from '../platform/db/paging.js';
import { claimRequest, saveRequest } from '../platform/db/requests.js';
import { requireBatch } from './batches.js';
import { recordChange } from './changes.js';
import { requireGroupsIn } from './groups.js';
import { quotaInUse, quotaTooLarge, transferToItself } from './problems.js';

export const QUOTA_FIELDS = 'group_id AS "groupId", batch_id AS "batchId", quota_limit AS "limit", used';

export function putQuota(db: Database, actor: Actor, batchId: string, groupId: string, limit: number): Promise<Quota> {
  return db.setUp(async (tx) => {
    const { channelId } = await requireBatch(tx, batchId);
    await requireGroupsIn(tx, channelId, new Map([[groupId, undefined]]));
    lockToDecide(tx, [channelId], []);
    const [before] = (await lockQuotas(tx, batchId, [groupId])) as [Quota];
    const after = setLimit(tx, before, limit);
    recordChange(tx, actor, { kind: 'quota', subjectId: `${batchId}/${groupId}`, before, after });
    return after;
  });
}

export function transferQuota(
  db: Database,
  actor: Actor,
  requestId: string,
  batchId: string,
  { fromGroupId, toGroupId, amount }: TransferInput,
): Promise<TransferRecord> {
  if (fromGroupId === toGroupId) throw transferToItself();
  const request = { userId: actor.userId, requestId };
  const print = fingerprint('transfer', batchId, fromGroupId, toGroupId, amount);
  return db.setUp(async (tx) => {
    const { channelId } = await requireBatch(tx, batchId);
    await requireGroupsIn(tx, channelId, new Map().set(fromGroupId, 'fromGroupId').set(toGroupId, 'toGroupId'));
    lockToDecide(tx, [channelId], []);
    const [earlier, [from, to]] = await Promise.all([
      claimRequest<TransferRecord>(tx, request, print),
      lockQuotas(tx, batchId, [fromGroupId, toGroupId]) as Promise<[Quota, Quota]>,
    ]);
    if (earlier) return { ...earlier.answer, replayed: true };
    if (to.limit + amount > LIMITS.quota) throw quotaTooLarge(toGroupId);

    const after = { from: setLimit(tx, from, from.limit - amount), to: setLimit(tx, to, to.limit + amount) };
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

/** In the order asked for. A quota that was never set has a limit of 0. */
async function lockQuotas(tx: Transaction, batchId: string, groupIds: string[]): Promise<Quota[]> {
  lockToEditQuotas(tx, [batchId]);
  const stored = await lockQuotaRows(tx, batchId, groupIds);
  return groupIds.map(
    (groupId) => stored.find((q) => q.groupId === groupId) ?? { groupId, batchId, limit: 0, used: 0 },
  );
}

export function lockQuotaRows(tx: Transaction, batchId: string, groupIds: string[]): Promise<Quota[]> {
  return tx.query(
    `SELECT ${QUOTA_FIELDS} FROM quotas WHERE batch_id = $1 AND group_id = ANY($2) ORDER BY group_id FOR NO KEY UPDATE`,
    [batchId, groupIds],
  );
}

/** The caller has locked the quota, so `used` stands still. */
function setLimit(tx: Transaction, quota: Quota, limit: number): Quota {
  if (limit < quota.used) throw quotaInUse(quota);
  const upsert =
    'INSERT INTO quotas VALUES ($1, $2, $3) ON CONFLICT (batch_id, group_id) DO UPDATE SET quota_limit = $3';
  tx.send(upsert, [quota.batchId, quota.groupId, limit]);
  return { ...quota, limit };
}

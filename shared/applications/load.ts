import type { Actor } from '../contract/command.js';
import type { ApplicationInput, LoadInput } from '../contract/inputs.js';
import type { LoadRecord } from '../contract/records.js';
import type { Database } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import { requireBatch } from '../setup/batches.js';
import { recordChange } from '../setup/changes.js';
import { requireGroupsIn } from '../setup/groups.js';
import { lockQuotaRows } from '../setup/quotas.js';
import { chargeHistory, checkLoad, type Known, planLoad } from './load-rules.js';

// As JSON, because the client escapes a large text array too slowly for an open transaction.
const GIVEN = `json_to_recordset($1) AS given (id text, title text, sku text, seller text, url text, attributes json,
  "assignedGroupId" text, status text, "chargedGroupId" text, "decidedBy" text, "decidedAt" timestamptz, reason text,
  cleared text[])`;

const orStored = (field: string, column = field): string =>
  `CASE WHEN '${field}' = ANY(cleared) THEN NULL ELSE coalesce(given."${field}", a.${column}) END`;

// The description of `a` after the load. It is worked out here, since what is stored may be far larger than the load.
const PLAIN_COLUMNS = 'title, sku, seller, url, assigned_group_id';
const PLAIN_AFTER = `given.title, ${orStored('sku')}, ${orStored('seller')}, ${orStored('url')},
  ${orStored('assignedGroupId', 'assigned_group_id')}`;

// Only rows that change are locked, so a feed that sends everything again holds up no click on the rest.
const LOCK_CHANGED = `
  SELECT a.id FROM applications a JOIN ${GIVEN} ON a.id = given.id
  WHERE (a.title, a.sku, a.seller, a.url, a.assigned_group_id) IS DISTINCT FROM (${PLAIN_AFTER})
    OR CASE WHEN given.attributes IS NOT NULL THEN given.attributes::text <> a.attributes::text END
  ORDER BY a.id FOR NO KEY UPDATE OF a`;

const UPDATE = `
  UPDATE applications a
  SET (${PLAIN_COLUMNS}) = (${PLAIN_AFTER}), attributes = coalesce(given.attributes, a.attributes), version = DEFAULT
  FROM ${GIVEN} WHERE a.id = given.id AND given.id = ANY($2)`;

// The group that was charged counts as the one that decided, so it may revoke.
const INSERT = `
  INSERT INTO applications (channel_id, batch_id, id, title, sku, seller, url, attributes, assigned_group_id,
    status, charged_group_id, decided_group_id, decided_by, decided_at, reason)
  SELECT $2, $3, id, title, sku, seller, url, coalesce(attributes, '{}'), "assignedGroupId",
    coalesce(status, 'pending'), "chargedGroupId", "chargedGroupId", "decidedBy", "decidedAt", reason
  FROM ${GIVEN}`;

const CHARGE = `
  UPDATE quotas SET used = next.used FROM unnest($2::text[], $3::integer[]) AS next (group_id, used)
  WHERE batch_id = $1 AND quotas.group_id = next.group_id`;

/** All or none. */
export function loadApplications(db: Database, actor: Actor, batchId: string, input: LoadInput): Promise<LoadRecord> {
  const { applications, dryRun = false } = input;
  const namedGroups = checkLoad(applications);
  const chargedGroupIds = [...new Set(applications.flatMap(({ chargedGroupId }) => chargedGroupId ?? []))];
  const ids = applications.map(({ id }) => id);
  const given = JSON.stringify(applications.map(withCleared));

  return db.transaction(async (tx) => {
    const { channelId } = await requireBatch(tx, batchId);
    await requireGroupsIn(tx, channelId, namedGroups);
    lockToLoad(tx, batchId);
    const [updated, known, quotas] = await Promise.all([
      tx.query<{ id: string }>(LOCK_CHANGED, [given]),
      tx.query<Known>('SELECT id, batch_id AS "batchId", status FROM applications WHERE id = ANY($1)', [ids]),
      lockQuotaRows(tx, batchId, chargedGroupIds),
    ]);
    const { created, statusKept } = planLoad(batchId, applications, known);
    const charged = chargeHistory(batchId, created, quotas);
    const changed = created.length + updated.length;
    const counts = { created: created.length, updated: updated.length, unchanged: applications.length - changed };
    const answer = { ...counts, statusKept, dryRun };
    if (dryRun || changed === 0) return answer;

    if (updated.length > 0) tx.send(UPDATE, [given, updated.map(({ id }) => id)]);
    tx.send(INSERT, [JSON.stringify(created), channelId, batchId]);
    tx.send(CHARGE, [batchId, charged.map(({ groupId }) => groupId), charged.map(({ used }) => used)]);
    recordChange(tx, actor, {
      kind: 'applications',
      subjectId: batchId,
      before: null,
      after: { ...counts, quotas: charged },
    });
    return answer;
  });
}

/** SQL reads a null and a field that is left out alike, so the nulls are listed. */
function withCleared(application: ApplicationInput): object {
  const cleared = Object.entries(application).flatMap(([field, value]) => (value === null ? field : []));
  return { ...application, ...(application.attributes === null && { attributes: {} }), cleared };
}

import type { Actor } from '../contract/command.js';
import type { ApplicationInput, LoadInput } from '../contract/inputs.js';
import type { LoadRecord } from '../contract/records.js';
import { actAs } from '../platform/db/acting.js';
import type { Database } from '../platform/db/database.js';
import { lockToLoad } from '../platform/db/locks.js';
import { requireBatch } from '../setup/batches.js';
import type { Counter } from '../setup/caps.js';
import { recordChange } from '../setup/changes.js';
import { requireGroupsIn } from '../setup/groups.js';
import { lockQuotaRows } from '../setup/quotas.js';
import {
  batchClosed,
  capSteps,
  chargeLoad,
  checkLoad,
  type Edit,
  type Known,
  planLoad,
  refuseOverCap,
} from './load-rules.js';

// As JSON, because the client escapes a large text array too slowly for an open transaction.
const GIVEN = `json_to_recordset($1) AS given (id text, title text, sku text, seller text, url text, attributes json,
  "assignedGroupId" text, status text, "chargedGroupId" text, "decidedBy" text, "decidedAt" timestamptz, reason text,
  cleared text[], merged boolean)`;

const orStored = (field: string, column = field): string =>
  `CASE WHEN '${field}' = ANY(cleared) THEN NULL ELSE coalesce(given."${field}", a.${column}) END AS ${column}`;

// The description of `a` after the load. It is worked out here, since what is stored may be far larger than the load.
// OFFSET 0 has the attributes merged once, and not again wherever they are used.
const NEXT = `LATERAL (
  SELECT coalesce(given.title, a.title) AS title, ${orStored('sku')}, ${orStored('seller')}, ${orStored('url')},
    ${orStored('assignedGroupId', 'assigned_group_id')},
    CASE WHEN merged THEN merge_attributes(a.attributes, given.attributes) ELSE coalesce(given.attributes, a.attributes) END
      AS attributes
  OFFSET 0) next`;

// Only rows that change are locked, so a feed that sends everything again holds up no click on the rest.
const LOCK_EDITED = `
  SELECT a.id, a.status, a.charged_group_id AS "chargedGroupId",
    CASE WHEN a.status = 'approved' THEN ARRAY[ARRAY[a.seller, a.sku], ARRAY[next.seller, next.sku]] END AS products,
    CASE WHEN a.status IN ('approved', 'rejected') THEN
      changes_reviewed($2, a, next.title, next.sku, next.seller, next.url, next.attributes) ELSE false END AS reopens,
    CASE WHEN merged THEN (SELECT count(*)::integer FROM json_object_keys(next.attributes)) ELSE 0 END AS "attributeCount"
  FROM applications a JOIN ${GIVEN} ON a.id = given.id, ${NEXT}
  WHERE (a.title, a.sku, a.seller, a.url, a.assigned_group_id)
      IS DISTINCT FROM (next.title, next.sku, next.seller, next.url, next.assigned_group_id)
    OR CASE WHEN given.attributes IS NOT NULL THEN next.attributes::text <> a.attributes::text END
  ORDER BY a.id FOR NO KEY UPDATE OF a`;

const LOCK_CAPS = `
  SELECT lock_caps(array(
    SELECT (id, $2::text, seller, sku, step)::capped
    FROM json_to_recordset($1) AS steps (id text, seller text, sku text, step integer))) AS counters`;

const update = (alsoSet: string): string => `
  UPDATE applications a
  SET (title, sku, seller, url, assigned_group_id, attributes) = (SELECT * FROM ${NEXT}), version = DEFAULT ${alsoSet}
  FROM ${GIVEN} WHERE a.id = given.id`;

const EDIT = update('');
const REOPEN = update(
  ", status = 'pending', (charged_group_id, decided_group_id, decided_by, decided_at, reason) = (NULL, NULL, NULL, NULL, NULL)",
);

// The group that was charged counts as the one that decided, so it may revoke.
const INSERT = `
  INSERT INTO applications (channel_id, batch_id, id, title, sku, seller, url, attributes, assigned_group_id,
    status, charged_group_id, decided_group_id, decided_by, decided_at, reason)
  SELECT $2, $3, id, title, sku, seller, url,
    CASE WHEN merged THEN merge_attributes('{}', attributes) ELSE coalesce(attributes, '{}') END, "assignedGroupId",
    coalesce(status, 'pending'), "chargedGroupId", "chargedGroupId", "decidedBy", "decidedAt", reason
  FROM ${GIVEN}`;

const CHARGE = `
  UPDATE quotas SET used = next.used FROM unnest($2::text[], $3::integer[]) AS next (group_id, used)
  WHERE batch_id = $1 AND quotas.group_id = next.group_id`;

/** All or none. */
export function loadApplications(db: Database, actor: Actor, batchId: string, input: LoadInput): Promise<LoadRecord> {
  const { applications, dryRun = false, merge = false } = input;
  const namedGroups = checkLoad(actor, input);
  const ids = applications.map(({ id }) => id);
  const rows = new Map(applications.map((application) => [application.id, toRow(application, merge)]));
  const given = (some: { id: string }[]): string => `[${some.map(({ id }) => rows.get(id))}]`;

  return db.transaction(async (tx) => {
    lockToLoad(tx, [batchId]);
    const batch = await requireBatch(tx, batchId);
    await requireGroupsIn(tx, batch.channelId, namedGroups);
    const [edits, known] = await Promise.all([
      tx.query<Edit>(LOCK_EDITED, [given(applications), batch.reviewedFields]),
      tx.query<Known>('SELECT id, batch_id AS "batchId", status FROM applications WHERE id = ANY($1)', [ids]),
    ]);
    const { created, reopened, kept, counts } = planLoad(actor, batch, applications, known, edits);
    const groupIds = [...new Set([...created, ...reopened].flatMap(({ chargedGroupId }) => chargedGroupId ?? []))];
    const [stored, [caps]] = await Promise.all([
      lockQuotaRows(
        tx,
        groupIds.map((groupId) => ({ batchId, groupId })),
      ),
      tx.query<{ counters: Counter[] }>(LOCK_CAPS, [JSON.stringify(capSteps(created, edits)), batchId]),
    ]);
    refuseOverCap(caps?.counters ?? []);
    const quotas = chargeLoad(created, reopened, stored);
    if (dryRun || counts.unchanged === applications.length) return { ...counts, dryRun };

    actAs(tx, actor);
    if (reopened.length > 0) tx.send(REOPEN, [given(reopened)]);
    if (kept.length > 0) tx.send(EDIT, [given(kept)]);
    if (created.length > 0) tx.send(INSERT, [given(created), batch.channelId, batchId]);
    tx.send(CHARGE, [batchId, quotas.map(({ groupId }) => groupId), quotas.map(({ used }) => used)]);
    if (reopened.length > 0 || !actor.operator) {
      // Neither the clock nor the previous release waits for a load to end before it closes the batch.
      tx.send('SELECT FROM batches WHERE id = $1 FOR SHARE', [batchId]);
      if ((await requireBatch(tx, batchId)).state === 'closed') throw batchClosed(batchId);
    }
    const { statusKept: _, ...changed } = counts;
    recordChange(tx, actor, { kind: 'applications', subjectId: batchId, before: null, after: { ...changed, quotas } });
    return { ...counts, dryRun };
  });
}

/** SQL reads a null and a field that is left out alike, so the nulls are listed. */
function toRow(application: ApplicationInput, merge: boolean): string {
  const { attributes } = application;
  const cleared = Object.entries(application).flatMap(([field, value]) => (value === null ? field : []));
  return JSON.stringify({
    ...application,
    attributes: attributes === null ? {} : attributes,
    cleared,
    merged: merge && Boolean(attributes),
  });
}

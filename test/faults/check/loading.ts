import { isOperator, type Load, type Loaded, type Row } from '../history.js';
import { type Count, capsLacking, capsPassed, folded } from './caps.js';
import { groupBy } from './ledger.js';
import { changedFields, type Tables } from './tables.js';

// What a load does, from docs/rules.md and not from the product's code.

/** Each descriptive field of a load, with its column. */
const COLUMNS = { title: 'title', sku: 'sku', seller: 'seller', url: 'url', assignedGroupId: 'assigned_group_id' };
const UNDECIDED = { status: 'pending', charged_group_id: null, decided_group_id: null, decided_revision: null };

/** A change to any of this raises the revision. */
export const description = (row: Row): string =>
  JSON.stringify([row.batch_id, ...Object.values(COLUMNS).map((column) => row[column] ?? null), row.attributes ?? {}]);

/** The rows that a load does not skip. */
export const unerased = (t: Tables, load: Load): Loaded[] => load.applications.filter(({ id }) => !t.isErased(id));

/** It names a group from which an operator has reassigned the application, and does not show that it knows. */
export const isBehind = (t: Tables, { id, assignedGroupId, ifRevision }: Loaded, user: string): boolean =>
  assignedGroupId !== undefined &&
  t.wasReassignedFrom(id, assignedGroupId, user) &&
  ifRevision !== t.get('applications', id)?.revision;

/** The row with the given fields. */
export function described(t: Tables, row: Row, given: Loaded, { merge = true, user }: Load): Row {
  const next = { ...row };
  for (const [field, column] of Object.entries(COLUMNS)) if (field in given) next[column] = (given as Row)[field];
  if (isBehind(t, given, user)) next.assigned_group_id = row.assigned_group_id;
  if (given.attributes) {
    const attributes = Object.entries({ ...(merge && row.attributes), ...given.attributes });
    next.attributes = Object.fromEntries(attributes.filter(([, value]) => value !== null));
  }
  return next;
}

/** By the batch that the application is in, which need not be the one that the load names. */
export function changesReviewed(tables: Tables, before: Row, after: Row): boolean {
  const list: string[] = tables.get('batches', before.batch_id)?.reviewed_fields ?? [];
  return changedFields(before, after).some(
    (field) =>
      !field.match(/^(batch|assigned_group)_id$/) &&
      (list.includes('*') || list.includes(field)) &&
      !list.includes(`!${field}`),
  );
}

/** The application as a load should leave it. Its refund follows, since charges are counted from these rows. */
export function loaded(tables: Tables, given: Loaded, load: Load): Row {
  const before = tables.get('applications', given.id);
  if (!before) {
    const history = { status: given.status ?? 'pending', charged_group_id: given.chargedGroupId };
    return described(
      tables,
      { batch_id: load.batchId, revision: tables.lastRevision(given.id) + 1, ...history },
      given,
      load,
    );
  }
  const after = described(tables, before, given, load);
  if (description(after) === description(before)) return before;
  const reopens = ['approved', 'rejected'].includes(before.status) && changesReviewed(tables, before, after);
  return { ...after, revision: before.revision + 1, ...(reopens && UNDECIDED) };
}

export const capsPassedBy = (t: Tables, load: Load): Count[] =>
  capsPassed(t, { applications: new Map(unerased(t, load).map((given) => [given.id, loaded(t, given, load)])) });

const thatHold = (grounds: Row): string[] => Object.keys(grounds).filter((code) => grounds[code]);

/** Every code that the rules refuse one row with, for a reason of its own. */
export function rowRefusals(t: Tables, given: Loaded, load: Load, nowMs: number): string[] {
  if (t.isErased(given.id)) return [];
  const [before, after] = [t.get('applications', given.id), loaded(t, given, load)];
  const edited = before && after !== before;
  const closed = !t.isOpen(after.batch_id, nowMs);
  const grounds = {
    invalid_request: !before && !given.title,
    batch_mismatch: before && !t.hasBeenIn(given.id, load.batchId),
    changed: before
      ? edited && (given.ifRevision ?? before.revision) !== before.revision
      : given.ifRevision && given.ifRevision <= t.lastRevision(given.id),
    seller_mismatch: !given.ifRevision && folded(before?.seller) && folded(before?.seller) !== folded(after.seller),
    batch_closed:
      closed &&
      (isOperator(load.user) ? before && before.status !== after.status : !before || changesReviewed(t, before, after)),
  };
  return thatHold(grounds);
}

/** It would be approved without a field that a cap counts by, and was not so before. */
function turnsIncomplete(t: Tables, given: Loaded, load: Load): boolean {
  const lacks = (row?: Row) => (row?.status === 'approved' ? capsLacking(row, t).map(({ per }) => per) : []);
  return lacks(loaded(t, given, load)).some((per) => !lacks(t.get('applications', given.id)).includes(per));
}

function passesQuota(t: Tables, load: Load): boolean {
  const steps = unerased(t, load).flatMap((given) => [
    { step: -1, row: t.get('applications', given.id) },
    { step: 1, row: loaded(t, given, load) },
  ]);
  const charged = steps.filter(({ row }) => row?.charged_group_id);
  return [...groupBy(charged, ({ row }) => `${row?.batch_id}/${row?.charged_group_id}`)].some(([name, some]) => {
    const [batchId, groupId] = name.split('/') as [string, string];
    return some.reduce((used, { step }) => used + step, t.charged(batchId, groupId)) > t.limit(batchId, groupId);
  });
}

/** Every code that the load may be refused with. Quotas and caps come in only if no row has a reason of its own. */
export function loadRefusals(t: Tables, load: Load, nowMs: number): string[] {
  const own = load.applications.map((given) => rowRefusals(t, given, load, nowMs)).find((codes) => codes.length > 0);
  if (own) return own;
  return thatHold({
    incomplete: unerased(t, load).some((given) => turnsIncomplete(t, given, load)),
    cap_exceeded: capsPassedBy(t, load).length > 0,
    quota_exceeded: passesQuota(t, load),
  });
}

import type { Load, Loaded, Row } from '../history.js';
import { type Count, capsPassed } from './caps.js';
import type { Tables } from './tables.js';

// What a load does, from docs/api.md and not from the product's code.

/** Each descriptive field of a load, with its column. */
const COLUMNS = { title: 'title', sku: 'sku', seller: 'seller', url: 'url', assignedGroupId: 'assigned_group_id' };
const UNDECIDED = { status: 'pending', charged_group_id: null, decided_group_id: null, decided_revision: null };

/** A change to any of this raises the revision. */
export const description = (row: Row): string =>
  JSON.stringify([row.batch_id, ...Object.values(COLUMNS).map((column) => row[column] ?? null), row.attributes ?? {}]);

/** The row with the given fields. Without `merge`, the run sends the id for a title that it leaves out. */
export function described(row: Row, given: Loaded, { merge }: Load): Row {
  const fields: Row = merge ? given : { title: given.id, ...given };
  const next = { ...row };
  for (const [field, column] of Object.entries(COLUMNS)) if (field in fields) next[column] = fields[field];
  if (given.attributes) {
    const attributes = Object.entries({ ...(merge && row.attributes), ...given.attributes });
    next.attributes = Object.fromEntries(attributes.filter(([, value]) => value !== null));
  }
  return next;
}

export function reopens(tables: Tables, given: Loaded, load: Load): boolean {
  const before = tables.get('applications', given.id);
  if (!before || !['approved', 'rejected'].includes(before.status)) return false;
  const after = described(before, given, load);
  const read = (row: Row, field: string) =>
    (field.startsWith('attributes.') ? row.attributes?.[field.slice('attributes.'.length)] : row[field]) ?? null;
  const reviewed: string[] = tables.get('batches', load.batchId)?.reviewed_fields ?? [];
  return reviewed.some((field) => read(before, field) !== read(after, field));
}

/** The application as a load should leave it. Its refund follows, since charges are counted from these rows. */
export function loaded(tables: Tables, given: Loaded, load: Load): Row {
  const before = tables.get('applications', given.id);
  if (!before) {
    const history = { status: given.status ?? 'pending', charged_group_id: given.chargedGroupId };
    return described({ batch_id: load.batchId, revision: tables.lastRevision(given.id) + 1, ...history }, given, load);
  }
  const after = described(before, given, load);
  if (description(after) === description(before)) return before;
  return { ...after, revision: before.revision + 1, ...(reopens(tables, given, load) && UNDECIDED) };
}

export const capsPassedBy = (t: Tables, load: Load): Count[] =>
  capsPassed(t, { applications: new Map(load.applications.map((given) => [given.id, loaded(t, given, load)])) });

/** Whether the rules refuse the load with `code`, as the tables stand. A new ground for refusal gets a line here. */
export const LOAD_REFUSALS: Record<string, (tables: Tables, load: Load, nowMs: number) => boolean> = {
  invalid_request: (t, { merge, applications }) =>
    Boolean(merge) && applications.some(({ id, title }) => !title && !t.get('applications', id)),

  batch_mismatch: (t, { batchId, applications }) =>
    applications.some(({ id }) => (t.get('applications', id)?.batch_id ?? batchId) !== batchId),

  cap_exceeded: (t, load) => capsPassedBy(t, load).length > 0,

  batch_closed: (t, load, nowMs) =>
    !t.isOpen(load.batchId, nowMs) && load.applications.some((given) => reopens(t, given, load)),

  quota_exceeded(t, load) {
    const added = new Map<string, number>();
    for (const given of load.applications) {
      const [from, to] = [t.get('applications', given.id), loaded(t, given, load)].map((row) => row?.charged_group_id);
      if (from) added.set(from, (added.get(from) ?? 0) - 1);
      if (to) added.set(to, (added.get(to) ?? 0) + 1);
    }
    return [...added].some(([groupId, n]) => t.charged(load.batchId, groupId) + n > t.limit(load.batchId, groupId));
  },
};

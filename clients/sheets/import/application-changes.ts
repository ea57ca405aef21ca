import type { Client } from '../../api/index.js';
import { ATTRIBUTE_PREFIX } from '../table/headers.js';
import { Changes, fieldsChanged } from './changes.js';
import type { RowChange, Scope } from './importing.js';
import type { Known, Stored } from './known.js';

interface Sent {
  line: number;
  batchId: string;
  application: { attributes?: object; ifRevision?: number; status?: unknown };
  given: { id: string };
  before: Stored | undefined;
}

/** As `changes_reviewed` in the database has it. */
const isReviewed = (name: string, reviewed: string[]): boolean =>
  name !== 'assignedGroupId' && (reviewed.includes('*') || reviewed.includes(name)) && !reviewed.includes(`!${name}`);

/** What the rows do, as they would be sent. */
export async function listChanges(api: Client, scope: Scope, rows: Sent[]): Promise<RowChange[]> {
  const changes = new Changes();
  const batches = new Map(scope.batches);
  for (const { line, batchId, application, given, before } of rows) {
    if (!changes.wants(!before)) continue;
    const { attributes, ifRevision: _, status, ...own } = application;
    const fields = [
      ...fieldsChanged(before, { ...own, id: undefined, ...(!before && { status, batchId }) }),
      ...fieldsChanged(before?.attributes, { ...attributes }, ATTRIBUTE_PREFIX),
    ];
    const name = before?.title ?? (fields.find((each) => each.name === 'title')?.after as string);
    const change: RowChange = { line, id: given.id, name, created: !before, fields };
    if (fields.length > 0 && (before?.status === 'approved' || before?.status === 'rejected')) {
      // It may have been moved out of the target.
      const id = before.batchId;
      const batch = batches.get(id) ?? (await api.call('getBatch', { id, query: { archived: 'true' } }));
      batches.set(id, batch);
      change.reopens = fields.some((each) => isReviewed(each.name, batch.reviewedFields));
    }
    changes.add(change);
  }
  return changes.list();
}

/** The names of the attributes that some application has. */
export function storedAttributes(known: Known): Set<string> {
  const names = new Set<string>();
  for (const { attributes } of known.values()) for (const name of Object.keys(attributes)) names.add(name);
  return names;
}

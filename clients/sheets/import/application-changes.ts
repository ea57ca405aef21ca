import type { Client } from '../../api/index.js';
import { ATTRIBUTE_PREFIX } from '../table/headers.js';
import { Changes, fieldsChanged } from './changes.js';
import type { ImportResult, RowChange, Scope } from './importing.js';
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

function fieldsOf({ batchId, application, before }: Sent): RowChange['fields'] {
  const { attributes, ifRevision: _, status, ...own } = application;
  return [
    ...fieldsChanged(before, { ...own, id: undefined, ...(!before && { status, batchId }) }),
    ...fieldsChanged(before?.attributes, { ...attributes }, ATTRIBUTE_PREFIX),
  ];
}

/** What the rows do, as they would be sent. */
export async function readEffects(
  api: Client,
  scope: Scope,
  rows: Sent[],
  dryRun: boolean | undefined,
): Promise<Pick<ImportResult, 'changes' | 'unlisted'>> {
  const batches = new Map(scope.batches);
  async function changesReviewed({ batchId: id }: Stored, fields: RowChange['fields']): Promise<boolean> {
    // It may have been moved out of the target.
    const batch = batches.get(id) ?? (await api.call('getBatch', { id, query: { archived: 'true' } }));
    batches.set(id, batch);
    return fields.some((each) => isReviewed(each.name, batch.reviewedFields));
  }

  const changes = new Changes();
  let unlisted = 0;
  for (const row of rows) {
    const { line, given, before } = row;
    if (before?.waits) {
      const fields = fieldsOf(row);
      if (fields.some(({ name }) => name === 'assignedGroupId') || (await changesReviewed(before, fields))) unlisted++;
    }
    if (!dryRun || !changes.wants(!before)) continue;
    const fields = fieldsOf(row);
    const name = before?.title ?? (fields.find((each) => each.name === 'title')?.after as string);
    const change: RowChange = { line, id: given.id, name, created: !before, fields };
    if (fields.length > 0 && (before?.status === 'approved' || before?.status === 'rejected'))
      change.reopens = await changesReviewed(before, fields);
    changes.add(change);
  }
  return { changes: dryRun ? changes.list() : undefined, unlisted: unlisted || undefined };
}

/** The names of the attributes that some application has. */
export function storedAttributes(known: Known): Set<string> {
  const names = new Set<string>();
  for (const { attributes } of known.values()) for (const name of Object.keys(attributes)) names.add(name);
  return names;
}

import { ID_PATTERN } from '../../../shared/contract/fields.js';
import { ApiError, type Client } from '../../api/index.js';
import type { Column } from '../table/faults.js';
import { say } from '../table/messages.js';
import { batchNames, listGroups, type Scope } from './importing.js';
import { type Known, keepReassignments } from './known.js';
import { Names } from './names.js';
import type { ApplicationTable, GivenRow } from './read-applications.js';

const GROUP_FIELDS = ['assignedGroupId', 'chargedGroupId'] as const;

/** Undefined if the caller may not read them, as a submitter may not. */
async function groupNames(api: Client, channelId: string, operator: boolean): Promise<Names | undefined> {
  const groups = await listGroups(api, { channelId }).catch((error) => {
    if (!(error instanceof ApiError && ['forbidden', 'not_found'].includes(error.problem?.code ?? ''))) throw error;
  });
  return groups && (operator || groups.size > 0) ? Names.ofGroups([...groups.values()], channelId) : undefined;
}

/** As an attribute, a column of groups would leave the rows open to every group, and one of batches would misplace them. */
function checkAttributes(
  table: ApplicationTable,
  suspects: Map<string, Column>,
  rows: GivenRow[],
  isMeant: Record<string, (text: string) => unknown>,
): void {
  for (const { header, field } of table.likely) {
    const [name, column] = [...suspects].find(([, each]) => each.header === header) ?? [];
    const names = ({ attributes }: GivenRow): unknown => name && isMeant[field]?.(String(attributes[name] ?? ''));
    if (name && rows.some(names))
      table.faults.add(table.headerLine, column, say('may_be_field', { header, field, name }));
  }
}

/**
 * Puts ids where the rows name groups and batches, and returns the rows in which all are found.
 * `newColumns` are the attributes that nothing stored has.
 */
export async function resolveNames(
  { api, table, operator }: { api: Client; table: ApplicationTable; operator: boolean },
  scope: Scope,
  known: Known,
  rows: GivenRow[],
  newColumns: Map<string, Column>,
): Promise<GivenRow[]> {
  const hasGroups = GROUP_FIELDS.some((name) => table.columns.has(name) || table.likely.some((l) => l.field === name));
  const [groups, batches] = await Promise.all([
    hasGroups ? groupNames(api, scope.channelId, operator) : undefined,
    batchNames(api, scope),
  ]);
  checkAttributes(table, newColumns, rows, {
    assignedGroupId: (text) => groups?.find(text),
    batchId: (text) => batches.find(text) && (scope.campaign || !scope.batches.has(batches.find(text) as string)),
  });

  // A row may name, to no effect, the group from which it was reassigned, though that has been deleted since.
  const isGone = (text: unknown): boolean => typeof text === 'string' && ID_PATTERN.test(text) && !groups?.find(text);
  const behind = groups ? rows.filter(({ id, values }) => known.has(id) && isGone(values.assignedGroupId)) : [];
  await keepReassignments(api, known, behind);

  const unreadable = new Set<string>();
  const found = rows.filter((row) => {
    const { line, id, values } = row;
    const before = known.get(id);
    // An outdated export's row may yet be left out, as a conflict or as erased, so the API judges its ids.
    const outdated = row.revision && row.revision !== before?.revision;
    let whole = true;
    // A known application keeps its decision, so its charged group is not read.
    for (const name of before ? GROUP_FIELDS.slice(0, 1) : GROUP_FIELDS) {
      const value = values[name];
      if (typeof value !== 'string' || value === before?.assignedGroupId) continue;
      if ((!groups || outdated) && isGone(value)) continue;
      if (!groups && !unreadable.has(value)) table.fault(line, name, say('needs_group_id', { value }));
      if (!groups) unreadable.add(value);
      values[name] = groups?.resolve(value, line, table.columns.get(name));
      whole &&= Boolean(values[name]);
    }
    if (row.ignoredBatch) row.ignoredBatch = batches.find(row.ignoredBatch) ?? row.ignoredBatch;
    if (typeof values.batchId !== 'string') return whole;
    values.batchId = batches.resolve(values.batchId, line, table.columns.get('batchId'));
    return whole && values.batchId;
  });
  for (const names of [groups, batches]) names?.report(table.faults);
  return found;
}

/** A field that nobody matched is filled for new applications alone: on a stored one it could undo a decision. */
export function keepUnmatched(table: ApplicationTable, known: Known, rows: GivenRow[]): void {
  for (const name of ['title', 'sku'] as const) {
    if (!table.implied.has(name)) continue;
    for (const { id, values } of rows) {
      const before = known.get(id);
      if (before) values[name] = before[name] ?? undefined;
    }
  }
}

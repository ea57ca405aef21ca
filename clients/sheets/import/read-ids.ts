import { id, instant, revision } from '../../../shared/contract/fields.js';
import type { Value } from '../formats/cell.js';
import { FileError } from '../table/faults.js';
import type { Field, Layout } from '../table/layout.js';
import { say } from '../table/messages.js';
import type { SheetFile } from '../table/read-file.js';
import { type ReadOptions, Table } from '../table/table.js';
import { asCode, asCount, asTime } from '../table/values.js';

const LAYOUT: Layout<'id'> = {
  fields: { id: { read: asCode, schema: id, required: true, aliases: ['applicationId'] } },
  needs: [['id']],
  bare: 'id',
};
const REVISION: Field = { read: asCount, schema: revision, required: true };
const DECIDED_AT: Field = { read: asTime, schema: instant };
const BATCH: Field = { read: asCode, schema: id };

export interface Listed {
  /** In order, and with any repeats. */
  ids: string[];
  /** What the file showed, as a request names it. It has a `batchId` if all its rows name the same. */
  seen?: { revisions?: Record<string, number>; batchId?: string; decisions?: Record<string, string | null> };
}

/** Reads a bare list, or a sheet's `id` or `applicationId` column, and the column that `seen` names if it has one. */
export async function readIds(
  file: SheetFile,
  options: ReadOptions & { seen?: 'revision' | 'decidedAt' },
): Promise<Listed> {
  const table = await Table.open(file, LAYOUT, options);
  const seenColumn = options.seen && table.other(options.seen);
  const isRevision = options.seen === 'revision';
  const batchColumn = seenColumn && isRevision ? table.other('batchId') : undefined;
  const ids: string[] = [];
  const shown = new Map<string, Value | null>();
  const batchIds = new Set<string | undefined>();

  for await (const { row, values } of table.rows()) {
    // Whoever filtered a sheet may mean only the rows that they see, and a decision is not lightly undone.
    if (row.hidden) table.fault(row.line, 'id', say('hidden_row'));
    const rowId = String(values.id);
    ids.push(rowId);
    if (batchColumn) batchIds.add(table.value(row, batchColumn, BATCH)?.toString());
    const value = seenColumn && table.value(row, seenColumn, isRevision ? REVISION : DECIDED_AT);
    if (value === undefined || !values.id) continue;
    if (shown.has(rowId) && shown.get(rowId) !== value) {
      table.faults.add(row.line, seenColumn, say(isRevision ? 'other_revision' : 'other_decision', { value: rowId }));
    }
    shown.set(rowId, value);
  }
  table.faults.throwIfAny();
  if (ids.length === 0) throw new FileError(say('no_ids', { file: file.name }));
  if (!seenColumn) return { ids };
  const named = Object.fromEntries(shown);
  if (!isRevision) return { ids, seen: { decisions: named as Record<string, string | null> } };
  const batchId = batchIds.size === 1 ? [...batchIds][0] : undefined;
  return { ids, seen: { revisions: named as Record<string, number>, batchId } };
}

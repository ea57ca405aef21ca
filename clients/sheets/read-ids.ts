import { id, revision } from '../../shared/contract/fields.js';
import { FileError } from './faults.js';
import type { Field, Layout } from './layout.js';
import { say } from './messages.js';
import type { SheetFile } from './read-file.js';
import { type ReadOptions, Table } from './table.js';
import { asCode, asCount } from './values.js';

const LAYOUT: Layout<'id'> = {
  fields: { id: { read: asCode, schema: id, required: true, aliases: ['applicationId'] } },
  needs: [['id']],
  bare: 'id',
};
const REVISION: Field = { read: asCount, schema: revision, required: true };
const BATCH: Field = { read: asCode, schema: id };

export interface Listed {
  /** In order, and with any repeats. */
  ids: string[];
  /** What a file with a `revision` column showed. It has a `batchId` if all its rows name the same. */
  seen?: { revisions: Record<string, number>; batchId?: string };
  /** The file is an export without revisions, so its `revision` column is the attribute of that name. */
  revisionIsAttribute?: boolean;
}

/** Reads a bare list, or a sheet's `id` or `applicationId` column. */
export function readIds(file: SheetFile, options: ReadOptions & { revisions?: boolean }): Promise<Listed> {
  return Table.read(file, LAYOUT, options, async (table) => {
    const named = options.revisions ? table.other('revision') : undefined;
    const revisionIsAttribute = Boolean(named && table.other('channelId') && !table.other('decidedRevision'));
    const revisionColumn = revisionIsAttribute ? undefined : named;
    const batchColumn = revisionColumn && table.other('batchId');
    const ids: string[] = [];
    const revisions = new Map<string, number>();
    const batchIds = new Set<string | undefined>();

    for await (const { row, values } of table.rows()) {
      // Whoever filtered a sheet may mean only the rows that they see, and a decision is not lightly undone.
      if (row.hidden) table.fault(row.line, 'id', say('hidden_row'));
      const rowId = String(values.id);
      ids.push(rowId);
      if (batchColumn) batchIds.add(table.value(row, batchColumn, BATCH)?.toString());
      const shown = revisionColumn && table.value(row, revisionColumn, REVISION);
      if (typeof shown !== 'number' || !values.id) continue;
      if ((revisions.get(rowId) ?? shown) !== shown) {
        table.faults.add(row.line, revisionColumn, say('other_revision', { value: rowId }));
      }
      revisions.set(rowId, shown);
    }
    table.faults.throwIfAny();
    if (ids.length === 0) throw new FileError(say('no_ids', { file: file.name }));
    const batchId = batchIds.size === 1 ? [...batchIds][0] : undefined;
    return { ids, revisionIsAttribute, seen: revisionColumn && { revisions: Object.fromEntries(revisions), batchId } };
  });
}

import { id } from '../../shared/contract/fields.js';
import { type Layout, Table } from './table.js';
import { asCode } from './values.js';

const LAYOUT: Layout<'id'> = {
  fields: { id: { read: asCode, schema: id, required: true, alias: 'applicationId' } },
  bare: 'id',
};

/** The ids in a bare list, or in a sheet's `id` or `applicationId` column, in order and with any repeats. */
export function readIds(file: string, options: { encoding?: string; sheet?: string }): Promise<string[]> {
  return Table.read(file, LAYOUT, options, async (table) => {
    const ids: string[] = [];
    for await (const { row, values } of table.rows()) {
      // Whoever filtered a sheet may mean only the rows that they see, and a decision is not lightly undone.
      if (row.hidden) table.fault(row.line, 'id', 'is in a hidden row. Show the row or delete it.');
      ids.push(String(values.id));
    }
    table.faults.throwIfAny();
    if (ids.length === 0) throw new Error(`${file} has no ids.`);
    return ids;
  });
}

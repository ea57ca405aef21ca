import { openFile } from '../../clients/cli/open-file.js';
import { APPLICATION_LAYOUT, attributeColumns } from '../../clients/sheets/import/read-applications.js';
import { AttributeReader } from '../../clients/sheets/import/read-attributes.js';
import { Table } from '../../clients/sheets/table/table.js';

/** A file's applications, each with its attributes among its fields. `stored` has the attributes of known ids. */
export async function readApplications(file, options = {}, stored = {}) {
  const table = await Table.open(await openFile(file), APPLICATION_LAYOUT, options);
  const known = new Map(Object.entries(stored).map(([id, attributes]) => [id, { attributes }]));
  const reader = new AttributeReader(table, attributeColumns(table), known);
  const given = [];
  for await (const { row, values } of table.rows())
    given.push({ line: row.line, id: values.id, values, attributes: reader.read(row, values.id) });
  const warnings = reader.settle(given);
  table.faults.throwIfAny();
  return { rows: given.map(({ values, attributes }) => ({ ...values, ...attributes })), ...warnings };
}

import type { ApplicationRecord } from '../../api/index.js';
import type { ExportRow, ExportTable } from '../formats/cell.js';
import { APPLICATION_LAYOUT } from '../import/read-applications.js';
import { FileError } from '../table/faults.js';
import { attributeHeader, REVISION_HEADERS } from '../table/headers.js';
import { say } from '../table/messages.js';
import { columnsOf, type Slots } from './columns.js';

/** Every row has a cell for every name, so rows with names of their own would grow a file by their number squared. */
const MAX_ATTRIBUTE_COLUMNS = 1_000;

/** Held in memory, since the header must name the last row's attributes too. `only` chooses the attributes. */
export async function applications(
  records: AsyncIterable<ApplicationRecord>,
  slots: Slots,
  only?: string[],
): Promise<ExportTable> {
  const fields = [...Object.keys(APPLICATION_LAYOUT.fields), 'batchId', 'channelId'];
  const places = new Map<string, number>();
  const rows: ExportRow[] = [];
  const ends: ExportRow[] = [];
  for await (const { attributes, ...record } of records) {
    record.decidedAt = slots.time(record.batchId, record.decidedAt);
    const row: ExportRow = fields.map((name) => record[name as keyof typeof record]);
    row.push(...slots.of(record.batchId));
    for (const [name, value] of Object.entries(attributes)) {
      if (only && !only.includes(name)) continue;
      const place = places.get(name) ?? fields.length + slots.headers.length + places.size;
      places.set(name, place);
      row[place] = value;
    }
    if (places.size > MAX_ATTRIBUTE_COLUMNS)
      throw new FileError(say('too_many_names', { limit: MAX_ATTRIBUTE_COLUMNS }));
    rows.push(row);
    ends.push([record.revision, record.decidedRevision]);
  }
  // A chosen name has its column even if no row has it, so that a reader can count on the header.
  for (const name of only ?? []) if (!places.has(name)) places.set(name, -1);
  const headers = [...places.keys()].map((name) => attributeHeader(name, slots.headers));
  const columns = [...columnsOf('text', [...fields, ...slots.headers]), ...columnsOf('attribute', headers)];
  for (const [index, row] of rows.entries()) {
    row.length = columns.length;
    row.push(...(ends[index] as ExportRow));
  }
  return { columns: [...columns, ...columnsOf('number', REVISION_HEADERS)], rows };
}

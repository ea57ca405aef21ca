import type { ApplicationRecord } from '../../api/index.js';
import type { ExportRow, ExportTable } from '../formats/cell.js';
import { APPLICATION_LAYOUT } from '../import/read-applications.js';
import { attributeHeader, REVISION_HEADERS } from '../table/headers.js';
import { columnsOf, type Slots } from './columns.js';

/** Held in memory, since the header must name the last row's attributes too. */
export async function applications(records: AsyncIterable<ApplicationRecord>, slots: Slots): Promise<ExportTable> {
  const fields = [...Object.keys(APPLICATION_LAYOUT.fields), 'batchId', 'channelId'];
  const places = new Map<string, number>();
  const rows: ExportRow[] = [];
  const ends: ExportRow[] = [];
  for await (const { attributes, ...record } of records) {
    const row: ExportRow = fields.map((name) => record[name as keyof typeof record]);
    row.push(...slots.of(record.batchId));
    for (const [name, value] of Object.entries(attributes)) {
      const place = places.get(name) ?? fields.length + slots.headers.length + places.size;
      places.set(name, place);
      row[place] = value;
    }
    rows.push(row);
    ends.push([record.revision, record.decidedRevision]);
  }
  const headers = [...places.keys()].map((name) => attributeHeader(name, slots.headers));
  const columns = [...columnsOf('text', [...fields, ...slots.headers]), ...columnsOf('attribute', headers)];
  for (const [index, row] of rows.entries()) {
    row.length = columns.length;
    row.push(...(ends[index] as ExportRow));
  }
  return { columns: [...columns, ...columnsOf('number', REVISION_HEADERS)], rows };
}

import type { BatchRecord } from '../../api/index.js';
import type { ExportTable } from '../formats/cell.js';
import { CAP_FIELDS, cellsOf, TIMES } from '../import/batches.js';
import { writeTime } from '../table/times.js';
import { columnsOf, rowsOf, type Slots } from './columns.js';

export function batches(records: AsyncIterable<BatchRecord>, slots: Slots): ExportTable {
  const fields = ['id', 'name', 'state', 'campaignId', 'channelId'] as const;
  return {
    columns: [
      ...columnsOf('text', [...fields, ...TIMES, 'reviewedFields']),
      ...columnsOf('number', Object.keys(CAP_FIELDS)),
      ...columnsOf('text', ['etag']),
    ],
    rows: rowsOf(records, (batch) => [
      ...fields.map((name) => batch[name]),
      ...TIMES.map((name) => slots.time(batch.id, batch[name] && writeTime(batch[name], null))),
      cellsOf(batch).reviewedFields,
      ...Object.values(CAP_FIELDS).map((name) => batch.caps[name]),
      batch.etag,
    ]),
  };
}

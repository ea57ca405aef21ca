import type { DecisionRecord } from '../../api/index.js';
import type { ExportTable } from '../formats/cell.js';
import { columnsOf, rowsOf, type Slots } from './columns.js';

const FIELDS = ['decidedAt', 'applicationId', 'action', 'outcome', 'userId', 'reason', 'requestId', 'batchId'] as const;

export function decisions(records: AsyncIterable<DecisionRecord>, slots: Slots): ExportTable {
  return {
    columns: [
      ...columnsOf('text', [...FIELDS, 'groupId']),
      ...columnsOf('number', ['limit', 'used']),
      ...columnsOf('text', slots.headers),
    ],
    rows: rowsOf(records, ({ quota, ...record }) => [
      ...FIELDS.map((name) => (name === 'decidedAt' ? slots.time(record.batchId, record[name]) : record[name])),
      quota?.groupId,
      quota?.limit,
      quota?.used,
      ...slots.of(record.batchId),
    ]),
  };
}

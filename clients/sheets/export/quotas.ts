import type { Quota } from '../../../shared/contract/command.js';
import type { ExportTable } from '../formats/cell.js';
import { columnsOf, rowsOf, type Slots } from './columns.js';

export function quotas(records: AsyncIterable<Quota>, slots: Slots): ExportTable {
  return {
    columns: [
      ...columnsOf('text', ['groupId', 'batchId']),
      ...columnsOf('number', ['limit', 'used']),
      ...columnsOf('text', slots.headers),
      ...columnsOf('number', ['exportedLimit']),
    ],
    rows: rowsOf(records, (q) => [q.groupId, q.batchId, q.limit, q.used, ...slots.of(q.batchId), q.limit]),
  };
}

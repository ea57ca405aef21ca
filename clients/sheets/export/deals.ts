import type { Client, Input } from '../../api/index.js';
import type { ExportTable } from '../formats/cell.js';
import { attributeHeader } from '../table/headers.js';
import { columnsOf, readSlots, rowsOf } from './columns.js';
import { RECORDS } from './tables.js';

export type DealFilter = NonNullable<Input<'listDeals'>['query']>;

const FIELDS = ['id', 'title', 'sku', 'seller', 'url', 'batchId', 'startsAt', 'endsAt'] as const;

/** Each attribute that was asked for has its column, even if no deal has it. */
export async function deals(api: Client, query: DealFilter): Promise<ExportTable> {
  const slots = await readSlots(api, RECORDS.batches(api, query), false);
  const names = [...new Set(query.attributes?.split(','))];
  const headers = names.map((name) => attributeHeader(name, [...FIELDS]));
  return {
    columns: [...columnsOf('text', FIELDS), ...columnsOf('attribute', headers)],
    rows: rowsOf(api.list('listDeals', { query }), (deal) => {
      const attributes = new Map(Object.entries(deal.attributes));
      for (const name of ['startsAt', 'endsAt'] as const) deal[name] = slots.time(deal.batchId, deal[name]);
      return [...FIELDS.map((name) => deal[name]), ...names.map((name) => attributes.get(name))];
    }),
  };
}

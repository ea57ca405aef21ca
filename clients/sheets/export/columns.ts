import type { BatchRecord, Client } from '../../api/index.js';
import type { ExportColumn, ExportRow } from '../formats/cell.js';
import { SLOT_HEADERS } from '../import/read-applications.js';
import { writeTime } from '../table/times.js';

export const columnsOf = (holds: ExportColumn['holds'], headers: readonly string[]): ExportColumn[] =>
  headers.map((header) => ({ header, holds }));

/** What an export takes from the batch of each row. */
export interface Slots {
  /** The columns that a campaign's export adds, and their cells. */
  headers: string[];
  of(batchId: string | null): ExportRow;
  /** A time in the zone of the batch's campaign, if there is one. */
  time(batchId: string | null, time: string | null): string | null;
}

export async function readSlots(
  api: Client,
  batches: AsyncIterable<BatchRecord>,
  withColumns: boolean,
): Promise<Slots> {
  const byId = new Map<string | null, BatchRecord>();
  for await (const batch of batches) byId.set(batch.id, batch);
  const zones = new Map<string | null | undefined, string | null>();
  for (const { campaignId: id } of byId.values())
    if (id && !zones.has(id)) zones.set(id, (await api.call('getCampaign', { id })).timeZone);

  const time: Slots['time'] = (batchId, moment) => {
    const zone = zones.get(byId.get(batchId)?.campaignId);
    return moment && zone ? writeTime(moment, zone) : moment;
  };
  if (!withColumns) return { headers: [], of: () => [], time };
  const cells = new Map<string | null, ExportRow>();
  for (const [id, { startsAt, endsAt }] of byId)
    cells.set(
      id,
      [startsAt, endsAt].map((each) => time(id, each && writeTime(each, null))),
    );
  return { headers: SLOT_HEADERS, of: (batchId) => cells.get(batchId) ?? [null, null], time };
}

export async function* rowsOf<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  toRow: (item: Item) => ExportRow,
): AsyncGenerator<ExportRow> {
  for await (const item of items) yield toRow(item);
}

import type { BatchRecord, Client } from '../../api/index.js';
import type { ExportTable } from '../formats/cell.js';
import { REVISION_HEADERS } from '../table/headers.js';
import { applications } from './applications.js';
import { batches } from './batches.js';
import { readSlots, rowsOf } from './columns.js';
import { decisions } from './decisions.js';
import type { Filter } from './filter.js';
import { groups } from './groups.js';
import { quotas } from './quotas.js';

export const EXPORTS = ['applications', 'quotas', 'decisions', 'groups', 'batches'] as const;
export type ExportKind = (typeof EXPORTS)[number];

/** The batches under a filter: a campaign's by time, and others by id. */
async function* batchesUnder(api: Client, { batchId, campaignId, channelId }: Filter): AsyncGenerator<BatchRecord> {
  const listed =
    batchId !== undefined
      ? [await api.call('getBatch', { id: batchId })]
      : await api.all('listBatches', { query: { campaignId, channelId, archived: 'true' } });
  if (campaignId) listed.sort((a, b) => (a.startsAt ?? '9999').localeCompare(b.startsAt ?? '9999'));
  yield* listed.filter(
    (each) => (campaignId ?? each.campaignId) === each.campaignId && (channelId ?? each.channelId) === each.channelId,
  );
}

/** The API's records. Only applications heed more of a filter than its batch, campaign and channel. */
export const RECORDS = {
  applications: (api: Client, query: Filter) => api.list('findApplications', { query }),
  async *quotas(api: Client, filter: Filter) {
    for await (const { id } of batchesUnder(api, filter)) yield* api.list('listQuotas', { id });
  },
  async *decisions(api: Client, filter: Filter) {
    for await (const { id } of batchesUnder(api, filter)) yield* api.list('listDecisions', { query: { batchId: id } });
  },
  async *groups(api: Client, { batchId, campaignId, channelId }: Filter) {
    if (campaignId) channelId ??= (await api.call('getCampaign', { id: campaignId })).channelId;
    if (batchId) channelId ??= (await api.call('getBatch', { id: batchId })).channelId;
    yield* api.list('listGroups', { query: { channelId, archived: 'true' } });
  },
  batches: batchesUnder,
};

async function wholeTable(api: Client, kind: ExportKind, filter: Filter, only?: string[]): Promise<ExportTable> {
  if (kind === 'groups') return groups(RECORDS.groups(api, filter));
  const slots = await readSlots(api, batchesUnder(api, filter), Boolean(filter.campaignId));
  return {
    applications: () => applications(RECORDS.applications(api, filter), slots, only),
    quotas: () => quotas(RECORDS.quotas(api, filter), slots),
    decisions: () => decisions(RECORDS.decisions(api, filter), slots),
    batches: () => batches(RECORDS.batches(api, filter), slots),
  }[kind]();
}

/** How many columns at the end of each export tell an import what it showed. */
const SEEN_COLUMNS = { applications: REVISION_HEADERS.length, quotas: 1, decisions: 0, groups: 1, batches: 1 };

export async function exportTable(
  api: Client,
  kind: ExportKind,
  filter: Filter,
  { revisions = true, attributes }: { revisions?: boolean; attributes?: string[] } = {},
): Promise<ExportTable> {
  const { columns, rows } = await wholeTable(api, kind, filter, attributes);
  if (revisions) return { columns, rows };
  const width = columns.length - SEEN_COLUMNS[kind];
  return { columns: columns.slice(0, width), rows: rowsOf(rows, (row) => row.slice(0, width)) };
}

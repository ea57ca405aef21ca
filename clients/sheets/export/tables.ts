import type { Quota } from '../../../shared/contract/command.js';
import type { ApplicationRecord, BatchRecord, Client, DecisionRecord, GroupRecord } from '../../api/index.js';
import type { ExportColumn, ExportRow, ExportTable } from '../formats/cell.js';
import { CAP_FIELDS, cellsOf, TIMES } from '../import/batches.js';
import { APPLICATION_LAYOUT, SLOT_HEADERS } from '../import/read-applications.js';
import { FileError } from '../table/faults.js';
import { attributeHeader, REVISION_HEADERS } from '../table/headers.js';
import { say } from '../table/messages.js';
import { writeTime } from '../table/times.js';
import type { Filter } from './filter.js';

export const EXPORTS = ['applications', 'quotas', 'decisions', 'groups', 'batches'] as const;
export type ExportKind = (typeof EXPORTS)[number];

const columnsOf = (holds: ExportColumn['holds'], headers: readonly string[]): ExportColumn[] =>
  headers.map((header) => ({ header, holds }));

/** The batches under a filter: a campaign's by time, and others by id. */
async function* batchesUnder(api: Client, { batchId, campaignId, channelId }: Filter): AsyncGenerator<BatchRecord> {
  const listed =
    batchId !== undefined
      ? [await api.call('getBatch', { id: batchId })]
      : await api.all('listBatches', { query: { campaignId, channelId } });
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
    yield* api.list('listGroups', { query: { channelId } });
  },
  batches: batchesUnder,
};

/** The columns that a campaign's export adds, and their cells for each batch. */
interface Slots {
  headers: string[];
  of(batchId: string | null): ExportRow;
}

const timesOf = (times: (string | null)[], timeZone: string | null): ExportRow =>
  times.map((time) => time && writeTime(time, timeZone));

async function readSlots(api: Client, campaignId: string | undefined, timeZone: string | null): Promise<Slots> {
  if (!campaignId) return { headers: [], of: () => [] };
  const batches = await api.all('listBatches', { query: { campaignId } });
  const times = new Map(batches.map(({ id, startsAt, endsAt }) => [id, timesOf([startsAt, endsAt], timeZone)]));
  return { headers: SLOT_HEADERS, of: (batchId) => times.get(batchId ?? '') ?? [null, null] };
}

async function* rowsOf<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  toRow: (item: Item) => ExportRow,
): AsyncGenerator<ExportRow> {
  for await (const item of items) yield toRow(item);
}

/** Held in memory, since the header must name the last row's attributes too. */
async function applications(records: AsyncIterable<ApplicationRecord>, slots: Slots): Promise<ExportTable> {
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

function quotas(records: AsyncIterable<Quota>, slots: Slots): ExportTable {
  return {
    columns: [
      ...columnsOf('text', ['groupId', 'batchId']),
      ...columnsOf('number', ['limit', 'used']),
      ...columnsOf('text', slots.headers),
      ...columnsOf('number', ['exportedLimit']),
    ],
    rows: rowsOf(records, ({ groupId, batchId, limit, used }) => [
      groupId,
      batchId,
      limit,
      used,
      ...slots.of(batchId),
      limit,
    ]),
  };
}

function decisions(records: AsyncIterable<DecisionRecord>, slots: Slots): ExportTable {
  const fields = [
    'decidedAt',
    'applicationId',
    'action',
    'outcome',
    'userId',
    'reason',
    'requestId',
    'batchId',
  ] as const;
  return {
    columns: [
      ...columnsOf('text', [...fields, 'groupId']),
      ...columnsOf('number', ['limit', 'used']),
      ...columnsOf('text', slots.headers),
    ],
    rows: rowsOf(records, ({ quota, ...record }) => [
      ...fields.map((name) => record[name]),
      quota?.groupId,
      quota?.limit,
      quota?.used,
      ...slots.of(record.batchId),
    ]),
  };
}

function groups(records: AsyncIterable<GroupRecord>): ExportTable {
  async function* rows(): AsyncGenerator<ExportRow> {
    for await (const { id, name, parentId, members, channelId, etag, truncated } of records) {
      // Imported again, a group without its members would lose them.
      if (truncated) throw new FileError(say('group_too_large', { groupId: id }));
      for (const userId of members.length > 0 ? members : [null]) yield [id, name, parentId, userId, channelId, etag];
    }
  }
  return { columns: columnsOf('text', ['id', 'name', 'parentId', 'userId', 'channelId', 'etag']), rows: rows() };
}

function batches(records: AsyncIterable<BatchRecord>, timeZone: string | null): ExportTable {
  const fields = ['id', 'name', 'state', 'campaignId', 'channelId'] as const;
  return {
    columns: [
      ...columnsOf('text', [...fields, ...TIMES, 'reviewedFields']),
      ...columnsOf('number', Object.keys(CAP_FIELDS)),
      ...columnsOf('text', ['etag']),
    ],
    rows: rowsOf(records, (batch) => [
      ...fields.map((name) => batch[name]),
      ...timesOf(
        TIMES.map((name) => batch[name]),
        timeZone,
      ),
      cellsOf(batch).reviewedFields,
      ...Object.values(CAP_FIELDS).map((name) => batch.caps[name]),
      batch.etag,
    ]),
  };
}

async function wholeTable(api: Client, kind: ExportKind, filter: Filter): Promise<ExportTable> {
  const { campaignId } = filter;
  const timeZone = campaignId ? (await api.call('getCampaign', { id: campaignId })).timeZone : null;
  const slots = await readSlots(api, campaignId, timeZone);
  switch (kind) {
    case 'applications':
      return applications(RECORDS[kind](api, filter), slots);
    case 'quotas':
      return quotas(RECORDS[kind](api, filter), slots);
    case 'decisions':
      return decisions(RECORDS[kind](api, filter), slots);
    case 'groups':
      return groups(RECORDS[kind](api, filter));
    case 'batches':
      return batches(RECORDS[kind](api, filter), timeZone);
  }
}

/** How many columns at the end of each export tell an import what it showed. */
const SEEN_COLUMNS = { applications: REVISION_HEADERS.length, quotas: 1, decisions: 0, groups: 1, batches: 1 };

export async function exportTable(
  api: Client,
  kind: ExportKind,
  filter: Filter,
  revisions = true,
): Promise<ExportTable> {
  const { columns, rows } = await wholeTable(api, kind, filter);
  if (revisions) return { columns, rows };
  const width = columns.length - SEEN_COLUMNS[kind];
  return { columns: columns.slice(0, width), rows: rowsOf(rows, (row) => row.slice(0, width)) };
}

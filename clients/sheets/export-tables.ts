import type { Quota } from '../../shared/contract/command.js';
import type { ApplicationRecord, DecisionRecord } from '../../shared/contract/records.js';
import type { Client } from '../api/index.js';
import { attributeHeader, REVISION_HEADERS } from './headers.js';
import { APPLICATION_LAYOUT } from './read-applications.js';
import type { Value } from './values.js';

export const EXPORTS = ['applications', 'quotas', 'decisions'] as const;
export type ExportKind = (typeof EXPORTS)[number];

export interface ExportColumn {
  header: string;
  /** `text` is text whatever it looks like; in an `attribute`, import takes what looks like a number for one. */
  holds: 'text' | 'number' | 'attribute';
}

export type ExportRow = (Value | null | undefined)[];

export interface ExportTable {
  columns: ExportColumn[];
  rows: Iterable<ExportRow> | AsyncIterable<ExportRow>;
}

const columnsOf = (holds: ExportColumn['holds'], headers: readonly string[]): ExportColumn[] =>
  headers.map((header) => ({ header, holds }));

export const RECORDS = {
  applications: (api: Client, id: string) => api.list('listApplications', { id }),
  quotas: (api: Client, id: string) => api.list('listQuotas', { id }),
  decisions: (api: Client, batchId: string) => api.list('listDecisions', { query: { batchId } }),
};

async function* rowsOf<Item>(items: AsyncIterable<Item>, toRow: (item: Item) => ExportRow): AsyncGenerator<ExportRow> {
  for await (const item of items) yield toRow(item);
}

/** Held in memory, since the header must name the last row's attributes too. */
async function applications(records: AsyncIterable<ApplicationRecord>, numbers: string[]): Promise<ExportTable> {
  const texts = [...Object.keys(APPLICATION_LAYOUT.fields), 'batchId', 'channelId'];
  const fields = [...texts, ...numbers];
  const places = new Map<string, number>();
  const rows: ExportRow[] = [];
  for await (const { attributes, ...record } of records) {
    const row: ExportRow = fields.map((name) => record[name as keyof typeof record]);
    for (const [name, value] of Object.entries(attributes)) {
      const place = places.get(name) ?? fields.length + places.size;
      places.set(name, place);
      row[place] = value;
    }
    rows.push(row);
  }
  const headers = [...places.keys()].map((name) => attributeHeader(name, numbers));
  return {
    columns: [...columnsOf('text', texts), ...columnsOf('number', numbers), ...columnsOf('attribute', headers)],
    rows,
  };
}

function quotas(records: AsyncIterable<Quota>): ExportTable {
  return {
    columns: [...columnsOf('text', ['groupId', 'batchId']), ...columnsOf('number', ['limit', 'used'])],
    rows: rowsOf(records, ({ groupId, batchId, limit, used }) => [groupId, batchId, limit, used]),
  };
}

function decisions(records: AsyncIterable<DecisionRecord>): ExportTable {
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
    columns: [...columnsOf('text', [...fields, 'groupId']), ...columnsOf('number', ['limit', 'used'])],
    rows: rowsOf(records, ({ quota, ...record }) => [
      ...fields.map((name) => record[name]),
      quota?.groupId,
      quota?.limit,
      quota?.used,
    ]),
  };
}

export async function exportTable(
  api: Client,
  kind: ExportKind,
  batchId: string,
  revisions = false,
): Promise<ExportTable> {
  switch (kind) {
    case 'applications':
      return applications(RECORDS[kind](api, batchId), revisions ? REVISION_HEADERS : []);
    case 'quotas':
      return quotas(RECORDS[kind](api, batchId));
    case 'decisions':
      return decisions(RECORDS[kind](api, batchId));
  }
}

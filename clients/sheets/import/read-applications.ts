import * as v from 'valibot';
import * as field from '../../../shared/contract/fields.js';
import { ApplicationInput } from '../../../shared/contract/inputs.js';
import { explainIssue } from '../../../shared/contract/parse.js';
import { isBlank, type Row, type Value } from '../formats/cell.js';
import type { Column } from '../table/faults.js';
import { attributeName, headerKey, REVISION_HEADERS } from '../table/headers.js';
import type { Field, Layout } from '../table/layout.js';
import { say } from '../table/messages.js';
import type { Table, Values } from '../table/table.js';
import { asCode, asCount, asKeyword, asText, asTime, type CellReader, withZeros } from '../table/values.js';
import { APPLICATION_WORDS } from '../table/words.js';
import type { Known, Stored } from './known.js';
import { BATCH_NAME, batchText, GROUP_NAME } from './names.js';
import type { AttributeReader } from './read-attributes.js';

type OwnField = Exclude<keyof ApplicationInput, 'attributes' | 'ifRevision'>;
export type ApplicationField = OwnField | 'batchId';
export type ApplicationTable = Table<ApplicationField>;
export type ApplicationValues = Values<ApplicationField>;
type Attributes = Stored['attributes'];

const { entries } = ApplicationInput;

/** In the order of an export. */
export const APPLICATION_LAYOUT: Layout<OwnField> = {
  fields: {
    id: { read: asCode, schema: entries.id, required: true, aliases: ['applicationId'] },
    title: { read: asText, schema: entries.title, required: true },
    sku: { read: asCode, schema: entries.sku },
    seller: { read: asText, schema: entries.seller },
    url: { read: asText, schema: entries.url },
    assignedGroupId: GROUP_NAME,
    status: { read: asKeyword, schema: entries.status },
    chargedGroupId: GROUP_NAME,
    decidedBy: { read: asCode, schema: entries.decidedBy },
    decidedAt: { read: asTime, schema: entries.decidedAt },
    reason: { read: asText, schema: entries.reason },
  },
  needs: [['id', 'title']],
  readOnly: ['batchId', 'channelId'],
  attributes: true,
};

export const DESCRIPTION = ['title', 'sku', 'seller', 'url', 'assignedGroupId'] as const;
const HISTORY = ['status', 'chargedGroupId', 'decidedBy', 'decidedAt', 'reason'];
/** What an export of a campaign adds from each application's batch. */
export const SLOT_HEADERS = ['startsAt', 'endsAt'];

/** With the campaign's reader of times, it is the layout of a file across batches. Known ids need no title. */
export function applicationLayout(campaignTime?: CellReader, skipHistory = false): Layout<ApplicationField> {
  const { fields: own, needs, readOnly = [] } = APPLICATION_LAYOUT;
  const all = campaignTime ? { ...own, decidedAt: { ...own.decidedAt, read: campaignTime }, batchId: BATCH_NAME } : own;
  const unread = skipHistory ? HISTORY : [];
  const fields = Object.fromEntries(Object.entries(all).filter(([name]) => !unread.includes(name)));
  return {
    fields: fields as Record<ApplicationField, Field>,
    needs: [...needs, ['id']],
    words: APPLICATION_WORDS,
    shares: ['id', 'title', 'sku'],
    readOnly: [...readOnly, ...unread],
    attributes: true,
  };
}

const REVISION: Field = { read: asCount, schema: field.revision };

/** The columns that are no field, by the name of the attribute that each becomes. */
export function attributeColumns(table: ApplicationTable, unread: Column[] = []): Map<string, Column> {
  const columns = new Map<string, Column>();
  const revisions = table.other('decidedRevision') ? REVISION_HEADERS.map(headerKey) : [];
  for (const column of table.others) {
    const header = column.target ?? column.header;
    if (revisions.includes(headerKey(header)) || unread.includes(column)) continue;
    const name = attributeName(header);
    const earlier = columns.get(name);
    const [issue] = v.safeParse(field.attributes, { [name]: '' }).issues ?? [];
    if (issue) table.faults.add(table.headerLine, column, say('bad_attribute_name', { why: explainIssue(issue) }));
    else if (headerKey(header) === headerKey('groupId')) table.faults.add(table.headerLine, column, say('which_group'));
    else if (headerKey(header) === 'revision') table.faults.add(table.headerLine, column, say('which_revision'));
    else if (earlier) table.repeatsColumn(column, earlier);
    else columns.set(name, column);
  }
  return columns;
}

export interface GivenRow {
  line: number;
  id: string;
  values: ApplicationValues;
  attributes: Attributes;
  /** At which it was exported. */
  revision: number | undefined;
  ignoredBatch: string;
  /** A SKU in a number cell, as its format shows it. */
  shownSku?: string;
}

/** 90.75 in the format 0.000 is the SKU 90.750, unless it is stored without that zero. */
export function showSkus(rows: GivenRow[], known: Known): void {
  for (const { id, values, shownSku } of rows) if (shownSku && values.sku !== known.get(id)?.sku) values.sku = shownSku;
}

/** Each cell of a row that describes its application, beside what is stored there. Null is blank, or nothing. */
export function cellsOver(
  table: ApplicationTable,
  columns: Map<string, Column>,
  { values, attributes }: GivenRow,
  before: Stored,
): { column: Column; value: Value | null; stored: Value | null }[] {
  const own = (from: Attributes, name: string): Value | null =>
    Object.hasOwn(from, name) ? (from[name] ?? null) : null;
  return [
    ...DESCRIPTION.flatMap((name) => {
      const column = table.columns.get(name);
      return column && values[name] !== undefined ? { column, value: values[name], stored: before[name] } : [];
    }),
    ...[...columns].map(([name, column]) => ({
      column,
      value: own(attributes, name),
      stored: own(before.attributes, name),
    })),
  ];
}

const withoutZeros = (value: Value | null): string | undefined => /^0+(\d+)$/.exec(String(value))?.[1];

/** The rows that have no fault. */
export async function readRows(
  table: ApplicationTable,
  reader: AttributeReader,
  known: Known,
  skipVariants = false,
): Promise<{ rows: GivenRow[]; variantsSkipped: number }> {
  const revisionColumn = table.other('decidedRevision') && table.other('revision');
  const zeroIds = new Map([...known.keys()].map((id) => [withoutZeros(id), id]));
  const skuIndex = table.columns.get('sku')?.index ?? -1;
  const idLines = new Map<string, number>();
  const rows: GivenRow[] = [];
  let variantsSkipped = 0;

  /** Excel opens 007 in an exported CSV file as 7, and saves it so. */
  function checkZeros(row: Row, given: GivenRow): void {
    const before = known.get(given.id);
    const cells = before
      ? cellsOver(table, reader.columns, given, before)
      : [{ column: table.columns.get('id') as Column, value: given.id, stored: zeroIds.get(given.id) ?? null }];
    for (const { column, value, stored } of cells) {
      if (withoutZeros(stored) !== String(value) || String(row.cells[column.index]).trim().startsWith("'")) continue;
      table.faults.add(row.line, column, say('lost_zeros', { value: String(value), stored: String(stored) }));
    }
  }

  for await (const row of table.rawRows()) {
    const faults = table.faults.count;
    const [{ line }, id] = [row, table.field(row, 'id') as string | undefined];
    const earlier = id === undefined ? undefined : idLines.get(id);
    if (id !== undefined && earlier) {
      const variant = table.columns.has('title') && table.text(row, table.columns.get('title')) === '';
      if (variant && skipVariants) variantsSkipped++;
      else table.fault(line, 'id', say(variant ? 'variant_row' : 'duplicate', { value: id, line: earlier }));
      if (variant) continue;
    }
    // Whether it needs a title depends on whether it is known, which the caller finds out.
    const untitled = isBlank(row.cells[table.columns.get('title')?.index ?? -1]) && { title: undefined };
    const [values, attributes] = [table.values(row, { id, ...untitled }), reader.read(row, id)];
    const revision = ((revisionColumn && table.value(row, revisionColumn, REVISION)) ?? undefined) as
      | number
      | undefined;
    if (id === undefined) continue;
    if (!earlier) idLines.set(id, line);
    const given: GivenRow = {
      line,
      id,
      values,
      attributes,
      revision,
      ignoredBatch: batchText(table.ignoredBatch(row)),
    };
    const sku = row.cells[skuIndex];
    if (typeof sku === 'number' && values.sku) given.shownSku = withZeros(sku, row.formats?.[skuIndex]);
    if (revision) checkZeros(row, given);
    if (table.faults.count === faults) rows.push(given);
  }
  return { rows, variantsSkipped };
}

import * as v from 'valibot';
import * as field from '../../shared/contract/fields.js';
import { ApplicationInput } from '../../shared/contract/inputs.js';
import { explainIssue } from '../../shared/contract/parse.js';
import type { ApplicationRecord } from '../../shared/contract/records.js';
import type { Row } from './cell.js';
import type { Column } from './faults.js';
import { attributeName, headerKey, REVISION_HEADERS } from './headers.js';
import type { Field, Layout } from './layout.js';
import { say } from './messages.js';
import type { Table, Values } from './table.js';
import { asAttribute, asCode, asKeyword, asText, asTime, type CellReader, type Value } from './values.js';

type OwnField = Exclude<keyof ApplicationInput, 'attributes'>;
export type ApplicationField = OwnField | 'batchId';
export type ApplicationTable = Table<ApplicationField>;
export type ApplicationValues = Values<ApplicationField>;
type Attributes = ApplicationRecord['attributes'];

const { entries } = ApplicationInput;

/** In the order of an export. */
export const APPLICATION_LAYOUT: Layout<OwnField> = {
  fields: {
    id: { read: asCode, schema: entries.id, required: true, aliases: ['applicationId'] },
    title: { read: asText, schema: entries.title, required: true },
    sku: { read: asCode, schema: entries.sku },
    seller: { read: asText, schema: entries.seller },
    url: { read: asText, schema: entries.url },
    assignedGroupId: { read: asCode, schema: entries.assignedGroupId },
    status: { read: asKeyword, schema: entries.status },
    chargedGroupId: { read: asCode, schema: entries.chargedGroupId },
    decidedBy: { read: asCode, schema: entries.decidedBy },
    decidedAt: { read: asTime, schema: entries.decidedAt },
    reason: { read: asText, schema: entries.reason },
  },
  needs: [['id', 'title']],
  readOnly: ['batchId', 'channelId'],
  attributes: true,
};

const HISTORY = ['status', 'chargedGroupId', 'decidedBy', 'decidedAt', 'reason'];
/** What an export of a campaign adds from each application's batch. */
export const SLOT_HEADERS = ['startsAt', 'endsAt'];

/** With the campaign's reader of times, it is the layout of a file across batches. Known ids need no title. */
export function applicationLayout(campaignTime?: CellReader, skipHistory = false): Layout<ApplicationField> {
  const { fields: own, needs, readOnly = [] } = APPLICATION_LAYOUT;
  const all = campaignTime
    ? { ...own, decidedAt: { ...own.decidedAt, read: campaignTime }, batchId: { read: asCode, schema: field.id } }
    : own;
  const unread = skipHistory ? HISTORY : [];
  const fields = Object.fromEntries(Object.entries(all).filter(([name]) => !unread.includes(name)));
  return {
    fields: fields as Record<ApplicationField, Field>,
    needs: [...needs, ['id']],
    readOnly: [...readOnly, ...unread],
    attributes: true,
  };
}

const ATTRIBUTE: Field = {
  read: asAttribute,
  schema: v.union([field.text(field.LIMITS.chars.attribute, 0), v.number()]),
};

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
    else if (earlier) table.repeatsColumn(column, earlier);
    else columns.set(name, column);
  }
  return columns;
}

/**
 * Like a field, a stored attribute is cleared by a blank cell and left alone by a file without its column.
 * Returns all that the application is to have or, for a load that merges, what the row sets and removes.
 */
export function readAttributes(
  table: ApplicationTable,
  row: Row,
  columns: Map<string, Column>,
  stored: Attributes | undefined,
  merge = false,
): Record<string, Value | null> {
  const attributes = { ...stored };
  for (const [name, column] of columns) {
    const value = table.value(row, column, ATTRIBUTE);
    if (value !== null && value !== undefined) attributes[name] = value;
    else if (Object.hasOwn(attributes, name)) delete attributes[name];
  }
  if (Object.keys(attributes).length > field.LIMITS.attributes) {
    table.faults.add(row.line, undefined, say('too_many_attributes', { limit: field.LIMITS.attributes }));
  }
  if (!merge) return attributes;
  const touched = [...columns.keys()].filter(
    (name) => Object.hasOwn(attributes, name) || Object.hasOwn(stored ?? {}, name),
  );
  return Object.fromEntries(
    touched.map((name) => [name, Object.hasOwn(attributes, name) ? (attributes[name] as Value) : null]),
  );
}

export function checkHistory(table: ApplicationTable, line: number, values: ApplicationValues): void {
  // A status that is at fault has been reported, and says nothing about the rest.
  if (table.columns.has('status') && values.status === undefined) return;
  const status = values.status ?? 'pending';
  for (const name of ['chargedGroupId', 'decidedBy', 'decidedAt'] as const) {
    const fits = name === 'chargedGroupId' ? status === 'approved' : status !== 'pending';
    if (values[name] && !fits) table.fault(line, name, say('stray_history', { status: String(status) }));
  }
}

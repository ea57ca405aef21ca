import * as v from 'valibot';
import * as field from '../../shared/contract/fields.js';
import { ApplicationInput } from '../../shared/contract/inputs.js';
import { explainIssue } from '../../shared/contract/parse.js';
import type { ApplicationRecord } from '../../shared/contract/records.js';
import type { Row } from './cell.js';
import type { Column } from './faults.js';
import { attributeName, headerKey, REVISION_HEADERS } from './headers.js';
import type { Field, Layout, Table, Values } from './table.js';
import { asAttribute, asCode, asKeyword, asText, asTime } from './values.js';

export type ApplicationField = Exclude<keyof ApplicationInput, 'attributes'>;
export type ApplicationTable = Table<ApplicationField>;
export type ApplicationValues = Values<ApplicationField>;
type Attributes = ApplicationRecord['attributes'];

const { entries } = ApplicationInput;

/** In the order of an export. */
export const APPLICATION_LAYOUT: Layout<ApplicationField> = {
  fields: {
    id: { read: asCode, schema: entries.id, required: true, alias: 'applicationId' },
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
  readOnly: ['batchId', 'channelId'],
};

const ATTRIBUTE: Field = {
  read: asAttribute,
  schema: v.union([field.text(field.LIMITS.chars.attribute, 0), v.number()]),
};

// As an attribute it would leave the applications open to every group, which nobody who wrote it meant.
const WHICH_GROUP = 'reads several ways. Name it assignedGroupId, chargedGroupId or attributes.groupId.';

/** The columns that are no field, by the name of the attribute that each becomes. */
export function attributeColumns(table: ApplicationTable): Map<string, Column> {
  const columns = new Map<string, Column>();
  const revisions = table.other('decidedRevision') ? REVISION_HEADERS.map(headerKey) : [];
  for (const column of table.others) {
    if (revisions.includes(headerKey(column.header))) continue;
    const name = attributeName(column.header);
    const earlier = columns.get(name);
    const [issue] = v.safeParse(field.attributes, { [name]: '' }).issues ?? [];
    if (issue) table.faults.add(table.headerLine, column, `is no attribute's name: it ${explainIssue(issue).en}`);
    else if (headerKey(column.header) === headerKey('groupId')) table.faults.add(table.headerLine, column, WHICH_GROUP);
    else if (earlier) table.repeatsColumn(column, earlier);
    else columns.set(name, column);
  }
  return columns;
}

/** Like a field, a stored attribute is cleared by a blank cell and left alone by a file without its column. */
export function readAttributes(
  table: ApplicationTable,
  row: Row,
  columns: Map<string, Column>,
  stored: Attributes | undefined,
): Attributes {
  const attributes = { ...stored };
  for (const [name, column] of columns) {
    const value = table.value(row, column, ATTRIBUTE);
    if (value !== null && value !== undefined) attributes[name] = value;
    else if (Object.hasOwn(attributes, name)) delete attributes[name];
  }
  if (Object.keys(attributes).length > field.LIMITS.attributes) {
    table.faults.add(row.line, undefined, `is over the limit of ${field.LIMITS.attributes} attributes.`);
  }
  return attributes;
}

export function checkHistory(table: ApplicationTable, line: number, values: ApplicationValues): void {
  // A status that is at fault has been reported, and says nothing about the rest.
  if (table.columns.has('status') && values.status === undefined) return;
  const status = values.status ?? 'pending';
  for (const name of ['chargedGroupId', 'decidedBy', 'decidedAt'] as const) {
    const fits = name === 'chargedGroupId' ? status === 'approved' : status !== 'pending';
    if (values[name] && !fits) table.fault(line, name, `does not go with the status "${status}".`);
  }
}

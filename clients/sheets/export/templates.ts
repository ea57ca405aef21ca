// Sheets to fill in. Each imports as it is, and changes nothing until somebody writes in it.

import type { Client, SummaryRecord } from '../../api/index.js';
import type { ExportRow, ExportTable } from '../formats/cell.js';
import { batchNames, listGroups, readScope, type Target } from '../import/importing.js';
import { Names } from '../import/names.js';
import { SLOT_HEADERS } from '../import/read-applications.js';
import { attributeHeader, headerKey } from '../table/headers.js';
import { batches } from './batches.js';
import { columnsOf, readSlots } from './columns.js';
import { groups } from './groups.js';

type Named = { id: string; name: string; archived: boolean };

/** What stands above the header of a template of applications, in the reader's language. */
export type Captions = Record<'note' | 'batches' | 'groups', string>;

/** How many applications are read for the names of their attributes. */
const SAMPLE = 100;
const FIRST_ATTRIBUTES = ['price', 'stock'];
/** In a grid these headers are columns of their own, whatever a group is called. */
const QUOTA_HEADERS = ['batchId', 'groupId', 'limit', 'exportedLimit', 'used', ...SLOT_HEADERS];

const inUse = <Item extends Named>(items: Item[]): Item[] => items.filter(({ archived }) => !archived);

/** The name of each id, or the id itself where its name could stand for something else too. */
function namer(items: Named[], names: Names, taken: string[] = []): (id: string) => string {
  const isClear = ({ id, name }: Named): boolean =>
    names.find(name) === id && !taken.map(headerKey).includes(headerKey(name));
  const clear = new Map(items.filter(isClear).map(({ id, name }) => [id, name]));
  return (id) => clear.get(id) ?? id;
}

interface SetUp {
  slots: SummaryRecord[];
  groups: Named[];
  slotName(id: string): string;
  groupName(id: string): string;
}

async function readSetUp(api: Client, target: Target): Promise<SetUp> {
  const scope = await readScope(api, target);
  const allGroups = [...(await listGroups(api, { channelId: scope.channelId })).values()];
  const allSlots = [...scope.batches.values()];
  return {
    slots: scope.campaign ? inUse(allSlots) : allSlots,
    groups: inUse(allGroups),
    slotName: namer(allSlots, await batchNames(api, scope)),
    groupName: namer(allGroups, Names.ofGroups(allGroups, scope.channelId), QUOTA_HEADERS),
  };
}

/** An import passes over what is above the header, so the names to choose from stand there. */
export async function applicationsTemplate(api: Client, target: Target, captions: Captions): Promise<ExportTable> {
  const { slots, groups, slotName, groupName } = await readSetUp(api, target);
  const { items } = await api.call('findApplications', { query: { ...target, limit: SAMPLE } });
  const stored = [...new Set(items.flatMap(({ attributes }) => Object.keys(attributes)))];
  const across = 'campaignId' in target;
  const fields = ['id', 'title', 'sku', 'seller', 'url', ...(across ? ['batchId'] : []), 'assignedGroupId'];
  const attributes = (items.length > 0 ? stored : FIRST_ATTRIBUTES).map((name) => attributeHeader(name, SLOT_HEADERS));
  const rows = [
    ...(across ? [[captions.batches, ...slots.map(({ id }) => slotName(id))]] : []),
    [captions.groups, ...groups.map(({ id }) => groupName(id))],
    [],
    [...fields, ...attributes],
  ];
  const columns = Array.from({ length: Math.max(...rows.map(({ length }) => length)) }, (_, index) => ({
    // The writers give an empty header apostrophes.
    header: index === 0 ? captions.note : '·',
    holds: attributes[index - fields.length] ? ('attribute' as const) : ('text' as const),
  }));
  return { columns, rows };
}

/** A campaign's is a grid with blank cells: a grid cannot say which limits it showed, so filled ones would grow stale. */
export async function quotasTemplate(api: Client, target: Target): Promise<ExportTable> {
  const { slots, groups, slotName, groupName } = await readSetUp(api, target);
  if ('batchId' in target) {
    return {
      columns: [...columnsOf('text', ['groupId', 'batchId']), ...columnsOf('number', ['limit', 'exportedLimit'])],
      rows: slots.flatMap(({ id, groups: quotas }) =>
        quotas.map(({ groupId, limit }) => [groupName(groupId), slotName(id), limit, limit]),
      ),
    };
  }
  // A grid needs a column of limits to be read as one.
  if (groups.length === 0)
    return { columns: [...columnsOf('text', ['batchId', 'groupId']), ...columnsOf('number', ['limit'])], rows: [] };
  const names = groups.map(({ id }) => groupName(id));
  return {
    columns: [...columnsOf('text', ['batchId']), ...columnsOf('number', names)],
    rows: slots.map(({ id }) => [slotName(id)]),
  };
}

async function* each<Item>(items: Item[]): AsyncGenerator<Item> {
  yield* items;
}

/** An export without the columns that nobody can set. It keeps the etags, by which an old one is known. */
function toFill({ columns, rows }: ExportTable, parentName = (id: string): string => id): ExportTable {
  const kept = columns.filter(({ header }) => !['campaignId', 'channelId'].includes(header));
  async function* filled(): AsyncGenerator<ExportRow> {
    for await (const row of rows) {
      yield kept.map((column) => {
        const cell = row[columns.indexOf(column)];
        return column.header === 'parentId' && cell ? parentName(String(cell)) : cell;
      });
    }
  }
  return { columns: kept, rows: filled() };
}

export async function batchesTemplate(api: Client, campaignId: string): Promise<ExportTable> {
  const listed = await api.all('listBatches', { query: { campaignId } });
  listed.sort((a, b) => (a.startsAt ?? '9999').localeCompare(b.startsAt ?? '9999'));
  return toFill(batches(each(listed), await readSlots(api, each(listed), false)));
}

export async function groupsTemplate(api: Client, channelId: string): Promise<ExportTable> {
  const all = [...(await listGroups(api, { channelId })).values()];
  return toFill(groups(each(inUse(all))), namer(all, Names.ofGroups(all, channelId)));
}

import * as field from '../../../shared/contract/fields.js';
import type { GroupRecord } from '../../api/index.js';
import type { Layout } from '../table/layout.js';
import { say } from '../table/messages.js';
import type { Table } from '../table/table.js';
import { asCode, asText } from '../table/values.js';
import { GROUP_WORDS } from '../table/words.js';
import { GROUP_NAME, Names } from './names.js';

export type GroupField = 'id' | 'name' | 'parentId' | 'userId' | 'etag';
export type GroupTable = Table<GroupField>;

export const GROUP_LAYOUT: Layout<GroupField> = {
  fields: {
    id: { read: asCode, schema: field.id, required: true, aliases: ['groupId'] },
    name: { read: asText, schema: field.name },
    parentId: GROUP_NAME,
    userId: { read: asCode, schema: field.userId },
    etag: { read: asText, schema: field.name },
  },
  needs: [['id', 'name']],
  words: GROUP_WORDS,
  readOnly: ['channelId'],
};

/** Names with a separator between them, unlike cn=amy,ou=staff. */
const LIST = /^[^=]*[,;、，；\n]|@.*\s.*@/;

export interface GivenGroup {
  id: string;
  line: number;
  name?: string | null;
  parentId?: string | null;
  members: string[];
  /** At which it was exported. A row that was taken from another group brings that one's along. */
  etags: Set<unknown>;
}

/** Folds a row per member into groups. A group's name and parent need only be on one of its rows. */
export async function readGroups(table: GroupTable, stored: GroupRecord[]): Promise<Map<string, GivenGroup>> {
  const groups = new Map<string, GivenGroup>();
  const memberLines = new Map<string, number>();
  const users = new Set(stored.flatMap(({ members }) => members));
  for await (const { row, values } of table.rows()) {
    const [{ line }, { id, userId }] = [row, values];
    if (typeof id !== 'string') continue;
    const group = groups.get(id) ?? { id, line, members: [], etags: new Set() };
    groups.set(id, group);
    if (values.etag) group.etags.add(values.etag);

    for (const name of ['name', 'parentId'] as const) {
      const [earlier, given] = [group[name], values[name] as string | null | undefined];
      if (!earlier) group[name] = given;
      else if (given && given !== earlier) {
        table.fault(line, name, say('differs', { value: given, earlier, groupId: id }));
      }
    }
    if (typeof userId !== 'string') continue;
    if (LIST.test(userId) && !users.has(userId)) table.fault(line, 'userId', say('several_members', { value: userId }));
    const earlierLine = memberLines.get(userId);
    if (earlierLine) {
      table.fault(line, 'userId', say('repeated_member', { value: userId, line: earlierLine }));
      continue;
    }
    memberLines.set(userId, line);
    if (group.members.push(userId) === field.LIMITS.members + 1) {
      table.fault(line, 'userId', say('too_many_members', { groupId: id, limit: field.LIMITS.members }));
    }
  }
  for (const { line, name } of groups.values()) if (name === null) table.fault(line, 'name', say('blank'));
  return groups;
}

const MAX_PASSES = 20;

/** Puts ids where parents are named, by the tree as the file leaves it. A path may rest on another row's parent. */
export function resolveParents(
  table: GroupTable,
  given: Map<string, GivenGroup>,
  stored: GroupRecord[],
  channelId: string,
): void {
  const tree = new Map<string, Pick<GivenGroup, 'id' | 'parentId'> & { name: string }>(
    stored.map((group) => [group.id, group]),
  );
  for (const { id, name } of given.values()) tree.set(id, { ...tree.get(id), id, name: name ?? id });
  const read = (): Names => Names.ofGroups([...tree.values()], channelId, 'no_parent');
  let names = read();
  for (let pass = 0, moved = true; moved && pass < MAX_PASSES; pass++) {
    moved = false;
    for (const { id, parentId: text } of given.values()) {
      const [group, parentId] = [tree.get(id), text && names.find(text)];
      if (!group || !parentId || parentId === group.parentId) continue;
      group.parentId = parentId;
      moved = true;
    }
    if (moved) names = read();
  }
  for (const group of given.values())
    group.parentId &&= names.resolve(group.parentId, group.line, table.columns.get('parentId'));
  names.report(table.faults);
}

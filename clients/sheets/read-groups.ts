import * as field from '../../shared/contract/fields.js';
import { quoted } from './faults.js';
import type { Layout, Table } from './table.js';
import { asCode, asText } from './values.js';

type GroupField = 'id' | 'name' | 'parentId' | 'userId';
export type GroupTable = Table<GroupField>;

export const GROUP_LAYOUT: Layout<GroupField> = {
  fields: {
    id: { read: asCode, schema: field.id, required: true, alias: 'groupId' },
    name: { read: asText, schema: field.name, required: 'column' },
    parentId: { read: asCode, schema: field.id },
    userId: { read: asCode, schema: field.userId },
  },
  readOnly: ['channelId'],
};

export interface GivenGroup {
  id: string;
  line: number;
  name?: string | null;
  parentId?: string | null;
  members: string[];
}

/** Folds a row per member into groups. A group's name and parent need only be on one of its rows. */
export async function readGroups(table: GroupTable): Promise<Map<string, GivenGroup>> {
  const groups = new Map<string, GivenGroup>();
  const memberLines = new Map<string, number>();
  for await (const { row, values } of table.rows()) {
    const [{ line }, { id, userId }] = [row, values];
    if (typeof id !== 'string') continue;
    const group = groups.get(id) ?? { id, line, members: [] };
    groups.set(id, group);

    for (const name of ['name', 'parentId'] as const) {
      const [earlier, given] = [group[name], values[name] as string | null | undefined];
      if (!earlier) group[name] = given;
      else if (given && given !== earlier) {
        table.fault(line, name, `${quoted(given)} differs from ${quoted(earlier)} on an earlier line of "${id}".`);
      }
    }
    if (typeof userId !== 'string') continue;
    const earlierLine = memberLines.get(userId);
    if (earlierLine) {
      table.fault(line, 'userId', `${quoted(userId)} is a duplicate of line ${earlierLine}. A user has one group.`);
      continue;
    }
    memberLines.set(userId, line);
    if (group.members.push(userId) === field.LIMITS.members + 1) {
      table.fault(line, 'userId', `"${id}" is over the limit of ${field.LIMITS.members} members.`);
    }
  }
  for (const { line, name } of groups.values()) if (name === null) table.fault(line, 'name', 'must not be empty.');
  return groups;
}

import { LIMITS } from '../../shared/contract/fields.js';
import type { GroupInput } from '../../shared/contract/inputs.js';
import type { GroupRecord } from '../../shared/contract/records.js';
import type { Client } from '../api/index.js';
import { FileError } from './faults.js';
import { headersOf, type ImportOptions, type ImportResult, listGroups, type Step, sendSteps } from './importing.js';
import { say } from './messages.js';
import type { SheetFile } from './read-file.js';
import { type GivenGroup, GROUP_LAYOUT, type GroupTable, readGroups } from './read-groups.js';
import { Table } from './table.js';

type Stored = Map<string, GroupRecord>;

/** Parents first, by the tree as it will be: in that order no step names a missing parent or closes a loop. */
function fromTheTop(table: GroupTable, given: Map<string, GivenGroup>, stored: Stored): GivenGroup[] {
  const parentOf = (id: string): string | null | undefined => {
    const parentId = given.get(id)?.parentId;
    return parentId === undefined ? stored.get(id)?.parentId : parentId;
  };
  const ranked = [...given.values()].map((group) => {
    const above = new Set<string>();
    for (let id = parentOf(group.id); id && !above.has(id); id = parentOf(id)) above.add(id);
    if (above.has(group.id)) table.fault(group.line, 'parentId', say('cycle', { groupId: group.id }));
    return { group, depth: above.size };
  });
  return ranked.sort((a, b) => a.depth - b.depth).map(({ group }) => group);
}

/** The groups that may get no child, each with an open batch in which its quota binds it. */
async function boundGroups(api: Client, channelId: string): Promise<Map<string, string>> {
  const bound = new Map<string, string>();
  for await (const { id, state } of api.list('listBatches', { query: { channelId } })) {
    if (state !== 'open') continue;
    const { groups } = await api.call('getBatch', { id });
    for (const { groupId, limit, enforced } of groups) if (enforced && limit > 0) bound.set(groupId, id);
  }
  return bound;
}

async function check(
  api: Client,
  table: GroupTable,
  given: Map<string, GivenGroup>,
  all: Stored,
  channelId: string,
): Promise<void> {
  const bound = await boundGroups(api, channelId);
  for (const { id, line, parentId } of given.values()) {
    const before = all.get(id);
    if (before && before.channelId !== channelId)
      table.fault(line, 'id', say('in_other_channel', { value: id, channelId: before.channelId }));
    if (!parentId || parentId === before?.parentId) continue;
    if (!given.has(parentId) && all.get(parentId)?.channelId !== channelId) {
      table.fault(line, 'parentId', say('no_parent', { channelId, groupId: parentId }));
    } else if (bound.has(parentId)) {
      table.fault(line, 'parentId', say('would_exempt', { groupId: parentId, batchId: bound.get(parentId) as string }));
    }
  }
}

export function importGroups(
  api: Client,
  file: SheetFile,
  channelId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  return Table.read(file, GROUP_LAYOUT, options, async (table) => {
    await api.call('getChannel', { id: channelId });
    const stored = await listGroups(api, {});
    // Without a group's members, the plan below would neither move them nor count their removal.
    const unlisted = [...stored.values()].find((group) => group.truncated && group.channelId === channelId);
    if (unlisted) throw new FileError(say('group_too_large', { groupId: unlisted.id }));
    const given = await readGroups(table);
    await check(api, table, given, stored, channelId);
    const ordered = fromTheTop(table, given, stored);
    table.faults.throwIfAny();

    const inChannel = [...stored.values()].filter((group) => group.channelId === channelId);
    const groupOf = new Map(inChannel.flatMap(({ id, members }) => members.map((userId) => [userId, id] as const)));
    const listed = new Set(ordered.flatMap(({ members }) => members));
    const counts = { created: 0, updated: 0, unchanged: 0, membersRemoved: 0 };
    // A member list may name nobody who is still elsewhere, so the lists go last, after the tree and the moves.
    const [tree, moves, lists]: [Step[], Step[], Step[]] = [[], [], []];

    for (const { id, line, name, parentId, members } of ordered) {
      const before = stored.get(id);
      const put = (fields: Partial<GroupInput>): Step => ({
        line,
        send: () => api.call('putGroup', { id, body: { channelId, name: name as string, ...fields } }),
      });
      const reshaped = !before || before.name !== name || (parentId !== undefined && parentId !== before.parentId);
      if (reshaped) tree.push(put({ parentId }));

      const joining = members.filter((userId) => groupOf.get(userId) !== id);
      const restaffed =
        table.columns.has('userId') && (joining.length > 0 || members.length < (before?.members.length ?? 0));
      if (restaffed) {
        const moving = joining.filter((userId) => groupOf.has(userId));
        // Where those who move in would overfill the group, those who leave go first.
        if ((before?.members.length ?? 0) + moving.length > LIMITS.members) {
          tree.push(put({ members: members.filter((userId) => groupOf.get(userId) === id) }));
        }
        for (const userId of moving) moves.push({ line, send: () => api.call('joinGroup', { id, query: { userId } }) });
        lists.push(put({ members }));
        counts.membersRemoved += before?.members.filter((userId) => !listed.has(userId)).length ?? 0;
      }
      counts[!before ? 'created' : reshaped || restaffed ? 'updated' : 'unchanged']++;
    }

    if (!options.dryRun) await sendSteps([...tree, ...moves, ...lists], 'changes', options);
    return { ...counts, membersMoved: moves.length, ignoredColumns: headersOf(table.others) };
  });
}

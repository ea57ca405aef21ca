import { LIMITS } from '../../../shared/contract/fields.js';
import type { GroupRecord } from '../../../shared/contract/records.js';
import type { Client } from '../../api/index.js';
import { FileError } from '../table/faults.js';
import { type Difference, say } from '../table/messages.js';
import type { SheetFile } from '../table/read-file.js';
import { Table } from '../table/table.js';
import { Changes, fieldsChanged } from './changes.js';
import {
  headersOf,
  type ImportOptions,
  type ImportResult,
  listGroups,
  type RowChange,
  readRemoved,
  type Step,
  sendSteps,
} from './importing.js';
import { Questions } from './questions.js';
import {
  type GivenGroup,
  GROUP_LAYOUT,
  type GroupField,
  type GroupTable,
  readGroups,
  resolveParents,
} from './read-groups.js';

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

function check(table: GroupTable, given: Map<string, GivenGroup>, all: Stored, channelId: string): void {
  for (const { id, line, parentId } of given.values()) {
    const before = all.get(id);
    if (before && before.channelId !== channelId)
      table.fault(line, 'id', say('in_other_channel', { value: id, channelId: before.channelId }));
    if (parentId && !given.has(parentId) && all.get(parentId)?.channelId !== channelId) {
      table.fault(line, 'parentId', say('no_parent', { channelId, value: parentId, rows: 1, nearest: [] }));
    }
  }
}

function only(these: string[], those: string[]): string | null {
  const others = new Set(those);
  return these.filter((id) => !others.has(id)).join(', ') || null;
}

function differences(table: GroupTable, group: GivenGroup, before: GroupRecord): Difference[] {
  return [
    { header: 'name', stored: before.name, file: group.name ?? null },
    { header: 'parentId', stored: before.parentId, file: group.parentId ?? null },
    {
      header: 'userId',
      stored: only(before.members, group.members),
      file: only(group.members, before.members),
    },
  ].filter(({ header, stored, file }) => table.columns.has(header as GroupField) && stored !== file);
}

/** Notes the questions, and rewrites `given` as their answers say, so that it has each group's whole member list. */
function settle(
  table: GroupTable,
  given: Map<string, GivenGroup>,
  stored: Stored,
  removed: Set<string>,
  options: ImportOptions,
): Questions {
  const questions = new Questions(table.faults.source, options);
  for (const group of given.values()) {
    const before = stored.get(group.id);
    const stale =
      before && group.etags.size > 0 && !group.etags.has(before.etag) ? differences(table, group, before) : [];
    const deleted = !before && group.etags.size > 0 && removed.has(group.id);
    if (stale.length === 0 && !deleted) continue;
    const value = group.id;
    const message = deleted ? say('deleted', { value }) : say('changed_since', { value, differences: stale });
    questions.add('conflicts', group.line, undefined, message);
    if (options.conflicts === 'skip') given.delete(group.id);
  }

  const listed = new Set([...given.values()].flatMap(({ members }) => members));
  for (const group of given.values()) {
    const { id, line, members } = group;
    const before = stored.get(id);
    if (group.parentId === null && before?.parentId) {
      questions.add(
        'blanks',
        line,
        table.columns.get('parentId'),
        say('blank_over', { value: id, stored: before.parentId }),
      );
      if (options.blanks !== 'clear') group.parentId = undefined;
    }
    const leftOut = before?.members.filter((userId) => !listed.has(userId)) ?? [];
    if (table.columns.has('userId')) {
      for (const value of leftOut)
        questions.add('members', line, undefined, say('member_left_out', { value, groupId: id }));
      if (options.members !== 'add') continue;
    }
    if (members.length <= LIMITS.members && members.push(...leftOut) > LIMITS.members) {
      table.fault(line, 'userId', say('too_many_members', { groupId: id, limit: LIMITS.members }));
    }
  }
  return questions;
}

/** A group's `userId` has the members who leave it as before, and those who join as after. */
function listChanges(given: Map<string, GivenGroup>, stored: Stored): RowChange[] {
  const changes = new Changes();
  for (const { id, line, name, parentId, members } of given.values()) {
    const before = stored.get(id);
    const fields = fieldsChanged(before, { name, parentId });
    const [leave, join] = [only(before?.members ?? [], members), only(members, before?.members ?? [])];
    if (leave || join) fields.push({ name: 'userId', before: leave, after: join });
    changes.add({ line, id, name: before?.name ?? name ?? undefined, created: !before, fields });
  }
  return changes.list();
}

/** In a flash sale only a leaf needs a quota, so a change to the tree changes what a group may approve. */
function leavesChanged(before: GroupRecord[], given: GivenGroup[]): Partial<ImportResult> {
  const parentOf = new Map(before.map(({ id, parentId }) => [id, parentId]));
  for (const { id, parentId } of given) if (parentId !== undefined) parentOf.set(id, parentId);
  const parents = new Set(parentOf.values());
  return {
    becomeExempt: before.flatMap(({ id, needsQuota }) => (needsQuota && parents.has(id) ? id : [])),
    becomeLimited: before.flatMap(({ id, needsQuota }) => (needsQuota || parents.has(id) ? [] : id)),
  };
}

export async function importGroups(
  api: Client,
  file: SheetFile,
  channelId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  const table = await Table.open(file, GROUP_LAYOUT, options);
  const { kind } = await api.call('getChannel', { id: channelId });
  const stored = await listGroups(api, {});
  // Without a group's members, the plan below would neither move them nor count their removal.
  const unlisted = [...stored.values()].find((group) => group.truncated && group.channelId === channelId);
  if (unlisted) throw new FileError(say('group_too_large', { groupId: unlisted.id }));
  const inChannel = [...stored.values()].filter((group) => group.channelId === channelId);
  const given = await readGroups(table, inChannel);
  resolveParents(table, given, inChannel, channelId);
  const someGone = [...given.values()].some(({ id, etags }) => etags.size > 0 && !stored.has(id));
  const questions = settle(table, given, stored, someGone ? await readRemoved(api, 'group') : new Set(), options);
  // After the answers, which may leave out a parent.
  check(table, given, stored, channelId);
  const ordered = fromTheTop(table, given, stored);
  table.faults.throwIfAny();
  questions.throwIfOpen();

  const groupOf = new Map(inChannel.flatMap(({ id, members }) => members.map((userId) => [userId, id] as const)));
  const bound = new Map(ordered.flatMap(({ id, members }) => members.map((userId) => [userId, id] as const)));
  const counts = { created: 0, updated: 0, unchanged: 0, membersRemoved: 0 };
  // A move changes the etags of two groups, so each group is saved once, before any move.
  const [puts, moves]: [Step[], Step[]] = [[], []];
  const released = new Set<string>();

  for (const { id, line, name, parentId, members } of ordered) {
    const before = stored.get(id);
    const comesIn = (userId: string): boolean => (groupOf.get(userId) ?? id) !== id;
    const leaving = before?.members.filter((userId) => bound.get(userId) !== id) ?? [];
    const movingOut = leaving.filter((userId) => bound.has(userId));
    // Those who move out stay until their move, unless the group would be overfilled meanwhile.
    const waiting = members.length + movingOut.length > LIMITS.members ? [] : movingOut;
    if (waiting !== movingOut) for (const userId of movingOut) released.add(userId);

    const restaffed = waiting.length < leaving.length || members.some((userId) => !groupOf.has(userId));
    const reshaped = !before || before.name !== name || (parentId !== undefined && parentId !== before.parentId);
    if (reshaped || restaffed) {
      const list = restaffed ? [...members.filter((userId) => !comesIn(userId)), ...waiting] : undefined;
      const body = { channelId, name: name as string, parentId, members: list };
      puts.push({ line, send: () => api.call('putGroup', { id, body, etag: before?.etag ?? null }) });
    }
    for (const userId of members.filter(comesIn)) {
      const from = (): string => (released.has(userId) ? '' : (groupOf.get(userId) as string));
      moves.push({ line, send: () => api.call('joinGroup', { id, query: { userId, ifGroupId: from() } }) });
    }
    counts.membersRemoved += leaving.length - movingOut.length;
    const changes = reshaped || restaffed || leaving.length > 0 || members.some(comesIn);
    counts[!before ? 'created' : changes ? 'updated' : 'unchanged']++;
  }

  if (!options.dryRun) await sendSteps([...puts, ...moves], 'changes', options);
  return {
    ...counts,
    ...questions.counts(),
    ...(kind === 'flash_sale' && leavesChanged(inChannel, ordered)),
    changes: options.dryRun ? listChanges(given, stored) : undefined,
    membersMoved: moves.length,
    ignoredColumns: headersOf(table.others),
  };
}

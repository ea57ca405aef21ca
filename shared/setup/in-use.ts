import { Problem, type Text, THINGS } from '../contract/problem.js';
import type { GroupRecord, InUseRecord } from '../contract/records.js';
import type { Transaction } from '../platform/db/database.js';
import { keepToIndexes } from './cap-counters.js';
import type { Kind } from './deleted.js';

const MAX_NAMED = 10;

type Named = { id: string; name: string };
type Holding = InUseRecord['batches'][number];

/** Refuses to delete what holds applications. `batchIds` are the batches that would go. */
export async function refuseUnlessEmpty(tx: Transaction, kind: Kind, thing: Named, batchIds: string[]): Promise<void> {
  keepToIndexes(tx);
  refuse('deleted', kind, thing, await holding(tx, 'b.id = ANY($1)', [batchIds]), [], 0);
}

/** A decision counts too: a later group of the same id would inherit the right to revoke it. */
export async function refuseUnlessUnused(tx: Transaction, group: GroupRecord): Promise<void> {
  const names = 'b.channel_id = $1 AND $2 IN (assigned_group_id, charged_group_id, decided_group_id)';
  const batches = await holding(tx, names, [group.channelId, group.id]);
  refuse('deleted', 'group', group, batches, await below(tx, group.id, 'true'), 0);
}

/** Nobody may hold a right through a group that no list shows, and no listed group may hang below one. */
export async function refuseToArchive(tx: Transaction, group: GroupRecord): Promise<void> {
  refuse('archived', 'group', group, [], await below(tx, group.id, 'NOT archived'), group.members.length);
}

const holding = (tx: Transaction, where: string, values: unknown[]): Promise<Holding[]> =>
  tx.query(
    `SELECT b.id, name, count(*)::integer AS applications FROM batches b JOIN applications ON batch_id = b.id
     WHERE ${where} GROUP BY b.id ORDER BY starts_at, b.id`,
    values,
  );

const below = (tx: Transaction, id: string, where: string): Promise<Named[]> =>
  tx.query(`SELECT id, name FROM review_groups WHERE parent_id = $1 AND ${where} ORDER BY id`, [id]);

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function listed(items: Named[]): Text {
  const names = items
    .slice(0, MAX_NAMED)
    .map(({ id, name }) => (items.some((other) => other.name === name && other.id !== id) ? `${name} (${id})` : name));
  const more = items.length - names.length;
  return {
    en: `"${names.join('", "')}"${more ? ` and ${more} more` : ''}`,
    zh: `「${names.join('」、「')}」${more ? `及另外 ${more} 個` : ''}`,
  };
}

function refuse(
  act: 'deleted' | 'archived',
  kind: Kind,
  { name }: Named,
  batches: Holding[],
  groups: Named[],
  members: number,
): void {
  const applications = batches.reduce((sum, batch) => sum + batch.applications, 0);
  const [where, which] = [listed(batches), listed(groups)];
  const causes = [
    applications > 0 && {
      en: counted(applications, 'application') + (kind === 'batch' ? '' : ` in ${where.en}`),
      zh: `${applications} 筆報名${kind === 'batch' ? '' : `（位於${where.zh}）`}`,
    },
    groups.length > 0 && {
      en: `${counted(groups.length, 'group')} below it, ${which.en}`,
      zh: `${groups.length} 個下層小組${which.zh}`,
    },
    members > 0 && { en: counted(members, 'member'), zh: `${members} 位成員` },
  ].filter((cause) => cause !== false);
  if (causes.length === 0) return;

  const detail = {
    en: `The ${kind} "${name}" cannot be ${act} while it has ${causes.map(({ en }) => en).join(', and ')}. Nothing changed.`,
    zh: `${THINGS[kind]}「${name}」還有 ${causes.map(({ zh }) => zh).join('，以及 ')}，無法${act === 'deleted' ? '刪除' : '封存'}。資料未變更。`,
  };
  const first = { batches: batches.slice(0, MAX_NAMED), groups: groups.slice(0, MAX_NAMED) };
  const inUse: InUseRecord = { applications, groupsBelow: groups.length, members, ...first };
  throw new Problem('in_use', detail, { inUse });
}

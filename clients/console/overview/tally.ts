import type { GroupRecord, SummaryRecord } from '../../api/index.js';

export const MARKS = ['blocked', 'full', 'starved'] as const;
export type Mark = (typeof MARKS)[number];

/** One cell, or the sum of many. Under each mark is the number of groups' cells that have it. */
export type Tally = Record<'used' | 'limit' | 'pending' | Mark, number>;

const NOTHING: Tally = { used: 0, limit: 0, pending: 0, blocked: 0, full: 0, starved: 0 };
/** Stands for the applications that no group was given. No id is empty. */
export const UNASSIGNED = '';

export function sum(tallies: (Tally | undefined)[]): Tally {
  const total = { ...NOTHING };
  for (const tally of tallies) {
    if (!tally) continue;
    total.used += tally.used;
    total.limit += tally.limit;
    total.pending += tally.pending;
    for (const mark of MARKS) total[mark] += tally[mark];
  }
  return total;
}

export interface Slot extends SummaryRecord {
  cells: Map<string, Tally>;
  tally: Tally;
}

export function slotOf(batch: SummaryRecord): Slot {
  const groups = [...batch.groups, ...batch.groupsWithoutQuota];
  const unassigned = groups.reduce((left, { pending }) => left - pending, batch.counts.pending);
  // Before the first import, and after closing, every quota would look starved.
  const underWay = batch.state === 'open' && batch.total > 0;
  const cells = new Map([[UNASSIGNED, { ...NOTHING, pending: unassigned }]]);
  for (const { groupId, used, limit, pending, enforced } of groups) {
    const cell = { ...NOTHING, used, limit, pending };
    const left = limit - used;
    if (enforced && left <= 0 && pending > 0 && underWay) cell.blocked = 1;
    else if (left <= 0 && limit > 0) cell.full = 1;
    // Any group may take the unassigned ones.
    else if (underWay && pending + unassigned < left) cell.starved = 1;
    cells.set(groupId, cell);
  }
  return { ...batch, cells, tally: sum([...cells.values()]) };
}

export interface Line {
  group: GroupRecord;
  depth: number;
  /** The group and all below it. */
  ids: string[];
  children: Line[];
}

export function treeOf(groups: GroupRecord[], locale: string): Line[] {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  const sorted = groups.toSorted((a, b) => compare(a.name, b.name));
  const below = (parent: string | null, depth: number): Line[] =>
    sorted
      .filter(({ parentId }) => parentId === parent)
      .map((group) => {
        const children = below(group.id, depth + 1);
        return { group, depth, children, ids: [group.id, ...children.flatMap(({ ids }) => ids)] };
      });
  return below(null, 0);
}

export const tallyOf = (slots: Slot[], ids: string[]): Tally =>
  sum(slots.flatMap(({ cells }) => ids.map((id) => cells.get(id))));

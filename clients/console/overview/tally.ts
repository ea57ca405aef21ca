import type { GroupRecord, SummaryRecord } from '../../api/index.js';

export const MARKS = ['full', 'extra', 'unfilled'] as const;
export type Mark = (typeof MARKS)[number];

/** One group in one slot, or the sum of many. */
export interface Tally {
  used: number;
  limit: number;
  pending: number;
  /** The places that can still be taken, under the slot's total cap. */
  left: number;
  /** The pending applications for which there is no place. */
  extra: number;
  /** The most and the fewest places that stay empty. They differ where other groups share what could fill them. */
  unfilled: number;
  surelyUnfilled: number;
}

const NOTHING: Tally = { used: 0, limit: 0, pending: 0, left: 0, extra: 0, unfilled: 0, surelyUnfilled: 0 };
/** Stands for the applications that no group was given. No id is empty. */
export const UNASSIGNED = '';

export function sum(tallies: (Tally | undefined)[]): Tally {
  const total = { ...NOTHING };
  for (const tally of tallies) {
    if (!tally) continue;
    total.used += tally.used;
    total.limit += tally.limit;
    total.pending += tally.pending;
    total.left += tally.left;
    total.extra += tally.extra;
    total.unfilled += tally.unfilled;
    total.surelyUnfilled += tally.surelyUnfilled;
  }
  return total;
}

export function marksOf({ limit, left, extra, unfilled }: Tally): Mark[] {
  const has = { full: limit > 0 && left === 0, extra: extra > 0, unfilled: unfilled > 0 };
  return MARKS.filter((mark) => has[mark]);
}

export interface Slot extends SummaryRecord {
  /** A cell's `unfilled` is what its own applications leave. `tallyOf` allows for the rest of the slot. */
  cells: Map<string, Tally>;
  /** The sum of those. */
  gaps: number;
  tally: Tally;
  capped: boolean;
  lacksQuotas: boolean;
}

/** `needsQuotas` is for a flash sale. Elsewhere, some group can always take an unassigned application. */
export function slotOf(batch: SummaryRecord, needsQuotas: boolean): Slot {
  const groups = [...batch.groups, ...batch.groupsWithoutQuota];
  const unassigned = groups.reduce((left, { pending }) => left - pending, batch.counts.pending);
  const room = Math.max(0, (batch.caps.total ?? Infinity) - batch.counts.approved);
  const open = batch.state === 'open';
  // What is pending in a closed slot asks for no place, and fills none.
  const asking = (pending: number): number => (open ? pending : 0);
  const cells = new Map<string, Tally>();
  let fitting = 0;
  for (const { groupId, used, limit, pending, enforced } of groups) {
    const left = Math.min(room, Math.max(0, limit - used));
    const fits = Math.min(asking(pending), enforced ? left : room);
    const unfilled = Math.max(0, left - fits);
    cells.set(groupId, { ...NOTHING, used, limit, pending, left, extra: asking(pending) - fits, unfilled });
    fitting += fits;
  }
  const gaps = sum([...cells.values()]).unfilled;
  // Any group may take an unassigned one, but only one of them does.
  const shared = Math.min(asking(unassigned), room, needsQuotas ? gaps : Infinity);
  cells.set(UNASSIGNED, { ...NOTHING, pending: unassigned, extra: asking(unassigned) - shared });
  const taken = Math.min(room, fitting + shared);
  const unfilled = Math.max(0, Math.min(gaps - shared, room - taken));
  const extra = asking(batch.counts.pending) - taken;
  const tally = { ...sum([...cells.values()]), extra, unfilled, surelyUnfilled: unfilled };
  return { ...batch, cells, gaps, tally, capped: room === 0, lacksQuotas: needsQuotas && open && tally.limit === 0 };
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

/** The groups `ids` in all the slots. */
export const tallyOf = (slots: Slot[], ids: string[]): Tally =>
  sum(
    slots.map(({ cells, gaps, tally }) => {
      const own = sum(ids.map((id) => cells.get(id)));
      own.surelyUnfilled = Math.max(0, tally.unfilled - (gaps - own.unfilled));
      own.unfilled = Math.min(own.unfilled, tally.unfilled);
      return own;
    }),
  );

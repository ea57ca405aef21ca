import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { GroupRecord } from '../../api/index.js';
import { folded, groupLabels } from '../groups/label.js';
import { Empty } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import { hrefOf, useView } from '../state/view.js';
import { Marks, markTexts } from './marks.js';
import { type Line, MARKS, marksOf, type Slot, sum, type Tally, tallyOf, treeOf, UNASSIGNED } from './tally.js';
import { overviewTexts } from './texts.js';

/** Up to this many groups, all divisions start open. */
const FEW_GROUPS = 25;

/** One slot, one day's slots, or all that are shown. */
export interface Column {
  key: string;
  label: string;
  notes?: string[];
  slots: Slot[];
  /** Set if the column is this slot's own. */
  slot?: Slot;
  open?(): void;
}

export function Grid(props: { groups: GroupRecord[]; columns: Column[]; search: string; only: string }): JSX.Element {
  const { groups, only } = props;
  const t = useTexts(overviewTexts);
  const tree = useMemo(() => treeOf(groups, t.locale), [groups, t.locale]);
  const labelOf = useMemo(() => groupLabels(groups), [groups]);
  const [toggled, setToggled] = useKept<string[]>('overview.toggled', []);
  const { archived } = useView().params;
  const slots = props.columns.flatMap((column) => column.slots);
  const columns = props.columns.length > 1 ? [{ key: '', label: t.total, slots }, ...props.columns] : props.columns;
  const search = folded(props.search).match(/\S+/g) ?? [];
  const mark = MARKS.find((known) => known === only);
  const narrowed = search.length > 0 || mark !== undefined;

  const named = ({ group }: Line): boolean => search.every((word) => folded(labelOf(group.id)).includes(word));
  const marked = ({ group }: Line): boolean =>
    !mark || slots.some((slot) => marksOf(tallyOf([slot], [group.id])).includes(mark));
  const wanted = (line: Line, under: boolean): boolean =>
    line.children.some((child) => wanted(child, under || named(line))) || ((under || named(line)) && marked(line));

  function cells(
    label: string,
    tally: (column: Column) => Tally,
    target: { group?: string; expand?(): void },
  ): JSX.Element[] {
    return columns.map((column: Column) => {
      const { slot } = column;
      const counted = tally(column);
      const place = {
        view: 'review',
        batch: slot?.id,
        campaign: slot?.campaignId ?? undefined,
        group: target.group,
        archived,
      };
      const href = slot && !target.expand ? hrefOf({ ...place, status: counted.pending > 0 ? '' : 'all' }) : undefined;
      return (
        <Cell
          key={column.key}
          label={`${label}, ${slot?.name ?? column.label}`}
          tally={counted}
          single={Boolean(slot && target.group)}
          href={href}
          onClick={target.expand ?? column.open}
        />
      );
    });
  }

  const row = (
    key: string,
    depth: number,
    head: ComponentChildren,
    data: JSX.Element[],
    kind?: string,
  ): JSX.Element => (
    <tr key={key} class={kind}>
      <th scope="row" style={{ '--depth': depth }}>
        {head}
      </th>
      {data}
    </tr>
  );
  const ownRow = (id: string, depth: number, name: string, label = name): JSX.Element =>
    row(
      `own ${id}`,
      depth,
      <bdi>{name}</bdi>,
      cells(label, (column) => tallyOf(column.slots, [id]), { group: id }),
    );

  function rowsOf(line: Line, under: boolean): JSX.Element[] {
    const { group, depth, ids, children } = line;
    if (narrowed && !wanted(line, under)) return [];
    const label = labelOf(group.id);
    // The tree tells namesakes apart, unless they have one parent.
    const name = label.endsWith(group.name) ? group.name : label;
    if (children.length === 0) return [ownRow(group.id, depth, name, label)];
    const flipped = toggled.includes(group.id);
    // A lone root would hide the whole table.
    const open = narrowed || flipped !== (groups.length <= FEW_GROUPS || (depth === 0 && tree.length === 1));
    const expand = (): void => setToggled(flipped ? toggled.filter((id) => id !== group.id) : [...toggled, group.id]);
    const head = (
      <button type="button" class="link" aria-expanded={open} disabled={narrowed} onClick={expand}>
        <bdi>{name}</bdi>
      </button>
    );
    const data = cells(label, (column) => tallyOf(column.slots, ids), { expand });
    const { pending, limit } = tallyOf(slots, [group.id]);
    const own = open && pending + limit > 0 ? [ownRow(group.id, depth + 1, t.itself(name), t.itself(label))] : [];
    const below = open ? children.flatMap((child) => rowsOf(child, under || named(line))) : [];
    return [row(group.id, depth, head, data, 'division'), ...own, ...below];
  }

  const rows = tree.flatMap((line) => rowsOf(line, false));
  if (narrowed && rows.length === 0) return <Empty title={t.noGroupMatches} />;
  const totals = cells(t.allGroups, (column) => sum(column.slots.map(({ tally }) => tally)), {});
  return (
    <div class="slot-grid">
      <table aria-label={t.grid}>
        <thead>
          <tr>
            <th scope="col">{t.group}</th>
            {columns.map(({ key, label, notes, slot, open }: Column) => (
              <th key={key} scope="col">
                {open ? (
                  <button type="button" class="link" title={slot?.name} onClick={open}>
                    <bdi>{label}</bdi>
                  </button>
                ) : (
                  label
                )}
                {notes?.map((note) => (
                  <small key={note}>{note}</small>
                ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row('all groups', 0, t.allGroups, totals, 'division')}
          {rows}
          {!narrowed && tallyOf(slots, [UNASSIGNED]).pending > 0 && ownRow(UNASSIGNED, 0, t.unassigned)}
        </tbody>
      </table>
    </div>
  );
}

/** A `single` cell is one group in one slot, and takes the colour of its mark. */
function Cell(props: { label: string; tally: Tally; single: boolean; href?: string; onClick?(): void }): JSX.Element {
  const { tally, single, href, onClick } = props;
  const t = useTexts(overviewTexts);
  const { used, limit, pending } = tally;
  const said = markTexts(tally, t);
  const title = [props.label, t.used(used, limit), t.waiting(pending), ...said.map(([, text]) => text)].join(' · ');
  const content = (
    <>
      <span>{limit > 0 ? t.usedOf(used, limit) : '–'}</span>
      {pending > 0 && <small>{t.waiting(pending)}</small>}
      <Marks said={said} />
    </>
  );
  const shared = { class: 'cell', title };
  return (
    <td data-mark={single ? said[0]?.[0] : undefined}>
      {href ? (
        <a {...shared} href={href}>
          {content}
        </a>
      ) : onClick ? (
        <button {...shared} type="button" onClick={onClick}>
          {content}
        </button>
      ) : (
        <div {...shared}>{content}</div>
      )}
    </td>
  );
}

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Result } from '../../../shared/contract/command.js';
import type { ApplicationRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { OutcomeText } from '../parts/outcome.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { Sale } from '../state/world.js';
import { attributeOf, Differences, useAttributes } from './differences.js';
import { ChangedSince, EditedSince } from './edited.js';
import { useRowInSight } from './focus.js';
import type { RowNote } from './row-notes.js';
import { reviewTexts } from './texts.js';
import type { Row } from './use-rows.js';
import type { Selection } from './use-selection.js';
import { WaitingNote } from './waiting-parts.js';
import { waitingTexts } from './waiting-texts.js';

interface Props {
  rows: Row[];
  sale: Pick<Sale, 'me' | 'groups' | 'batches'>;
  columns: string[];
  /** Missing for a user who can decide nothing here. */
  selection: Selection | undefined;
  notes?: Map<string, RowNote>;
  /** Missing where the list cannot be narrowed to a seller. */
  onSeller?(seller: string): void;
  sorts: boolean;
  /** For a list across batches. */
  slotOf?(row: ApplicationRecord): JSX.Element;
}

/** When the key comes up, since one that is held down would go on to press the button. */
function goToActions({ key }: KeyboardEvent): void {
  if (key === 'Enter') document.querySelector<HTMLElement>('.verbs .primary')?.focus();
}

export function ApplicationTable(props: Props): JSX.Element {
  const { rows, sale, columns, selection, notes, sorts, slotOf, onSeller } = props;
  const t = useTexts(reviewTexts);
  const { params, go } = useView();
  const { label, show } = useAttributes();
  const anchor = useRef('');
  const body = useRef<HTMLTableSectionElement>(null);
  useRowInSight(body);
  const shown = rows.map(({ first, now }) => now ?? first);
  const isTicked = ({ id }: ApplicationRecord): boolean => selection?.ids.has(id) ?? false;
  const ticked = shown.filter(isTicked).length;
  const anchorIndex = (): number => shown.findIndex(({ id }) => id === anchor.current);
  const kindOf = (name: string): string =>
    shown.some((row) => typeof attributeOf(row, name) === 'string') ? 'attribute text' : 'attribute number';

  /** A range goes from the row where it began, so an upward one is decided upwards. */
  function select(from: number, to: number, on: boolean): void {
    const range = shown.slice(Math.min(from, to), Math.max(from, to) + 1);
    selection?.select(from > to ? range.reverse() : range, on);
    anchor.current = shown[to]?.id ?? '';
  }

  const focusRow = (index: number): void =>
    body.current?.rows[index]?.querySelector<HTMLElement>('input, button')?.focus();

  function move(event: KeyboardEvent, index: number): void {
    const to = { ArrowDown: index + 1, ArrowUp: index - 1 }[event.key];
    if (to === undefined || !shown[to]) return;
    event.preventDefault();
    focusRow(to);
    if (event.shiftKey) select(index, to, true);
  }

  useLayoutEffect(() => {
    const enter = (event: KeyboardEvent): void => {
      // While Chinese is being typed, the arrows choose a character.
      if (event.key !== 'ArrowDown' || event.isComposing) return;
      if (!(event.target as Element).matches('body, [type=search]')) return;
      event.preventDefault();
      focusRow(Math.max(0, anchorIndex()));
    };
    addEventListener('keydown', enter);
    return () => removeEventListener('keydown', enter);
  }, [rows]);

  function sortHeader(name: string): JSX.Element {
    if (!sorts)
      return (
        <th key={name} class={kindOf(name)}>
          <bdi>{label(name)}</bdi>
        </th>
      );
    const [up, down] = [`attributes.${name}`, `-attributes.${name}`];
    const [order, mark, next] =
      params.sort === up
        ? ['ascending' as const, ' ↑', down]
        : params.sort === down
          ? ['descending' as const, ' ↓', '']
          : [undefined, '', up];
    return (
      <th key={name} class={kindOf(name)} aria-sort={order}>
        <Button kind="link" onClick={() => go({ sort: next, page: '' })}>
          <bdi>{label(name)}</bdi>
          {mark}
        </Button>
      </th>
    );
  }

  return (
    <div class="scroller">
      <table class="applications">
        <thead>
          <tr data-hint={selection && t.selectPage}>
            {selection && (
              <th class="tick">
                <input
                  type="checkbox"
                  aria-label={t.selectPage}
                  checked={ticked === shown.length}
                  indeterminate={ticked > 0 && ticked < shown.length}
                  onClick={() => selection.select(shown, ticked < shown.length)}
                />
              </th>
            )}
            <th class="title">{t.application}</th>
            <th class="seller">{t.seller}</th>
            {slotOf && <th class="slot">{t.batch}</th>}
            {columns.map(sortHeader)}
            <th class="state">{t.status}</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map(({ first, now, entry }, index) => {
            const row = now ?? first;
            const { id, title, sku, seller } = row;
            const assignee = sale.groups.find(
              (group) => group.id === row.assignedGroupId && !sale.me.groups.some((own) => own.id === group.id),
            );
            const note = notes?.get(id);
            // A tick, and so a refusal, may rest on an earlier revision than the page has read.
            const seen =
              (isTicked(row) ? selection?.ticks.find(([ticked]) => ticked === id)?.[1] : note?.seen) || first.revision;
            return (
              <tr key={id} class={isTicked(row) ? 'selected' : undefined}>
                {selection && (
                  <td class="tick">
                    <input
                      type="checkbox"
                      aria-label={t.select(title)}
                      data-last={id === anchor.current || undefined}
                      checked={isTicked(row)}
                      onClick={({ shiftKey }) =>
                        select(shiftKey && anchorIndex() >= 0 ? anchorIndex() : index, index, !isTicked(row))
                      }
                      onKeyDown={(event) => move(event, index)}
                      onKeyUp={goToActions}
                    />
                  </td>
                )}
                <td class="title">
                  <Button kind="link" onClick={() => go({ open: id })}>
                    <bdi>{title}</bdi>
                  </Button>
                  <small>{[id, sku].filter(Boolean).join(' · ')}</small>
                  {assignee && (
                    <small>
                      {t.assignedTo} <bdi>{assignee.name}</bdi>
                    </small>
                  )}
                  {seen < first.revision ? (
                    <ChangedSince row={row} revision={seen} sale={sale} />
                  ) : (
                    row.revision !== first.revision && <Differences was={first} is={row} sale={sale} />
                  )}
                </td>
                <td class="seller">
                  {seller && onSeller ? (
                    <button type="button" class="link" title={t.onlySeller(seller)} onClick={() => onSeller(seller)}>
                      <bdi>{seller}</bdi>
                    </button>
                  ) : (
                    seller && <bdi>{seller}</bdi>
                  )}
                </td>
                {slotOf && <td class="slot">{slotOf(row)}</td>}
                {columns.map((name) => (
                  <td key={name} class={kindOf(name)} data-label={label(name)}>
                    {show(name, attributeOf(row, name))}
                  </td>
                ))}
                <td class="state">
                  <State now={now} batchId={first.batchId} result={note?.result} assignee={assignee} />
                  {now?.waitlistedAt && (
                    <WaitingNote row={now} entry={entry} sale={sale} decides={Boolean(selection)} />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

/** The status is the server's. A request's result is only a note beside it. */
function State({
  now,
  batchId,
  result,
  assignee,
}: {
  now: Row['now'];
  batchId: string;
  result: Result | undefined;
  assignee: { name: string } | undefined;
}): JSX.Element {
  const t = useTexts(reviewTexts);
  const { waits } = useTexts(waitingTexts);
  if (!now) return <span class="badge">{t.gone}</span>;
  const { status, revision, decidedRevision, waitlistedAt } = now;
  return (
    <>
      {waitlistedAt ? (
        <span class="badge waiting">{waits}</span>
      ) : (
        <span class={`badge ${status}`}>{t.statuses[status]}</span>
      )}
      {result && <OutcomeText result={result} assignee={assignee} />}
      {now.batchId !== batchId && <span class="outcome open">{t.movedAway}</span>}
      {decidedRevision !== null && decidedRevision < revision && <EditedSince row={now} />}
    </>
  );
}

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ApplicationRecord, GroupRecord } from '../../../shared/contract/records.js';
import { useTexts } from '../state/session.js';
import type { RowOutcome } from '../state/use-outcomes.js';
import { reviewTexts } from '../text/review.js';
import { figure } from './basics.js';
import { OutcomeText } from './outcome.js';

interface Props {
  rows: ApplicationRecord[];
  /** A row that is assigned to one of these says so. */
  otherGroups: GroupRecord[];
  selected: Set<string>;
  outcomes: Map<string, RowOutcome>;
  onSelect(ids: string[], selected: boolean): void;
  onOpen(application: ApplicationRecord): void;
  onSeller(seller: string): void;
}

/** When the key comes up, since one that is held down would go on to press the button. */
function goToActions({ key }: KeyboardEvent): void {
  if (key === 'Enter') document.querySelector<HTMLElement>('.verbs .primary')?.focus();
}

export function ApplicationTable({
  rows,
  otherGroups,
  selected,
  outcomes,
  onSelect,
  onOpen,
  onSeller,
}: Props): JSX.Element {
  const t = useTexts(reviewTexts);
  const anchor = useRef('');
  const body = useRef<HTMLTableSectionElement>(null);
  const ids = rows.map(({ id }) => id);
  const ticked = ids.filter((id) => selected.has(id)).length;

  function tick(index: number, range: boolean): void {
    const id = ids[index] as string;
    const from = range && ids.includes(anchor.current) ? ids.indexOf(anchor.current) : index;
    onSelect(ids.slice(Math.min(from, index), Math.max(from, index) + 1), !selected.has(id));
    anchor.current = id;
  }

  const focusRow = (index: number): void => body.current?.rows[index]?.querySelector('input')?.focus();

  function move(event: KeyboardEvent, index: number): void {
    const to = { ArrowDown: index + 1, ArrowUp: index - 1 }[event.key];
    if (to === undefined || !ids[to]) return;
    event.preventDefault();
    focusRow(to);
    if (!event.shiftKey) return;
    onSelect([ids[index] as string, ids[to]], true);
    anchor.current = ids[to];
  }

  useLayoutEffect(() => {
    const enter = (event: KeyboardEvent): void => {
      // While Chinese is being typed, the arrows choose a character.
      if (event.key !== 'ArrowDown' || event.isComposing) return;
      if (!(event.target as Element).matches('body, [type=search]')) return;
      event.preventDefault();
      focusRow(Math.max(0, ids.indexOf(anchor.current)));
    };
    addEventListener('keydown', enter);
    return () => removeEventListener('keydown', enter);
  }, [rows]);

  return (
    <table class="applications">
      <thead>
        <tr data-hint={t.selectPage}>
          <th class="tick">
            <input
              type="checkbox"
              aria-label={t.selectPage}
              checked={ticked === ids.length}
              indeterminate={ticked > 0 && ticked < ids.length}
              onClick={() => onSelect(ids, ticked < ids.length)}
            />
          </th>
          <th>{t.application}</th>
          <th class="seller">{t.seller}</th>
          <th class="number">{t.price}</th>
          <th class="number">{t.stock}</th>
          <th class="state">{t.status}</th>
        </tr>
      </thead>
      <tbody ref={body}>
        {rows.map((row, index) => {
          const { id, title, sku, seller, attributes } = row;
          const { result, status = row.status } = outcomes.get(id) ?? {};
          const assignee = otherGroups.find((group) => group.id === row.assignedGroupId)?.name;
          return (
            <tr key={id} class={selected.has(id) ? 'selected' : undefined}>
              <td class="tick">
                <input
                  type="checkbox"
                  aria-label={t.select(title)}
                  checked={selected.has(id)}
                  onClick={(event) => tick(index, event.shiftKey)}
                  onKeyDown={(event) => move(event, index)}
                  onKeyUp={goToActions}
                />
              </td>
              <td class="title">
                <button type="button" class="link" onClick={() => onOpen(row)}>
                  <bdi>{title}</bdi>
                </button>
                <small>{[id, sku, assignee && `${t.assignedTo} ${assignee}`].filter(Boolean).join(' · ')}</small>
              </td>
              <td class="seller">
                {seller && (
                  <button type="button" class="link" title={t.onlySeller(seller)} onClick={() => onSeller(seller)}>
                    <bdi>{seller}</bdi>
                  </button>
                )}
              </td>
              <td class="number" data-label={t.price}>
                {figure(attributes.price, t.locale)}
              </td>
              <td class="number" data-label={t.stock}>
                {figure(attributes.stock, t.locale)}
              </td>
              <td class="state">
                <span class={`badge ${status}`}>{t.statuses[status]}</span>
                {result && result.outcome !== status && <OutcomeText result={result} />}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

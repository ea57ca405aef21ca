import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { LIMITS } from '../../../shared/contract/fields.js';
import type { GroupRecord } from '../../api/index.js';
import { Button, figure } from '../parts/basics.js';
import { limitLength, options } from '../parts/fields.js';
import { Menu } from '../parts/menu.js';
import { useTexts } from '../state/session.js';
import { type Params, useView } from '../state/view.js';
import { useAttributes } from './differences.js';
import { reviewTexts } from './texts.js';
import { type Filter, WAITING } from './use-rows.js';
import { waitingTexts } from './waiting-texts.js';

const TYPING_PAUSE_MS = 250;
/** No group has this id. */
const EVERYONE = '*';
const SEGMENTS = ['pending', WAITING, 'approved', 'rejected', 'withdrawn'] as const;

interface Props {
  filter: Filter;
  groups: GroupRecord[];
  /** Whether "what I may decide" is fewer than all. */
  reviewer: boolean;
  /** Those that wait are not among the pending. */
  counts: Record<(typeof SEGMENTS)[number], number> | undefined;
  /** Goes after the filters, and `children` beside the statuses. */
  action: ComponentChildren;
  onSeller(seller: string): void;
  children: ComponentChildren;
}

export function Filters({ filter, groups, reviewer, counts, action, onSeller, children }: Props): JSX.Element {
  const t = useTexts(reviewTexts);
  const { go } = useView();
  const change = (changes: Params, replace = false): void => go({ ...changes, page: '' }, { replace });
  const search = useRef<HTMLInputElement>(null);
  const q = filter.q ?? '';
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      // Back undoes a search as a whole, and not letter by letter.
      if (typed !== q) change({ q: typed }, q !== '');
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => {
    const focus = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('textarea, input:not([type=checkbox])')) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);

  const names = { ...t.statuses, [WAITING]: useTexts(waitingTexts).list };
  const chosen = filter.waitlisted === 'true' ? WAITING : filter.status;
  const total = counts && SEGMENTS.reduce((sum, status) => sum + counts[status], 0);
  return (
    <div class="filters">
      <fieldset class="segments" aria-label={t.status}>
        {[...SEGMENTS, undefined].map((status) => (
          <button
            key={status}
            type="button"
            aria-pressed={chosen === status}
            onClick={() => change({ status: status ?? 'all' })}
          >
            {status ? names[status] : t.all}
            {counts && <small>{figure(status ? counts[status] : total, t.locale)}</small>}
          </button>
        ))}
      </fieldset>
      <div class="tools">{children}</div>
      <div class="narrowing">
        <input
          ref={search}
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          value={typed ?? q}
          onInput={(event) => setTyped(limitLength(event.currentTarget, LIMITS.chars.search))}
        />
        <select
          aria-label={t.assignedTo}
          value={filter.underGroupId ?? (filter.decidable ? '' : EVERYONE)}
          onChange={({ currentTarget: { value } }) =>
            change(value === EVERYONE ? { everyone: '1', group: '' } : { everyone: '', group: value })
          }
        >
          {reviewer && <option value="">{t.mine}</option>}
          <option value={EVERYONE}>{t.anyGroup}</option>
          {options(groups)}
        </select>
        {filter.seller && (
          <Button kind="chip" onClick={() => onSeller('')}>
            {t.clearSeller(filter.seller)} ✕
          </Button>
        )}
        {action}
      </div>
    </div>
  );
}

/** Chooses the attributes that are shown as columns, and the one to sort by. */
export function Columns(props: {
  known: string[];
  chosen: string[];
  onChoose(names: string[]): void;
  sorts: boolean;
}): JSX.Element {
  const { known, chosen, onChoose, sorts } = props;
  const t = useTexts(reviewTexts);
  const { params, go } = useView();
  const { label } = useAttributes();
  const names = [...new Set([...chosen, ...known])].sort();
  return (
    <Menu name={t.columns}>
      {names.map((name) => (
        <label key={name} class="check">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ currentTarget: { checked } }) =>
              onChoose(checked ? [...chosen, name] : chosen.filter((other) => other !== name))
            }
          />
          <bdi>{label(name)}</bdi>
        </label>
      ))}
      {sorts && (
        <label>
          {t.sortBy}
          <select value={params.sort ?? ''} onChange={(event) => go({ sort: event.currentTarget.value, page: '' })}>
            <option value="">{t.asLoaded}</option>
            {names.flatMap((name) => [
              <option key={name} value={`attributes.${name}`}>
                {t.ascending(label(name))}
              </option>,
              <option key={`-${name}`} value={`-attributes.${name}`}>
                {t.descending(label(name))}
              </option>,
            ])}
          </select>
        </label>
      )}
    </Menu>
  );
}

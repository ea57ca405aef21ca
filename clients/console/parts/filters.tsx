import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Status } from '../../../shared/contract/command.js';
import type { GroupRecord, SummaryRecord } from '../../../shared/contract/records.js';
import { useTexts } from '../state/session.js';
import { reviewTexts } from '../text/review.js';
import { Button, figure } from './basics.js';
import { limitLength } from './limit-length.js';

const TYPING_PAUSE_MS = 250;
const MAX_SEARCH_CHARS = 200;

export type Filter = { q: string; status: Status | ''; assignedGroupId: string; seller: string };

interface Props {
  filter: Filter;
  groups: GroupRecord[];
  summary: SummaryRecord | undefined;
  onChange(change: Partial<Filter>): void;
  onRefresh(): void;
}

export function Filters({ filter, groups, summary, onChange, onRefresh }: Props): JSX.Element {
  const t = useTexts(reviewTexts);
  const search = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(filter.q);

  useEffect(() => {
    const timer = setTimeout(() => typed !== filter.q && onChange({ q: typed }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, filter.q, onChange]);
  useEffect(() => {
    const focus = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('textarea, [type=search]')) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);

  const statuses = [...(Object.keys(t.statuses) as Status[]), '' as const];
  return (
    <div class="filters">
      <fieldset class="segments" aria-label={t.status}>
        {statuses.map((status) => (
          <button
            key={status}
            type="button"
            aria-pressed={filter.status === status}
            onClick={() => onChange({ status })}
          >
            {status ? t.statuses[status] : t.all}
            {summary && <small>{figure(status ? summary.counts[status] : summary.total, t.locale)}</small>}
          </button>
        ))}
      </fieldset>
      <input
        ref={search}
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        value={typed}
        onInput={(event) => setTyped(limitLength(event.currentTarget, MAX_SEARCH_CHARS))}
      />
      <select
        aria-label={t.assignedTo}
        value={filter.assignedGroupId}
        onChange={(event) => onChange({ assignedGroupId: event.currentTarget.value })}
      >
        <option value="">{t.anyGroup}</option>
        {groups.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      {filter.seller && (
        <Button kind="chip" onClick={() => onChange({ seller: '' })}>
          {t.clearSeller(filter.seller)} ✕
        </Button>
      )}
      <Button onClick={onRefresh}>{t.refresh}</Button>
    </div>
  );
}

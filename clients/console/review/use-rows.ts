import { useEffect } from 'preact/hooks';
import { STATUSES } from '../../../shared/contract/command.js';
import type { ApplicationRecord, Input } from '../../api/index.js';
import { type Read, useRead } from '../state/queries.js';
import { type Params, useView } from '../state/view.js';

const PAGE_SIZE = 50;
const POLL_MS = 5_000;
/** How many pages back the address remembers. Before those, Previous goes to the first. */
const KEPT_CURSORS = 10;

/** The address's `status` for the waiting list. */
export const WAITING = 'waiting';

export type Filter = NonNullable<Input<'countApplications'>['query']>;

/** The address's filters as the API takes them. `status` is pending, without those that wait, unless it says otherwise. */
export function filterOf({ status = 'pending', q, group, seller, everyone }: Params, mayDecide: boolean): Filter {
  const decidable = mayDecide && !everyone && !group ? 'true' : undefined;
  const waitlisted = status === WAITING ? 'true' : status === 'pending' ? 'false' : undefined;
  return {
    status: STATUSES.find((known) => known === status),
    waitlisted,
    q,
    underGroupId: group,
    seller,
    decidable,
  };
}

export interface Row {
  /** As it was when the page was read. */
  first: ApplicationRecord;
  /** As the server last said. Missing once it is deleted. */
  now: ApplicationRecord | undefined;
  /** Its place on the waiting list, once that is read. */
  entry: Pick<ApplicationRecord, 'waitlistPosition' | 'waitlistGroupId'> | undefined;
}

export interface Rows {
  rows: Row[] | undefined;
  shown: ApplicationRecord[];
  page: Read<unknown>;
  live: Read<unknown>;
  line: Read<unknown>;
  number: number;
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
}

/** One page. Which rows it has is read once, so that they stay in place; what they are now is read again and again. */
export function useRows(filter: Filter, sort?: string): Rows {
  const { params, go } = useView();
  const [given, ...cursors] = (params.page ?? '').split('.');
  const number = Number(given) || 1;
  const page = useRead(
    'findApplications',
    { query: { ...filter, sort, limit: PAGE_SIZE, cursor: cursors.at(-1) } },
    // An empty page has no rows to keep in place.
    { pinned: true, pollMs: (data) => (data?.items.length === 0 ? POLL_MS : 0) },
  );
  const ids = page.data?.items.map(({ id }) => id).join() ?? '';
  const live = useRead(
    'findApplications',
    { query: { ids, limit: PAGE_SIZE } },
    { enabled: ids !== '', pollMs: POLL_MS },
  );

  const turnTo = (to: number, kept: string[], replace = false): void =>
    go({ page: kept.length > 0 ? [to, ...kept.slice(-KEPT_CURSORS)].join('.') : '' }, { replace });
  const emptied = number > 1 && page.data?.items.length === 0;
  useEffect(() => {
    if (emptied) turnTo(number - 1, cursors.slice(0, -1), true);
  }, [emptied, number]);

  const next = page.data?.next;
  const fresh = live.data && live.dataUpdatedAt >= page.dataUpdatedAt ? live.data.items : page.data?.items;
  const waiting =
    fresh
      ?.filter(({ waitlistedAt }) => waitlistedAt)
      .map(({ id }) => id)
      .join() ?? '';
  const line = useRead(
    'findApplications',
    { query: { ids: waiting, waitlisted: 'true', limit: PAGE_SIZE } },
    { enabled: waiting !== '', pollMs: POLL_MS },
  );
  const rows = emptied
    ? undefined
    : page.data?.items.map((first) => ({
        first,
        now: fresh?.find(({ id }) => id === first.id),
        entry: line.data?.items.find(({ id }) => id === first.id),
      }));
  return {
    rows,
    shown: rows?.map(({ first, now }) => now ?? first) ?? [],
    page,
    live,
    line,
    number,
    previous: number > 1 ? () => turnTo(number - 1, cursors.slice(0, -1)) : undefined,
    next: next ? () => turnTo(number + 1, [...cursors, next]) : undefined,
  };
}

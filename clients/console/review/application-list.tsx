import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ApplicationRecord, CountsRecord, GroupRecord } from '../../api/index.js';
import { Button, Empty } from '../parts/basics.js';
import { Pager } from '../parts/pager.js';
import { ReadState } from '../parts/read-state.js';
import { type Read, reread, useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import { useView } from '../state/view.js';
import type { Sale } from '../state/world.js';
import { ApplicationTable } from './application-table.js';
import { Columns, Filters } from './filters.js';
import { useFocusOnArrival } from './focus.js';
import { useRowNotes } from './row-notes.js';
import { reviewTexts } from './texts.js';
import type { Filter, Rows } from './use-rows.js';
import type { Selection } from './use-selection.js';

const COUNT_POLL_MS = 10_000;

interface Props {
  list: Rows;
  filter: Filter;
  sale: Pick<Sale, 'me' | 'groups' | 'batches'>;
  /** Those to filter by. The sale's are for their names, and include the archived. */
  groups: GroupRecord[];
  selection: Selection | undefined;
  /** Shown to those who can select. */
  hint: string;
  reviewer?: boolean;
  slotOf?(row: ApplicationRecord): JSX.Element;
  /** Further reads whose failure is shown here. */
  others?: Read<unknown>[];
  /** Goes after the filters. */
  action?: ComponentChildren;
  exportMenu: ComponentChildren;
}

/** The filters, table and pager of Review and of Search. */
export function ApplicationList(props: Props): JSX.Element {
  const { list, filter, sale, selection, hint, reviewer = false, slotOf, others = [] } = props;
  const { rows, shown, page, live, line } = list;
  const t = useTexts(reviewTexts);
  const { api } = useSession();
  const counted = useLoaded(
    ['counts', { ...filter, status: undefined, waitlisted: undefined }],
    async (signal) => {
      const count = (waitlisted?: 'true'): Promise<CountsRecord> =>
        api.call('countApplications', { query: { ...filter, status: undefined, waitlisted }, signal });
      const [{ counts }, listed] = await Promise.all([count(), count('true')]);
      const waiting = Math.min(listed.counts.pending, counts.pending);
      return { ...counts, pending: counts.pending - waiting, waiting };
    },
    { pollMs: COUNT_POLL_MS },
  );
  const [columns, setColumns] = useKept(`columns.${sale.me.userId}`, ['price', 'stock'], 'localStorage');
  const sorts = !slotOf && filter.waitlisted !== 'true';
  const known = shown.flatMap(({ attributes }) => Object.keys(attributes));
  const notes = useRowNotes(shown);

  const { go } = useView();
  const leave = useFocusOnArrival(rows && page.data);
  const turning = (turn?: () => void): (() => void) | undefined => turn && (() => [leave(), turn()]);
  function showSeller(seller: string): void {
    if (seller !== (filter.seller ?? '') || list.number > 1) leave();
    go({ seller, page: '' });
  }

  // The counts are read again and again, and the page's rows only once.
  const segment = filter.waitlisted === 'true' ? 'waiting' : filter.status;
  const matching = Object.entries(counted.data ?? {})
    .filter(([name]) => !segment || name === segment)
    .reduce((sum, [, count]) => sum + count, 0);
  const behind = rows && list.number === 1 && !list.next && matching > rows.length;
  const wronglyEmpty = behind && rows.length === 0;
  useEffect(() => {
    if (wronglyEmpty) void reread({ pinnedToo: true });
  }, [wronglyEmpty]);
  return (
    <>
      <Filters
        filter={filter}
        groups={props.groups}
        reviewer={reviewer}
        counts={counted.data}
        action={props.action}
        onSeller={showSeller}
      >
        <Columns known={known} chosen={columns} onChoose={setColumns} sorts={sorts} />
        {props.exportMenu}
        <Button onClick={() => reread({ pinnedToo: true })}>{t.refresh}</Button>
      </Filters>
      <ReadState reads={[page]} others={[live, line, counted, ...others]} />
      {wronglyEmpty && <p class="empty">{t.loading}</p>}
      {rows?.length === 0 && !behind && <Empty title={t.nothingMatches}>{t.nothingMatchesHint}</Empty>}
      {rows && rows.length > 0 && (
        <ApplicationTable
          rows={rows}
          sale={sale}
          columns={columns}
          selection={selection}
          notes={notes}
          onSeller={showSeller}
          slotOf={slotOf}
          sorts={sorts}
        />
      )}
      {behind && !wronglyEmpty && !page.isFetching && counted.dataUpdatedAt > page.dataUpdatedAt && (
        <p class="more muted">
          {t.moreMatch}
          <Button kind="quiet" onClick={() => reread({ pinnedToo: true })}>
            {t.showThem}
          </Button>
        </p>
      )}
      <Pager previous={turning(list.previous)} next={turning(list.next)} page={t.page(list.number)}>
        {selection && <small class="keys">{hint}</small>}
      </Pager>
    </>
  );
}

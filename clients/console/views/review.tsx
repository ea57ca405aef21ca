import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isUndecided } from '../../../shared/contract/command.js';
import type { ApplicationRecord } from '../../../shared/contract/records.js';
import { ActionBar } from '../parts/action-bar.js';
import { ApplicationTable } from '../parts/application-table.js';
import { Bar, Button, Empty, Waiting } from '../parts/basics.js';
import { type Filter, Filters } from '../parts/filters.js';
import { HistoryDialog } from '../parts/history-dialog.js';
import { Progress } from '../parts/progress.js';
import { reread } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { MAX_BULK, MAX_JOB, useDeciding } from '../state/use-deciding.js';
import { useKept } from '../state/use-kept.js';
import { useLoad } from '../state/use-load.js';
import { type Meter, useMeter } from '../state/use-meter.js';
import { useOutcomes } from '../state/use-outcomes.js';
import { useTask } from '../state/use-task.js';
import type { Sale } from '../state/world.js';
import { reviewTexts } from '../text/review.js';

const PAGE_SIZE = 50;
const NOTHING: string[] = [];

/** A selected application, at the revision that it had on the page then. */
type Ticked = [id: string, revision: number];
const tick = ({ id, revision }: ApplicationRecord): Ticked => [id, revision];

export function Review({ sale }: { sale: Sale }): JSX.Element {
  const { me, batch, groups, flashSale } = sale;
  const { api } = useSession();
  const t = useTexts(reviewTexts);
  const name = `${me.userId}.${batch.id}`;
  const [filter, setFilter] = useKept<Filter>(`filter.${name}`, {
    q: '',
    status: 'pending',
    assignedGroupId: '',
    seller: '',
  });
  const query = Object.fromEntries(Object.entries(filter).filter(([, value]) => value));
  const [ticked, setTicked] = useKept<Ticked[]>(`ticked.${name}`, []);
  const selection = useMemo(() => ticked.map(([id]) => id), [ticked]);
  const selected = useMemo(() => new Set(selection), [selection]);
  const [cursors, setCursors] = useState<string[]>([]);
  const [refreshes, setRefreshes] = useState(0);
  const outcomes = useOutcomes();
  const [opened, setOpened] = useState<ApplicationRecord>();
  const [gathered, setGathered] = useState(0);
  const gathering = useTask();

  const page = useLoad(
    () => api.call('listApplications', { id: batch.id, query: { ...query, limit: PAGE_SIZE, cursor: cursors.at(-1) } }),
    [filter, cursors, refreshes],
  );
  const rows = (page.data?.items ?? []).map((row) => {
    const reread = outcomes.byId.get(row.id)?.reread;
    return reread && reread.revision > row.revision ? reread : row;
  });
  // Counting a large batch takes a while, so nothing waits for it.
  const summary = useLoad(() => api.call('getBatch', { id: batch.id }), [refreshes]);
  const group = me.groups.find(({ channelId }) => channelId === batch.channelId);
  const closed = batch.state === 'closed';
  const meter = useMeter(
    batch.id,
    flashSale && !me.operator && group?.leaf ? group.id : undefined,
    closed ? NOTHING : selection,
  );

  const deciding = useDeciding(name, (latest) => {
    void outcomes.record(latest, page.data?.items ?? []);
    if (latest.some(({ outcome }) => outcome === 'batch_closed')) void reread();
    const open = new Set(
      latest.filter(({ outcome }) => isUndecided(outcome)).map(({ applicationId }) => applicationId),
    );
    setTicked(ticked.filter(([id]) => open.has(id)));
    meter.quota.reload();
    summary.reload();
  });

  function changeFilter(change: Partial<Filter>): void {
    setFilter({ ...filter, ...change });
    setCursors([]);
    outcomes.forget();
  }

  function refresh(): void {
    setRefreshes(refreshes + 1);
    outcomes.forget();
    void reread();
  }

  function select(ids: string[], on: boolean): void {
    if (deciding.task.busy) return;
    const added = [...new Set(ids)].flatMap((id) => rows.filter((row) => row.id === id && !selected.has(id)).map(tick));
    setTicked(on ? [...ticked, ...added] : ticked.filter(([id]) => !ids.includes(id)));
  }

  async function selectMatching(): Promise<void> {
    setGathered(0);
    const matches = await api.all('listApplications', { id: batch.id, query }, (count) => {
      setGathered(count);
      return count <= MAX_JOB;
    });
    // What the reviewer has seen counts, and not the newer revision that was just fetched.
    const seen = new Map([...rows.map(tick), ...ticked]);
    setTicked(matches.slice(0, MAX_JOB).map(({ id, revision }) => [id, seen.get(id) ?? revision]));
    if (matches.length > MAX_JOB) throw new Error(t.capped(MAX_JOB));
  }

  const { fit } = meter;
  const forecast =
    fit === undefined ? undefined : selection.length > MAX_BULK ? t.mayFit(fit) : t.willFit(fit, selection.length);
  const next = page.data?.next;
  const busy = deciding.task.busy || gathering.busy;
  return (
    <>
      <QuotaMeter meter={meter} groupName={group?.name} />
      <section class="card" aria-label={t.tabs.review}>
        <Filters filter={filter} groups={groups} summary={summary.data} onChange={changeFilter} onRefresh={refresh} />
        {!page.data && <Waiting loaded={page} />}
        {page.data?.items.length === 0 && <Empty title={t.nothingMatches}>{t.nothingMatchesHint}</Empty>}
        {page.data && page.data.items.length > 0 && (
          <ApplicationTable
            rows={rows}
            otherGroups={groups.filter(({ id }) => id !== group?.id)}
            selected={selected}
            outcomes={outcomes.byId}
            onSelect={select}
            onOpen={setOpened}
            onSeller={(seller) => changeFilter({ seller })}
          />
        )}
        <div class="pager">
          <small class="keys">{t.keys}</small>
          <Button disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            {t.previous}
          </Button>
          {t.page(cursors.length + 1)}
          <Button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            {t.next}
          </Button>
        </div>
      </section>
      <div class="dock">
        <Progress deciding={deciding} />
        {selection.length > 0 && (
          <ActionBar
            count={selection.length}
            elsewhere={page.data ? selection.length - page.data.items.filter(({ id }) => selected.has(id)).length : 0}
            forecast={gathering.error ?? forecast}
            disabled={busy || closed}
            onAct={(action, reason) =>
              deciding.decide({
                action,
                applicationIds: selection,
                reason,
                seen: { batchId: batch.id, revisions: ticked.map(([, revision]) => revision) },
              })
            }
          >
            <Button kind="quiet" disabled={busy} onClick={() => gathering.run(selectMatching)}>
              {gathering.busy ? t.gathering(gathered) : t.selectMatching}
            </Button>
            <Button kind="quiet" disabled={busy} onClick={() => [setTicked([]), gathering.forget()]}>
              {t.clear}
            </Button>
          </ActionBar>
        )}
      </div>
      {opened && <HistoryDialog application={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function QuotaMeter({
  meter: { quota, fit },
  groupName,
}: {
  meter: Meter;
  groupName: string | undefined;
}): JSX.Element {
  const t = useTexts(reviewTexts);
  if (!quota.data) return <p class="card meter muted">{quota.data === null ? t.exempt : (quota.error ?? t.loading)}</p>;
  const { used, limit } = quota.data;
  return (
    <div class="card meter">
      <span>
        <strong>{groupName}</strong> <span class="muted">{t.used(used, limit)}</span>
      </span>
      <Bar label={t.used(used, limit)} value={used} max={limit} coming={fit} />
      <strong aria-live="polite">{quota.error ? t.stale : t.left(limit - used)}</strong>
    </div>
  );
}

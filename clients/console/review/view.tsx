import type { JSX } from 'preact';
import type { Action, Quota } from '../../../shared/contract/command.js';
import { CORRECTING, OrderButtons } from '../find/order-buttons.js';
import { Bar, Button } from '../parts/basics.js';
import { InDock } from '../parts/dock.js';
import { OutcomeCounts } from '../parts/outcome.js';
import { ExportMenu } from '../sheets/export-menu.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { Sale, World } from '../state/world.js';
import { ActionBar } from './action-bar.js';
import { ApplicationList } from './application-list.js';
import { focusList } from './focus.js';
import { useForecast } from './forecast.js';
import { HistoryDialog } from './history-dialog.js';
import { withLabels } from './labelled.js';
import type { Order } from './pieces.js';
import { ShowRefused } from './refused.js';
import { reviewTexts } from './texts.js';
import { useRequests } from './use-requests.js';
import { filterOf, useRows } from './use-rows.js';
import { namesOf, type Tick, useSelection } from './use-selection.js';
import { TakeOffSelected, useRemovable } from './waiting-parts.js';
import { waitingTexts } from './waiting-texts.js';

const QUOTA_POLL_MS = 3_000;

export function Review(props: { world: World; sale: Sale }): JSX.Element {
  const world = withLabels(props.world);
  const { me, batch } = props.sale;
  const groups = world.groups.filter(({ channelId }) => channelId === batch.channelId);
  const t = useTexts(reviewTexts);
  const words = useTexts(waitingTexts);
  const { params, go } = useView();
  const requests = useRequests();
  const reviewer = !me.operator && me.groups.some(({ channelId }) => channelId === batch.channelId);
  const decides = me.operator || reviewer;
  const open = batch.state === 'open';

  // A group from another channel's batch would match nothing here.
  const filter = {
    ...filterOf({ ...params, group: groups.find(({ id }) => id === params.group)?.id }, reviewer),
    batchId: batch.id,
  };
  // The waiting list has its own order.
  const sort = filter.waitlisted === 'true' ? undefined : params.sort;
  const named = { ...props.sale, groups: world.all.groups };
  const list = useRows(filter, sort);
  const { rows, shown } = list;

  const summary = useRead('getBatch', { id: batch.id }, { enabled: decides, pollMs: QUOTA_POLL_MS });
  const quota = summary.data?.callerQuota ?? undefined;
  const selection = useSelection(named, batch.id, filter, sort);
  const count = selection.ticks.length;
  const removable = useRemovable(selection.ticks, named);
  // An operator's forecast depends on the group to charge, which the dialog asks for.
  const {
    fit,
    atMost,
    reasons,
    unfit = [],
    failed,
  } = useForecast(batch.id, selection.ticks, quota, open && reviewer && Boolean(summary.data));

  /** The request takes the selection over, so a double click finds none, and a retry touches no later one. */
  function act(action: Action, more?: Pick<Order, 'reason' | 'waitlist'>): void {
    let ticks: Tick[] = [];
    selection.update((current) => {
      ticks = current;
      return [];
    });
    if (ticks.length === 0) return;
    setTimeout(focusList);
    const what = `${t.request(t.actions[action], ticks.length, batch.name)} ${namesOf(ticks, shown)}`;
    void requests.decide({ action, batchId: batch.id, ticks, ...more, what }, selection.update);
  }

  const roomless = (reasons.quota_exceeded ?? 0) + (reasons.cap_exceeded ?? 0);
  const busy = selection.gathered !== undefined;
  const orders = { world, selection, place: { ...batch, batchId: batch.id } };
  const forecast = (
    <>
      {selection.remark} {failed && t.noForecast}
      {fit !== undefined && (
        <>
          {atMost ? t.mayFit(fit, count) : t.willFit(fit, count)} <OutcomeCounts counts={reasons} />
        </>
      )}
    </>
  );
  return (
    <>
      {quota && (
        <QuotaMeter
          quota={quota}
          name={named.groups.find(({ id }) => id === quota.groupId)?.name}
          coming={fit}
          stale={Boolean(summary.error)}
        />
      )}
      {summary.data && !quota && <p class="meter muted">{me.operator ? t.forGroup : t.exempt}</p>}
      <section class="card" aria-label={t.tabs.review}>
        <ApplicationList
          list={list}
          filter={filter}
          sale={named}
          groups={groups}
          selection={decides ? selection : undefined}
          hint={t.keys}
          reviewer={reviewer}
          others={[summary]}
          exportMenu={<ExportMenu name={batch.name} filter={{ ...filter, sort }} setUp={me.operator || me.reader} />}
        />
      </section>
      {count > 0 && (
        <InDock>
          <ActionBar
            name={`${me.userId}.${batch.id}`}
            sale={named}
            ticks={selection.ticks}
            elsewhere={rows ? count - shown.filter(({ id }) => selection.ids.has(id)).length : 0}
            forecast={forecast}
            disabled={busy || !open}
            approve={me.operator && <OrderButtons {...orders} verbs={['approve']} primary="approve" disabled={!open} />}
            unfit={
              count > 1 && unfit.length > 0 && <ShowRefused foreseen load={async () => unfit} ticks={selection.ticks} />
            }
            listing={
              roomless > 0 && (
                <Button disabled={busy} onClick={() => act('approve', { waitlist: true })}>
                  {words.approveAndList(fit ?? 0, roomless)}
                </Button>
              )
            }
            onAct={(action, reason) => act(action, { reason })}
          >
            <Button kind="quiet" disabled={busy} onClick={() => selection.selectMatching(shown)}>
              {busy ? t.gathering(selection.gathered ?? 0) : t.selectMatching}
            </Button>
            <Button kind="quiet" disabled={busy} onClick={() => [selection.update([]), focusList()]}>
              {t.clear}
            </Button>
            <TakeOffSelected selection={selection} waiting={removable} shown={shown} />
            {me.operator && (
              <span class="verbs correcting">
                <OrderButtons {...orders} verbs={CORRECTING} />
              </span>
            )}
          </ActionBar>
        </InDock>
      )}
      {params.open && (
        <HistoryDialog
          id={params.open}
          sale={named}
          campaigns={world.all.campaigns}
          onClose={() => go({ open: '' }, { replace: true })}
        />
      )}
    </>
  );
}

function QuotaMeter({
  quota: { used, limit },
  name,
  coming,
  stale,
}: {
  quota: Quota;
  name: string | undefined;
  coming: number | undefined;
  stale: boolean;
}): JSX.Element {
  const t = useTexts(reviewTexts);
  return (
    <div class="card meter">
      <span>
        <strong>{name}</strong> <span class="muted">{t.used(used, limit)}</span>
      </span>
      <Bar label={t.used(used, limit)} value={used} max={limit} coming={coming} />
      <strong aria-live="polite">{stale ? t.stale : t.left(limit - used)}</strong>
    </div>
  );
}

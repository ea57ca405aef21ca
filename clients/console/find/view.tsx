import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ApplicationRecord } from '../../api/index.js';
import { Button, Empty } from '../parts/basics.js';
import { InDock } from '../parts/dock.js';
import { ApplicationList } from '../review/application-list.js';
import { HistoryDialog } from '../review/history-dialog.js';
import { reviewTexts } from '../review/texts.js';
import { useRequests } from '../review/use-requests.js';
import { filterOf, useRows } from '../review/use-rows.js';
import { namesOf, type Tick, useSelection } from '../review/use-selection.js';
import { ExportMenu } from '../sheets/export-menu.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { ViewProps, World } from '../state/world.js';
import { MoveDialog } from './move-dialog.js';
import { Slot } from './slot.js';
import { findTexts } from './texts.js';
import { WithdrawSelected, WithdrawSeller } from './withdraw-dialog.js';

interface Scope {
  type: 'campaign' | 'channel';
  id: string;
  name: string;
  channelId: string;
}

export function Find({ world, sale }: ViewProps): JSX.Element {
  const t = useTexts(findTexts);
  const { params, go } = useView();
  const scopes: Scope[] = [
    ...world.campaigns.map((campaign) => ({ ...campaign, type: 'campaign' as const })),
    ...world.channels.map((channel) => ({ ...channel, type: 'channel' as const, channelId: channel.id })),
  ];
  const named = (type: Scope['type'], id?: string): Scope | undefined =>
    scopes.find((each) => each.type === type && each.id === id);
  const scope =
    named('channel', params.channel) ??
    named('campaign', params.campaign ?? sale?.campaign?.id) ??
    named('channel', sale?.batch.channelId) ??
    scopes[0];
  if (!scope) return <Empty title={t.noBatches} />;

  function choose({ type, id }: Scope): void {
    go({ channel: '', [type]: id, page: '' });
  }
  return (
    <>
      <header class="heading">
        <div>
          <small>
            {t.tabs.find} · {t.scopes[scope.type]}
          </small>
          <h2>
            <bdi>{scope.name}</bdi>
          </h2>
        </div>
        <select
          aria-label={t.searchIn}
          value={scopes.indexOf(scope)}
          onChange={(event) => choose(scopes[Number(event.currentTarget.value)] ?? scope)}
        >
          {(['campaign', 'channel'] as const).map((type) => (
            <optgroup key={type} label={t.scopes[type]}>
              {scopes.map(
                (each, index) =>
                  each.type === type && (
                    <option key={each.id} value={index}>
                      {each.name}
                    </option>
                  ),
              )}
            </optgroup>
          ))}
        </select>
      </header>
      <Found key={`${scope.type}/${scope.id}`} world={world} scope={scope} />
    </>
  );
}

function Found({ world, scope }: { world: World; scope: Scope }): JSX.Element {
  const t = { ...useTexts(reviewTexts), ...useTexts(findTexts) };
  const { params, go } = useView();
  const requests = useRequests();
  const { me } = world;
  const groups = world.groups.filter(({ channelId }) => channelId === scope.channelId);
  const around = { me, groups, batches: world.batches };
  const slots = world.batches.filter((batch) => batch[`${scope.type}Id`] === scope.id);
  const within = scope.type === 'campaign' ? { campaignId: scope.id } : { channelId: scope.id };
  const group = groups.find(({ id }) => id === params.group)?.id;
  const filter = { ...filterOf({ status: 'all', ...params, group }, false), ...within };

  const list = useRows(filter);
  const { rows, shown } = list;
  const selection = useSelection(around, `${scope.type}/${scope.id}`, filter);
  const [withdrawing, setWithdrawing] = useState<'selected' | 'seller'>();
  const [moving, setMoving] = useState<ApplicationRecord>();
  const { ticks } = selection;
  const elsewhere = ticks.length - shown.filter(({ id }) => selection.ids.has(id)).length;
  const busy = selection.gathered !== undefined;

  const withdraw = (some: Tick[], reason: string | undefined, whose: string): Promise<boolean> =>
    requests.decide({ action: 'withdraw', ticks: some, reason, what: t.withdrawal(some.length, whose, scope.name) });
  /** Whatever their revisions, since it is the seller who goes. */
  const withdrawSeller = (ids: string[], reason: string | undefined, whose: string): Promise<boolean> =>
    withdraw(
      ids.map((id) => [id, 0]),
      reason,
      whose,
    );
  async function withdrawSelected(reason: string | undefined): Promise<void> {
    selection.update([]);
    if (!(await withdraw(ticks, reason, namesOf(ticks, shown))))
      selection.update((now) => (now.length > 0 ? now : ticks));
  }
  function slotOf(row: ApplicationRecord): JSX.Element {
    const batch = world.batches.find(({ id }) => id === row.batchId);
    return (
      <>
        {batch ? <Slot batch={batch} world={world} /> : row.batchId}
        {me.operator && row.status === 'pending' && slots.length > 1 && (
          <Button kind="link" label={t.moveTitle(row.title)} onClick={() => setMoving(row)}>
            {t.move}
          </Button>
        )}
      </>
    );
  }

  const { seller } = filter;
  const stopWithdrawing = (): void => setWithdrawing(undefined);
  return (
    <>
      <section class="card found" aria-label={t.tabs.find}>
        <ApplicationList
          list={list}
          filter={filter}
          sale={around}
          selection={me.operator ? selection : undefined}
          hint={t.sellerHint}
          slotOf={slotOf}
          action={me.operator && seller && <Button onClick={() => setWithdrawing('seller')}>{t.withdrawSeller}</Button>}
          exportMenu={<ExportMenu name={scope.name} filter={filter} setUp />}
        />
      </section>
      {me.operator && ticks.length > 0 && (
        <InDock>
          <section class="actions" aria-label={t.selection}>
            <strong>{t.selected(ticks.length)}</strong>
            <span class="muted">
              {selection.remark} {rows && elsewhere > 0 && t.elsewhere(elsewhere)}
            </span>
            <Button kind="quiet" disabled={busy} onClick={() => selection.selectMatching(shown)}>
              {busy ? t.gathering(selection.gathered ?? 0) : t.selectMatching}
            </Button>
            <Button kind="quiet" disabled={busy} onClick={() => selection.update([])}>
              {t.clear}
            </Button>
            <span class="verbs">
              <Button kind="primary" disabled={busy} onClick={() => setWithdrawing('selected')}>
                {t.actions.withdraw}
              </Button>
            </span>
          </section>
        </InDock>
      )}
      {withdrawing === 'selected' && (
        <WithdrawSelected
          ids={[...selection.ids]}
          named={namesOf(ticks, shown)}
          onWithdraw={(_, reason) => withdrawSelected(reason)}
          onClose={stopWithdrawing}
        />
      )}
      {withdrawing === 'seller' && seller && (
        <WithdrawSeller
          seller={seller}
          scope={within}
          scopeName={scope.name}
          onWithdraw={(ids, reason) => withdrawSeller(ids, reason, seller)}
          onClose={stopWithdrawing}
        />
      )}
      {moving && <MoveDialog row={moving} batches={slots} world={world} onClose={() => setMoving(undefined)} />}
      {params.open && (
        <HistoryDialog id={params.open} sale={around} onClose={() => go({ open: '' }, { replace: true })} />
      )}
    </>
  );
}

import type { JSX } from 'preact';
import type { ApplicationRecord } from '../../api/index.js';
import { EraseSeller } from '../erase/erase-seller.js';
import { Button, Empty } from '../parts/basics.js';
import { InDock } from '../parts/dock.js';
import { ApplicationList } from '../review/application-list.js';
import { focusList } from '../review/focus.js';
import { HistoryDialog } from '../review/history-dialog.js';
import { withLabels } from '../review/labelled.js';
import { reviewTexts } from '../review/texts.js';
import { filterOf, useRows } from '../review/use-rows.js';
import { isWaiting, type Tick, tickOf, useSelection } from '../review/use-selection.js';
import { TakeOffSelected } from '../review/waiting-parts.js';
import { ExportMenu } from '../sheets/export-menu.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { ViewProps, World } from '../state/world.js';
import { CORRECTING, OrderButtons, OrderFound } from './order-buttons.js';
import { SlotById } from './slot.js';
import { findTexts } from './texts.js';

interface Scope {
  type: 'campaign' | 'channel';
  id: string;
  name: string;
  channelId: string;
}

export function Find({ world, place: { channel, campaign } }: ViewProps): JSX.Element {
  const t = useTexts(findTexts);
  if (!channel) return <Empty title={t.noBatches} />;
  const { id, name } = campaign ?? channel;
  const scope: Scope = { type: campaign ? 'campaign' : 'channel', id, name, channelId: channel.id };
  return (
    <>
      <header class="heading">
        <div>
          <h2>
            <bdi>{scope.name}</bdi>
          </h2>
          <p class="facts">{t.scopes[scope.type]}</p>
        </div>
        {world.me.operator && <EraseSeller />}
      </header>
      <Found key={`${scope.type}/${scope.id}`} world={withLabels(world)} scope={scope} />
    </>
  );
}

function Found({ world, scope }: { world: World; scope: Scope }): JSX.Element {
  const t = { ...useTexts(reviewTexts), ...useTexts(findTexts) };
  const { params, go } = useView();
  const { api } = useSession();
  const { me } = world;
  const groups = world.groups.filter(({ channelId }) => channelId === scope.channelId);
  const around = { me, groups: world.all.groups, batches: world.batches };
  const within = scope.type === 'campaign' ? { campaignId: scope.id } : { channelId: scope.id };
  const group = groups.find(({ id }) => id === params.group)?.id;
  const filter = { ...filterOf({ status: 'all', ...params, group }, false), ...within };

  const list = useRows(filter);
  const { rows, shown } = list;
  const selection = useSelection(around, `${scope.type}/${scope.id}`, filter);
  const { ticks } = selection;
  const elsewhere = ticks.length - shown.filter(({ id }) => selection.ids.has(id)).length;
  const busy = selection.gathered !== undefined;

  const orders = { world, place: { ...within, channelId: scope.channelId } };

  function slotOf(row: ApplicationRecord): JSX.Element {
    return (
      <>
        <SlotById id={row.batchId} world={world} />
        {me.operator && row.status !== 'withdrawn' && (
          <OrderFound
            {...orders}
            verb="move"
            kind="link"
            label={t.moveTitle(row.title)}
            find={async () => [row]}
            tick={(seen) => tickOf(seen, around)}
          >
            {t.move}
          </OrderFound>
        )}
      </>
    );
  }

  const { seller } = filter;
  const withdrawSeller = me.operator && seller && (
    <OrderFound
      {...orders}
      verb="withdraw"
      hint={t.sellerScope(seller, scope.name)}
      find={async () =>
        (await api.all('findApplications', { query: { ...within, seller } })).filter(
          ({ status }) => status !== 'withdrawn',
        )
      }
      // Whatever their revisions, since it is the seller who goes.
      tick={({ id }): Tick => [id, 0]}
    >
      {t.withdrawSeller}
    </OrderFound>
  );
  return (
    <>
      <section class="card found" aria-label={t.tabs.find}>
        <ApplicationList
          list={list}
          filter={filter}
          sale={around}
          groups={groups}
          selection={me.operator ? selection : undefined}
          hint={t.sellerHint}
          slotOf={slotOf}
          action={withdrawSeller}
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
            <Button kind="quiet" disabled={busy} onClick={() => [selection.update([]), focusList()]}>
              {t.clear}
            </Button>
            <TakeOffSelected selection={selection} waiting={selection.ticks.filter(isWaiting)} shown={shown} />
            <span class="verbs correcting">
              <OrderButtons {...orders} verbs={CORRECTING} primary="move" selection={selection} />
            </span>
          </section>
        </InDock>
      )}
      {params.open && (
        <HistoryDialog
          id={params.open}
          sale={around}
          campaigns={world.all.campaigns}
          onClose={() => go({ open: '' }, { replace: true })}
        />
      )}
    </>
  );
}

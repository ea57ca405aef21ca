import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Client, SummaryRecord } from '../../api/index.js';
import { Button, Empty } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { type Retiring, RetiringDialog, ShowArchived } from '../retiring/dialogs.js';
import { retiringTexts } from '../retiring/texts.js';
import { BROWSER_ZONE, slotTime } from '../state/clock.js';
import { towards } from '../state/place.js';
import { reread, useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { Level, ViewProps } from '../state/world.js';
import { Board } from './board.js';
import { Checklist } from './checklist.js';
import { type Closing, ClosingButtons, ClosingDialog } from './closing.js';
import { BatchDialog, CampaignDialog, ChannelDialog } from './edit-dialogs.js';
import { ActionMenu, ManageMenu } from './manage.js';
import { PatternDialog } from './pattern-dialog.js';
import { SlotDialog } from './slot-dialog.js';
import { type Slot, slotOf } from './tally.js';
import { overviewTexts } from './texts.js';

const POLL_MS = 15_000;
const READS_AT_ONCE = 6;

type Asked =
  | { to: 'addChannel' | 'addCampaign' | 'addSlots' | 'addBatch' | 'editCampaign' }
  | { to: 'show' | 'editBatch'; slot: Slot }
  | { to: 'draw'; draw(onClose: () => void): JSX.Element }
  | { to: 'confirm'; closing: Closing };

/** One campaign, or a channel's batches that are in none. */
export function Overview({ world, place: { channel, campaign } }: ViewProps): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const verbs = useTexts(retiringTexts);
  const { params, go } = useView();
  const [asked, ask] = useState<Asked>();
  const { me, batches } = world;

  const ids = batches.flatMap(({ id, channelId, campaignId }) =>
    channelId === channel?.id && campaignId === (campaign?.id ?? null) ? id : [],
  );
  const timeZone = campaign?.timeZone ?? BROWSER_ZONE;
  const name = campaign?.name ?? channel?.name ?? '';

  const summary = useLoaded(
    ['overview', campaign?.id ?? ids, params.archived],
    async (signal) =>
      campaign
        ? (
            await api.call('getCampaignSummary', {
              id: campaign.id,
              query: { archived: params.archived ? 'true' : undefined },
              signal,
            })
          ).batches
        : readEach(api, ids, signal),
    { pollMs: POLL_MS },
  );
  const flashSale = channel?.kind === 'flash_sale';
  const slots = useMemo(() => summary.data?.map((batch) => slotOf(batch, flashSale)), [summary.data, flashSale]);
  // An archived group keeps its row where it has a part in the figures.
  const counted = new Set(
    slots?.flatMap((slot) => [...slot.groups, ...slot.groupsWithoutQuota].map(({ groupId }) => groupId)),
  );
  const listed = world.all.groups.some(({ id, archived }) => archived && counted.has(id)) ? world.all : world;
  const groups = useMemo(
    () => listed.groups.filter(({ channelId }) => channelId === channel?.id),
    [listed.groups, channel?.id],
  );

  // What was just created is not in the lists until they are read again.
  const showNew = (level: Level, id: string): Promise<void> => reread().then(() => go(towards(level, id)));

  function dialog(): JSX.Element | undefined {
    const onClose = (): void => ask((now) => (now === asked ? undefined : now));
    if (asked?.to === 'addChannel')
      return <ChannelDialog world={world} onSaved={(id) => showNew('channel', id)} onClose={onClose} />;
    if (asked?.to === 'draw') return asked.draw(onClose);
    if (!asked || !channel) return;
    const shared = { world, channelId: channel.id, timeZone, onClose };
    switch (asked.to) {
      case 'addCampaign':
      case 'addSlots':
        return (
          <PatternDialog
            {...shared}
            campaign={asked.to === 'addSlots' ? campaign : undefined}
            onSaved={(id) => showNew('campaign', id)}
          />
        );
      case 'editCampaign':
        return campaign && slots && <CampaignDialog campaign={campaign} slots={slots} onClose={onClose} />;
      case 'addBatch':
        return <BatchDialog {...shared} campaignId={campaign?.id} />;
      case 'editBatch':
        return <BatchDialog {...shared} campaignId={campaign?.id} batch={asked.slot} />;
      case 'confirm':
        return <ClosingDialog {...asked.closing} timeZone={timeZone} onClose={onClose} />;
      case 'show': {
        const slot = slots?.find(({ id }) => id === asked.slot.id) ?? asked.slot;
        const named = { kind: 'batch', thing: slot, when: slotTime(slot, campaign, t.locale) } as const;
        return (
          <SlotDialog slot={slot} timeZone={timeZone} onClose={onClose}>
            {me.operator && (
              <footer class="wrapping">
                <Button onClick={() => ask({ to: 'editBatch', slot })}>{t.editSlot}</Button>
                <ClosingButtons name={slot.name} slots={[slot]} onAsk={confirm} />
                {!campaign?.archived && (
                  <Button onClick={() => retire({ act: 'archive', ...named, pending: slot.counts.pending })}>
                    {slot.archived ? verbs.bringBack : verbs.archive}
                  </Button>
                )}
                <Button onClick={() => retire({ act: 'delete', ...named })}>{verbs.remove}</Button>
              </footer>
            )}
          </SlotDialog>
        );
      }
    }
  }
  const confirm = (closing: Closing): void => ask({ to: 'confirm', closing });
  const retire = (wanted: Retiring): void =>
    ask({ to: 'draw', draw: (onClose) => <RetiringDialog {...wanted} onClose={onClose} /> });
  const caps = (['perSeller', 'perProduct'] as const).flatMap((cap) => {
    const limit = campaign?.caps[cap] ?? null;
    return limit === null ? [] : <span key={cap}>{t.capOf[cap](limit)}</span>;
  });

  return (
    <>
      {channel && (
        <header class="heading overview-heading">
          <div>
            <h2>
              <bdi>{name}</bdi> {campaign?.archived && <span class="badge">{t.archived}</span>}
            </h2>
            <p class="facts">
              {!campaign && <span>{t.looseBatches}</span>}
              <span>{t.timesIn(timeZone)}</span>
              {caps}
            </p>
          </div>
          <ShowArchived />
          {me.operator && (
            <>
              {campaign && (
                <Button disabled={!slots} onClick={() => ask({ to: 'editCampaign' })}>
                  {t.editCampaign}
                </Button>
              )}
              <ActionMenu
                name={t.add}
                items={(['addCampaign', 'addSlots', 'addBatch', 'addChannel'] as const)
                  .filter((to) => campaign || to !== 'addSlots')
                  .map((to) => [t.adding[to], () => ask({ to })])}
              />
              <ManageMenu
                channel={channel}
                campaign={campaign}
                slots={slots ?? []}
                timeZone={timeZone}
                show={(draw) => ask({ to: 'draw', draw })}
              />
            </>
          )}
        </header>
      )}
      <ReadState reads={[summary]} />
      {me.operator && slots && !campaign?.archived && (
        <Checklist
          channel={channel}
          groups={groups}
          slots={slots}
          addChannel={() => ask({ to: 'addChannel' })}
          addSlots={() => ask({ to: campaign ? 'addSlots' : 'addCampaign' })}
        />
      )}
      {!me.operator && slots?.length === 0 && <Empty title={t.nothingYet}>{t.nothingYetHint}</Empty>}
      {slots && slots.length > 0 && (
        <Board
          key={`${channel?.id} ${campaign?.id}`}
          name={name}
          slots={slots}
          groups={groups}
          timeZone={timeZone}
          onSlot={(slot) => ask({ to: 'show', slot })}
          onClosing={me.operator ? confirm : undefined}
        />
      )}
      {dialog()}
    </>
  );
}

async function readEach(api: Client, ids: string[], signal: AbortSignal): Promise<SummaryRecord[]> {
  const read: SummaryRecord[] = [];
  for (let from = 0; from < ids.length; from += READS_AT_ONCE) {
    const some = ids.slice(from, from + READS_AT_ONCE);
    read.push(...(await Promise.all(some.map((id) => api.call('getBatch', { id, signal })))));
  }
  return read;
}

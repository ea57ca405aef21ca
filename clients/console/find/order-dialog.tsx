import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { countOutcomes } from '../../../shared/contract/command.js';
import { Button, figure } from '../parts/basics.js';
import { FormDialog } from '../parts/dialog.js';
import { options } from '../parts/fields.js';
import { OutcomeCounts } from '../parts/outcome.js';
import { ReadState } from '../parts/read-state.js';
import { ReasonField } from '../parts/reason-field.js';
import { withLabels } from '../review/labelled.js';
import type { Order } from '../review/pieces.js';
import { NameRefused } from '../review/refused.js';
import { type Request, useRequests } from '../review/use-requests.js';
import { NAMED_ROWS, namesOf, type Tick } from '../review/use-selection.js';
import { tellWaiting, withoutRoom } from '../review/waiting.js';
import { waitingTexts } from '../review/waiting-texts.js';
import { useLoaded, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import type { World } from '../state/world.js';
import { foresee, hasCaps, type Prospect } from './prospect.js';
import { SlotChoice, useDenial } from './slot-choices.js';
import { findTexts } from './texts.js';
import { NO_GROUP, useCharges } from './use-charges.js';

export type Verb = 'move' | 'reassign' | 'withdraw' | 'restore' | 'delete' | 'approve';

const OUTCOMES = {
  move: 'moved',
  reassign: 'moved',
  withdraw: 'withdrawn',
  restore: 'restored',
  delete: 'deleted',
} as const;

/** Where the applications are. */
export interface Place {
  channelId: string;
  campaignId?: string | null;
  /** If they are all in one batch. */
  batchId?: string;
}

interface Props {
  verb: Verb;
  ticks: Tick[];
  world: World;
  place: Place;
  children?: ComponentChildren;
  onConfirm(request: Request): void;
  onClose(): void;
}

/** All that an operator does to a selection: asks what the verb needs, and shows what a dry run makes of it. */
export function OrderDialog({ verb, ticks, place, children, onConfirm, ...props }: Props): JSX.Element {
  const world = withLabels(props.world);
  const { api } = useSession();
  const t = useTexts(findTexts);
  const words = useTexts(waitingTexts);
  /** The id of a batch to move to, or else of a group. */
  const [choice, choose] = useState('');
  // Kept, so that an expired sign-in loses no words.
  const [typed, type] = useKept<string | null>(`reason.${world.me.userId}.${verb}.${ticks[0]?.[0]}`, null);
  const { reasonFor } = useRequests();
  const reason = typed ?? reasonFor(verb === 'reassign' ? 'move' : verb, ticks) ?? '';
  function onClose(): void {
    type(null);
    props.onClose();
  }
  const groups = world.groups.filter(({ channelId }) => channelId === place.channelId);
  const batches = world.batches
    .filter(({ channelId }) => channelId === place.channelId)
    .toSorted((a, b) => Number(b.campaignId === place.campaignId) - Number(a.campaignId === place.campaignId));
  const ids = ticks.slice(0, NAMED_ROWS).map(([id]) => id);
  const first = useRead('findApplications', { query: { ids: ids.join() } }, { enabled: ids.length > 0, once: true });
  const only = ticks.length === 1 ? first.data?.items[0] : undefined;
  const names = first.data && namesOf(ticks, first.data.items);

  const approving = verb === 'approve';
  const { charged, read } = useCharges(ticks, groups, approving ? place.batchId : undefined, choice);
  const orders: Record<Verb, Order | '' | undefined> = {
    move: choice && { action: 'move', ticks, to: { batchId: choice } },
    reassign: choice && { action: 'move', ticks, to: { assignedGroupId: choice === NO_GROUP ? null : choice } },
    withdraw: { action: 'withdraw', ticks },
    restore: { action: 'restore', ticks },
    delete: { action: 'delete', ticks },
    approve: charged && { action: 'approve', ticks: charged, batchId: place.batchId, forGroups: true },
  };
  const order = orders[verb];
  const entered = batches.find(({ id }) => id === (verb === 'move' ? choice : approving && place.batchId));
  const capped = Boolean(entered && hasCaps(entered, world));
  const prospect = useLoaded(['prospect', useId(), choice], (signal) => foresee(api, order as Order, capped, signal), {
    enabled: Boolean(order),
  });
  const denial = useDenial(only, verb === 'move' ? choice : undefined);
  const { sure = [], maybe = [], left = [] } = prospect.data ?? {};
  const ready = sure.length > 0 && names && !(denial.isEnabled && denial.data !== null);
  const roomless = approving ? withoutRoom(left, ticks).length : 0;

  const sent = useRef(false);
  function send(more: Partial<Order>): void {
    if (!order || sent.current) return;
    sent.current = true;
    const target = (verb === 'move' ? batches : groups).find(({ id }) => id === choice)?.name;
    const what = `${t.order(t.verbs[verb], ticks.length)}${target ? ` → ${target}` : ''}: ${names}`;
    onClose();
    onConfirm({ ...order, ...more, what });
  }

  return (
    <FormDialog
      title={t.order(t.verbs[verb], ticks.length)}
      verb={ready && maybe.length === 0 ? t.order(t.verbs[verb], sure.length) : t.verbs[verb]}
      danger={verb === 'delete' || verb === 'withdraw'}
      disabled={!ready}
      kind="change-form"
      onSubmit={() => ready && send({ reason: reason.trim() || undefined })}
      onClose={onClose}
    >
      <ul class="subjects">
        {first.data &&
          ids.map((id) => (
            <li key={id}>
              <bdi>{first.data.items.find((row) => row.id === id)?.title ?? id}</bdi>
            </li>
          ))}
        {ticks.length > ids.length && <li class="muted">{t.andMore(ticks.length - ids.length)}</li>}
      </ul>
      {children}
      {verb === 'move' && (
        <div class="slot-choices" role="radiogroup" aria-label={t.batch}>
          {batches.map((batch) => (
            <SlotChoice
              key={batch.id}
              batch={batch}
              world={world}
              only={only}
              here={batch.id === (only ?? place).batchId}
              chosen={batch.id === choice}
              onChoose={() => choose(batch.id)}
            />
          ))}
        </div>
      )}
      {(verb === 'reassign' || approving) && (
        <label>
          {approving ? t.approveFor : t.assignTo}
          <select value={choice} onChange={(event) => choose(event.currentTarget.value)}>
            <option value="">{approving ? t.ownGroup : t.chooseGroup}</option>
            {options(groups)}
            <option value={NO_GROUP}>{t.noGroup}</option>
          </select>
        </label>
      )}
      <p class={verb === 'delete' ? 'notice' : 'muted'}>{t.hints[verb]}</p>
      {verb === 'move' && entered?.state === 'closed' && <p class="notice">{t.intoClosed}</p>}
      <div class="prospect" aria-live="polite">
        <ReadState reads={[first, read, prospect, denial]} />
        {prospect.data && !denial.data && (
          <>
            <strong>{t.willGo(sure.length, ticks.length)}</strong>
            {maybe.length > 0 && <span class="outcome open">{t.mayGo(maybe.length)}</span>}
            <OutcomeCounts counts={countOutcomes(approving ? tellWaiting(left, ticks) : left)} />
            <Charges counts={prospect.data.charges} world={world} />
          </>
        )}
      </div>
      {ticks.length > 1 && left.length > 0 && <NameRefused foreseen results={left} />}
      {roomless > 0 && names && (
        <Button onClick={() => send({ waitlist: true })}>{words.approveAndList(sure.length, roomless)}</Button>
      )}
      {!approving && <ReasonField outcome={OUTCOMES[verb]} draft={reason} onDraft={type} />}
    </FormDialog>
  );
}

/** Which quotas pay, and how many approvals none pays for. */
function Charges({ counts, world }: { counts: Prospect['charges']; world: World }): JSX.Element {
  const t = useTexts(findTexts);
  return (
    <>
      {[...counts].map(([groupId, count]) => (
        <span key={groupId} class={groupId ? undefined : 'notice'}>
          {t.chargedTo(groupId && (world.all.groups.find(({ id }) => id === groupId)?.name ?? groupId))}{' '}
          <b>{figure(count, t.locale)}</b>
        </span>
      ))}
    </>
  );
}

import type { JSX } from 'preact';
import type { ApplicationRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { useAll } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';
import { focusList } from './focus.js';
import type { Order } from './pieces.js';
import { useRequests } from './use-requests.js';
import type { Row } from './use-rows.js';
import { isOwn, isWaiting, namesOf, type Selection, type Tick, tickOf } from './use-selection.js';
import { waitingTexts } from './waiting-texts.js';

const POLL_MS = 10_000;

/** Sends the rest of an approval again, for the waiting list, with the revisions and groups that it named. */
export function ListTheRest({
  order,
  ticks,
  onSent,
}: {
  order: Order;
  ticks: Tick[];
  onSent?(): void;
}): JSX.Element | null {
  const t = useTexts(waitingTexts);
  const { decide } = useRequests();
  if (ticks.length === 0) return null;
  function send(): void {
    void decide({ ...order, ticks, waitlist: true, what: `${t.putOn(ticks.length)}: ${namesOf(ticks, [])}` });
    onSent?.();
    setTimeout(focusList);
  }
  return (
    <Button kind="primary" onClick={send}>
      {t.putOn(ticks.length)}
    </Button>
  );
}

/** It names each listing, so it leaves a colleague's newer one, and an approval that a fill has made meanwhile. */
function useTakeOff(from?: Selection): (ticks: Tick[], shown: ApplicationRecord[]) => void {
  const t = useTexts(waitingTexts);
  const { decide } = useRequests();
  return (ticks, shown) => {
    setTimeout(focusList);
    const what = `${t.takeOffMany(ticks.length)}: ${namesOf(ticks, shown)}`;
    void decide({ action: 'revoke', ticks, what }, from?.update);
  };
}

export function WaitingNote(props: {
  row: ApplicationRecord;
  entry: Row['entry'];
  sale: Pick<Sale, 'me' | 'groups'>;
  decides: boolean;
}): JSX.Element {
  const { row, entry, sale, decides } = props;
  const t = useTexts(waitingTexts);
  const takeOff = useTakeOff();
  const groupId = entry?.waitlistGroupId ?? null;
  const group = sale.groups.find(({ id }) => id === groupId)?.name ?? groupId;
  const user = row.waitlistedBy ?? '';
  return (
    <span class="outcome place">
      {entry?.waitlistPosition ? t.place(entry.waitlistPosition, group, user) : t.unplaced(user)}{' '}
      {decides && (sale.me.operator || isOwn(groupId, sale)) && (
        <Button kind="link" label={t.takeOffTitle(row.title)} onClick={() => takeOff([tickOf(row, sale)], [row])}>
          {t.takeOff}
        </Button>
      )}
    </span>
  );
}

/** Warns of those among the ticks that wait by now. With `own`, only of those on a list that the user may take from. */
export function WaitingAmong(props: { ticks: Tick[]; sale: Sale; own?: boolean }): JSX.Element {
  const { ticks, sale, own } = props;
  const t = useTexts(waitingTexts);
  const entries = useAll('findApplications', { query: { batchId: sale.batch.id, waitlisted: 'true' } });
  const ids = new Set(ticks.map(([id]) => id));
  const count = entries.data?.filter(
    ({ id, waitlistGroupId }) => ids.has(id) && (!own || sale.me.operator || isOwn(waitlistGroupId, sale)),
  ).length;
  return (
    <>
      <ReadState reads={[entries]} />
      {count ? <p class="notice">{t.amongThem(count)}</p> : null}
    </>
  );
}

/** The ticks that wait on a list from which the user may take them. */
export function useRemovable(ticks: Tick[], sale: Pick<Sale, 'me' | 'groups' | 'batch'>): Tick[] {
  const waiting = ticks.filter(isWaiting);
  const entries = useAll(
    'findApplications',
    { query: { batchId: sale.batch.id, waitlisted: 'true' } },
    { enabled: !sale.me.operator && waiting.length > 0, pollMs: POLL_MS },
  );
  if (sale.me.operator) return waiting;
  const own = new Set(entries.data?.filter((entry) => isOwn(entry.waitlistGroupId, sale)).map(({ id }) => id));
  return waiting.filter(([id]) => own.has(id));
}

export function TakeOffSelected(props: {
  selection: Selection;
  waiting: Tick[];
  shown: ApplicationRecord[];
}): JSX.Element | null {
  const { selection, waiting, shown } = props;
  const t = useTexts(waitingTexts);
  const takeOff = useTakeOff(selection);
  if (waiting.length === 0) return null;
  return (
    <Button disabled={selection.gathered !== undefined} onClick={() => takeOff(waiting, shown)}>
      {t.takeOffMany(waiting.length)}
    </Button>
  );
}

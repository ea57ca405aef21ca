import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BatchRecord, SummaryRecord as Slot } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { ReasonField } from '../parts/reason-field.js';
import { useRequests } from '../review/use-requests.js';
import { waitingTexts } from '../review/waiting-texts.js';
import { isPast, momentOf, startOf } from '../state/clock.js';
import { useSeen } from '../state/seen.js';
import { useSession, useTexts } from '../state/session.js';
import { deadlineOf } from '../state/world.js';
import { eachInTurn, SaveDialog, type Values } from './form.js';
import { overviewTexts } from './texts.js';

/** More would bury the page under their progress lines. Jobs lists them all. */
const MAX_FOLLOWED_JOBS = 5;

const APPLIES = {
  close: ({ state }: Slot) => state === 'open',
  reopen: ({ state, archived }: Slot) => state === 'closed' && !archived,
  reject: ({ counts }: Slot) => counts.pending > 0,
};

export interface Closing {
  act: keyof typeof APPLIES;
  /** The slot, day or campaign. */
  name: string;
  slots: Slot[];
}

/** One button for each act that would change any of the slots. */
export function ClosingButtons(props: { name: string; slots: Slot[]; onAsk(closing: Closing): void }): JSX.Element {
  const t = useTexts(overviewTexts);
  return (
    <>
      {(Object.keys(APPLIES) as Closing['act'][]).map((act) => {
        const slots = props.slots.filter(APPLIES[act]);
        return (
          slots.length > 0 && (
            <Button key={act} onClick={() => props.onAsk({ act, name: props.name, slots })}>
              {t.acts[act].ask(slots.length)}
            </Button>
          )
        );
      })}
    </>
  );
}

export function ClosingDialog({
  act,
  name,
  slots,
  timeZone,
  onClose,
}: Closing & { timeZone: string; onClose(): void }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const listed = useTexts(waitingTexts);
  const { follow } = useRequests();
  // Both outlive a failed try, so that the next starts no job twice.
  const [keys] = useState(() => new Map(slots.map(({ id }) => [id, crypto.randomUUID()])));
  const [done] = useState(new Set<string>());
  const pending = slots.reduce((count, { counts }) => count + counts.pending, 0);
  const waitlisted = slots.reduce((count, slot) => count + slot.waitlisted, 0);
  const [overdue] = useState(() => (act === 'reopen' ? slots.filter((slot) => isPast(deadlineOf(slot))) : []));
  // With no deadline of its own, a slot whose sale is over would stay closed.
  const ended = overdue.some(({ endsAt }) => isPast(endsAt));
  const write = useSeen('getBatch', slots, timeZone);
  const followed = slots.length <= MAX_FOLLOWED_JOBS;

  async function save({ reason = '', closesAt: typed }: Values): Promise<string | undefined> {
    const closesAt = typed ? momentOf(typed, timeZone, t.unclearTime) : null;
    if (isPast(closesAt)) throw new Error(t.deadlinePast);
    function setState(seen: BatchRecord): Promise<unknown> {
      const { id, etag } = seen;
      const renewed = overdue.some((slot) => slot.id === id) && isPast(deadlineOf(seen));
      const state = act === 'close' ? 'closed' : 'open';
      return api.call('putBatch', { id, etag, body: { state, closesAt: renewed ? closesAt : undefined } });
    }
    async function apply({ id }: Slot): Promise<void> {
      if (done.has(id)) return;
      if (act === 'reject') {
        const job = await api.call('rejectRemaining', { id, body: { reason }, key: keys.get(id) });
        if (followed) follow(job.id);
      } else await write(id, setState);
      done.add(id);
    }
    await eachInTurn(slots, apply, t.stoppedAt);
    return act === 'reject' && !followed ? t.jobsStarted(name, slots.length) : undefined;
  }

  const { title, hint, verb } = t.acts[act];
  return (
    <SaveDialog
      title={title(name)}
      verb={verb(slots.length, pending)}
      danger={act !== 'reopen'}
      save={save}
      onClose={onClose}
    >
      <p>{hint(pending)}</p>
      {act !== 'reopen' && waitlisted > 0 && (
        <p class="notice">{(act === 'reject' ? listed.amongThem : listed.onClosing)(waitlisted)}</p>
      )}
      <ul class="affected">
        {slots.map((slot) => (
          <li key={slot.id}>
            <span>
              <bdi>{slot.name}</bdi> <small class="start">{startOf(slot, timeZone, t.locale)}</small>
            </span>{' '}
            <small>{t.waiting(slot.counts.pending)}</small>
          </li>
        ))}
      </ul>
      {act === 'reject' && <ReasonField outcome="rejected" required />}
      {overdue.length > 0 && (
        <>
          <label>
            {t.newDeadline}
            <input type="datetime-local" name="closesAt" required={ended} />
          </label>
          <small>
            {t.overdue(overdue.length, ended)} {t.timesIn(timeZone)}
          </small>
        </>
      )}
    </SaveDialog>
  );
}

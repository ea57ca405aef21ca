import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { GroupRecord } from '../../api/index.js';
import { dayName, localOf } from '../state/clock.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { type Closing, ClosingButtons } from './closing.js';
import { type Column, Grid } from './grid.js';
import { Legend, Marks, markTexts } from './marks.js';
import { MARKS, type Mark, marksOf, type Slot, sum } from './tally.js';
import { overviewTexts } from './texts.js';

/** Up to this many slots fit side by side. More are shown a day at a time. */
const FEW_SLOTS = 12;
const ALL = 'all';
const UNDATED = 'undated';

/** The totals by day, and under them the chosen day's slots against the groups. */
export function Board(props: {
  name: string;
  slots: Slot[];
  groups: GroupRecord[];
  timeZone: string;
  onSlot(slot: Slot): void;
  /** Missing for a reader. */
  onClosing: ((closing: Closing) => void) | undefined;
}): JSX.Element {
  const { slots, timeZone, onClosing } = props;
  const t = useTexts(overviewTexts);
  const { params, go } = useView();
  const days = useMemo(() => {
    const byDay = new Map<string, Slot[]>();
    for (const slot of slots) {
      const key = localOf(slot.startsAt, timeZone).slice(0, 10) || UNDATED;
      byDay.set(key, [...(byDay.get(key) ?? []), slot]);
    }
    return [...byDay].map(([key, own]) => ({
      key,
      slots: own,
      label: key === UNDATED ? t.undated : dayName(key, t.locale),
    }));
  }, [slots, timeZone, t.locale]);
  const few = slots.length <= FEW_SLOTS || days.length === 1;
  // Chosen once, so that a poll does not turn the page.
  const [firstShown] = useState(() =>
    few ? ALL : (days.find((one) => one.slots.some(({ state }) => state === 'open'))?.key ?? ALL),
  );
  const whole = { key: ALL, label: t.allDays, slots };
  const day = days.find(({ key }) => key === (params.day ?? firstShown)) ?? whole;

  function stateOf({ archived, state, capped, lacksQuotas, caps }: Slot): string | false {
    if (archived) return t.archived;
    if (state === 'closed') return t.batchState.closed;
    return capped ? t.capReached(caps.total ?? 0) : lacksQuotas && t.noQuotas;
  }
  const slotColumn = (slot: Slot, date: string): Column => ({
    key: slot.id,
    label: localOf(slot.startsAt, timeZone).slice(11) || slot.name,
    notes: [slot.startsAt && date, stateOf(slot)].flatMap((note) => note || []),
    slots: [slot],
    slot,
    open: () => props.onSlot(slot),
  });
  const columns =
    day !== whole
      ? day.slots.map((slot) => slotColumn(slot, ''))
      : few
        ? days.flatMap((one) => one.slots.map((slot) => slotColumn(slot, one.label)))
        : days.map((one) => ({ ...one, notes: [t.slots(one.slots.length)], open: () => go({ day: one.key }) }));

  return (
    <>
      <fieldset class="days" aria-label={t.days}>
        {(days.length > 1 ? [whole, ...days] : [whole]).map((one) => (
          <button key={one.key} type="button" aria-pressed={one === day} onClick={() => go({ day: one.key })}>
            <Day label={one.label} slots={one.slots} />
          </button>
        ))}
      </fieldset>
      <SlotList columns={columns} />
      <section class="card board" aria-label={t.grid}>
        <header>
          <input
            type="search"
            aria-label={t.findGroup}
            placeholder={t.findGroup}
            value={params.find ?? ''}
            onInput={({ currentTarget }) => go({ find: currentTarget.value }, { replace: true })}
          />
          <Legend only={params.only ?? ''} onChoose={(only) => go({ only })} />
        </header>
        <Grid groups={props.groups} columns={columns} search={params.find ?? ''} only={params.only ?? ''} />
        <footer>
          <small>{t.gridHint}</small>
          {onClosing && (
            <ClosingButtons
              name={day === whole ? props.name : `${props.name}, ${day.label}`}
              slots={day.slots}
              onAsk={onClosing}
            />
          )}
        </footer>
      </section>
    </>
  );
}

function Day({ label, slots }: { label: string; slots: Slot[] }): JSX.Element {
  const t = useTexts(overviewTexts);
  const { used, limit, pending } = sum(slots.map(({ tally }) => tally));
  const approved = slots.reduce((count, { counts }) => count + counts.approved, 0);
  const waitlisted = slots.reduce((count, slot) => count + slot.waitlisted, 0);
  // Each slot counts once: one that will not fill is not called oversubscribed for some group's sake.
  const verdicts = slots.map(({ tally, capped }) => {
    const marks = marksOf(tally);
    return capped || marks.includes('full') ? 'full' : marks.at(-1);
  });
  const said = MARKS.flatMap((mark): [Mark, string][] => {
    const { length } = verdicts.filter((verdict) => verdict === mark);
    return length > 0 ? [[mark, t.marks[mark].inSlots(length)]] : [];
  });
  return (
    <>
      <span class="day-name">
        <b>{label}</b> <small>{t.slots(slots.length)}</small>
      </span>
      {limit > 0 && (
        <>
          <span class="fill" style={{ '--used': `${(used / limit) * 100}%` }} />
          <span class="places">{t.used(used, limit)}</span>
        </>
      )}
      {(limit === 0 || approved !== used) && <small>{t.approvedCount(approved)}</small>}
      <small>{t.waiting(pending, waitlisted)}</small>
      <Marks said={said} />
    </>
  );
}

/** For a phone, where the table has room for only two of its columns. */
function SlotList({ columns }: { columns: Column[] }): JSX.Element {
  const t = useTexts(overviewTexts);
  return (
    <ul class="card slot-list">
      {columns.map(({ key, label, notes = [], slot, slots, open }) => {
        const tally = sum(slots.map((one) => one.tally));
        return (
          <li key={key}>
            <button type="button" onClick={open}>
              <span>
                <b>{label}</b> {slot?.startsAt && !slot.name.endsWith(label) && <bdi>{slot.name}</bdi>}
                <small class="note">
                  {[...notes, tally.limit > 0 && t.used(tally.used, tally.limit)].filter(Boolean).join(' · ')}
                </small>
              </span>
              <Marks said={markTexts(tally, t)} />
            </button>
          </li>
        );
      })}
    </ul>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { STATUSES } from '../../../shared/contract/command.js';
import { figure, Time } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { reviewedText } from '../state/reviewed.js';
import { useTexts } from '../state/session.js';
import { hrefOf } from '../state/view.js';
import { deadlineOf } from '../state/world.js';
import { Marks, markTexts } from './marks.js';
import type { Slot } from './tally.js';
import { overviewTexts } from './texts.js';

/** All about one slot. `children` are the operator's buttons. */
export function SlotDialog(props: {
  slot: Slot;
  timeZone: string;
  onClose(): void;
  children: ComponentChildren;
}): JSX.Element {
  const { slot, timeZone } = props;
  const t = useTexts(overviewTexts);
  const place = { batch: slot.id, campaign: slot.campaignId ?? undefined };
  const deadline = deadlineOf(slot);
  const caps = (Object.keys(slot.caps) as (keyof Slot['caps'])[]).filter((cap) => slot.caps[cap] !== null);
  const facts: [string, ComponentChildren][] = [
    [t.status, t.batchState[slot.state]],
    [t.saleTime, slot.startsAt && <Time iso={slot.startsAt} until={slot.endsAt} timeZone={timeZone} />],
    [t.closesAt, deadline && <Time iso={deadline} timeZone={timeZone} />],
    [
      t.tabs.quotas,
      <>
        <a href={hrefOf({ view: 'quotas', ...place })}>{t.used(slot.tally.used, slot.tally.limit)}</a>
        <Marks said={markTexts(slot.tally, t)} />
      </>,
    ],
    [t.batchCaps, caps.map((cap) => `${t.caps[cap]} ${figure(slot.caps[cap], t.locale)}`).join(', ')],
    [t.reviewedFields, reviewedText(slot.reviewedFields, t)],
    ...STATUSES.map((status): [string, ComponentChildren] => [
      t.statuses[status],
      <>
        <a href={hrefOf({ view: 'review', ...place, status })}>{figure(slot.counts[status], t.locale)}</a>
        {status === 'pending' && slot.waitlisted > 0 && <small class="note">{t.ofThemListed(slot.waitlisted)}</small>}
      </>,
    ]),
  ];
  return (
    <Dialog title={slot.name} onClose={props.onClose}>
      <dl class="slot-facts">
        {facts.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value || '–'}</dd>
          </div>
        ))}
      </dl>
      {props.children}
    </Dialog>
  );
}

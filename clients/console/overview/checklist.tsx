import type { JSX } from 'preact';
import type { ChannelRecord, GroupRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { towards } from '../state/place.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { Slot } from './tally.js';
import { overviewTexts } from './texts.js';

interface Step {
  name: keyof typeof overviewTexts.en.steps;
  done: boolean;
  /** What is left of a step that has been begun. */
  left?: string | false;
  /** Missing while it needs an earlier step. */
  go: (() => void) | undefined;
}

/** What is left before reviewing can begin in every open slot. Shows nothing once all is done. */
export function Checklist(props: {
  channel: ChannelRecord | undefined;
  groups: GroupRecord[];
  slots: Slot[];
  addChannel(): void;
  addSlots(): void;
}): JSX.Element | null {
  const { channel, groups, slots } = props;
  const { go } = useView();
  const t = useTexts(overviewTexts);
  const open = slots.filter(({ state }) => state === 'open');
  const isStaffed = ({ members, truncated }: GroupRecord): boolean => members.length > 0 || Boolean(truncated);
  const unstaffed = groups.filter(
    (group) => !group.archived && !isStaffed(group) && open.some(({ cells }) => cells.get(group.id)?.left),
  );
  function inEverySlot(name: 'quotas' | 'applications', view: string, lacks: (slot: Slot) => boolean): Step {
    const lacking = open.filter(lacks);
    const [first] = lacking;
    return {
      name,
      done: slots.length > 0 && !first,
      left: first && t.lacking[name](lacking.length, open.length),
      go: first && (() => go({ view, ...towards('batch', first.id) })),
    };
  }
  const steps: Step[] = [
    { name: 'channel', done: Boolean(channel), go: props.addChannel },
    {
      name: 'groups',
      done: groups.some(isStaffed) && unstaffed.length === 0,
      left: unstaffed.length > 0 && t.lacking.members(unstaffed.length),
      go: channel && (() => go({ view: 'groups', group: unstaffed[0]?.id })),
    },
    { name: 'campaign', done: slots.length > 0, go: channel && props.addSlots },
    inEverySlot('quotas', 'quotas', ({ lacksQuotas }) => lacksQuotas),
    inEverySlot('applications', 'import', ({ total }) => total === 0),
  ];

  const next = steps.find(({ done }) => !done);
  if (!next) return null;
  return (
    <section class="card padded" aria-label={t.setUp}>
      <h3>{t.setUp}</h3>
      <ol class="checklist">
        {steps.map(({ name, done, left, go }, index) => (
          <li key={name} class={done ? 'done' : undefined}>
            <span class="step" role="img" aria-label={done ? t.stepDone : t.stepOpen}>
              {done ? '✓' : index + 1}
            </span>
            <div>
              <strong>{t.steps[name].title}</strong>
              {!done && <small>{left || t.steps[name].hint}</small>}
            </div>
            {!done && go && (
              <Button kind={name === next.name ? 'primary' : undefined} onClick={go}>
                {t.steps[name].verb}
              </Button>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

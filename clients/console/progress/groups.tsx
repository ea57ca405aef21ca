import type { JSX } from 'preact';
import type { GroupProgress, ProgressRecord } from '../../../shared/contract/progress.js';
import { useTexts } from '../state/session.js';
import { progressTexts } from './texts.js';
import { type Clock, spanOf } from './times.js';

export function Groups(props: {
  progress: ProgressRecord;
  clock: Clock;
  labelOf(groupId: string): string;
}): JSX.Element {
  const { progress, clock, labelOf } = props;
  const t = useTexts(progressTexts);
  return (
    <section class="card padded">
      <h3>{t.byGroup}</h3>
      {progress.groups.some(({ pace, deadline }) => pace && deadline) && <small>{t.legend}</small>}
      <ul class="outlooks">
        {progress.groups.map((group) => (
          <Group
            key={group.groupId ?? ''}
            group={{ ...group, name: group.groupId && labelOf(group.groupId) }}
            at={progress.at}
            clock={clock}
          />
        ))}
      </ul>
    </section>
  );
}

function Group({ group, at, clock }: { group: GroupProgress; at: string; clock: Clock }): JSX.Element {
  const t = useTexts(progressTexts);
  const { name, verdict, waiting, waitingSince, waitlisted, closed, pace, deadline } = group;
  const waited = waitingSince && spanOf((Date.parse(at) - Date.parse(waitingSince)) / 60_000, t.locale);
  const notes = [
    waiting > 0 && (waited ? t.longest(waited) : t.longestUnknown),
    waitlisted > 0 && t.waitlisted(waitlisted),
    closed > 0 && t.closed(closed),
  ];
  const paces = [
    pace ? t.pace(pace.perHour, spanOf(pace.minutes, t.locale)) : t.noPace,
    deadline && t.needs(deadline.neededPerHour),
  ];
  // The mark stands at the middle of every bar, so that the eye can run down them.
  const share = pace && deadline ? Math.min(1, pace.perHour / deadline.neededPerHour / 2) : 0;
  return (
    <li data-verdict={verdict}>
      <div class="outlook-name">
        <strong>{name === null ? <i>{t.unassigned}</i> : <bdi>{name}</bdi>}</strong>
        <span class="badge">{t.verdicts[verdict]}</span>
      </div>
      <div>
        <span>{t.waiting(waiting)}</span>
        <small>{notes.filter(Boolean).join(' · ')}</small>
      </div>
      <div>
        {deadline && (
          <div class="pace">
            <span>{t.due(deadline.due, clock(deadline.at))}</span>
            {pace && (
              <div class="bar" aria-hidden="true">
                <span style={{ width: `${share * 100}%` }} />
              </div>
            )}
          </div>
        )}
        {waiting > 0 && <small>{paces.filter(Boolean).join(' · ')}</small>}
      </div>
    </li>
  );
}

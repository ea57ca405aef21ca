import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Time } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import { deadlineOf, type Sale } from '../state/world.js';

const TICK_MS = 15_000;
const HOUR_MS = 3_600_000;

/** Names the slot, and says how long it can still be reviewed. */
export function BatchHeading({ sale: { batch, campaign } }: { sale: Sale }): JSX.Element {
  const t = useTexts();
  const timeZone = campaign?.timeZone ?? undefined;
  const deadline = deadlineOf(batch);
  return (
    <header class="heading">
      <div>
        <h2>
          <bdi>{batch.name}</bdi>{' '}
          <span class={`badge ${batch.state === 'open' ? 'approved' : ''}`}>
            {batch.archived ? t.archived : t.batchState[batch.state]}
          </span>
        </h2>
        <p class="facts">
          {batch.startsAt && (
            <span>
              {t.saleTime} <Time iso={batch.startsAt} until={batch.endsAt} timeZone={timeZone} />
            </span>
          )}
          {batch.state === 'open' && deadline && (
            <TimeLeft until={deadline} dated={deadline !== batch.endsAt || !batch.startsAt} timeZone={timeZone} />
          )}
        </p>
      </div>
    </header>
  );
}

function TimeLeft({ until, dated, timeZone }: { until: string; dated: boolean; timeZone?: string }): JSX.Element {
  const t = useTexts();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  // Rounded down, so that nobody counts on time that they do not have.
  const hours = Math.max(0, Date.parse(until) - now) / HOUR_MS;
  const [count, unit] =
    hours >= 48
      ? [hours / 24, 'day' as const]
      : hours >= 2
        ? [hours, 'hour' as const]
        : [hours * 60, 'minute' as const];
  return (
    <span class={hours < 2 ? 'outcome open' : undefined}>
      {t.reviewEnds(new Intl.RelativeTimeFormat(t.locale).format(Math.floor(count), unit))}
      {dated && (
        <>
          {' · '}
          <Time iso={until} timeZone={timeZone} />
        </>
      )}
    </span>
  );
}

import type { JSX } from 'preact';
import type { Outcome } from '../../../shared/contract/command.js';
import { useTexts } from '../state/session.js';
import { type Deciding, isActive } from '../state/use-deciding.js';
import { reviewTexts } from '../text/review.js';
import { Button, figure } from './basics.js';
import { toneOf } from './outcome.js';

/** What became of the last request: a job's progress, the outcomes, or why it is unfinished. */
export function Progress({ deciding }: { deciding: Deciding }): JSX.Element {
  const t = useTexts(reviewTexts);
  const { task, job, last, unfinished } = deciding;
  const counts: Record<string, number> = { ...job?.counts };
  if (!job) for (const { outcome } of last) counts[outcome] = (counts[outcome] ?? 0) + 1;
  const error = task.error ?? (job?.state === 'failed' ? job.error : undefined);

  // The region stays in the page, so that screen readers announce what comes into it.
  return (
    <div class="progress" role="status">
      {job && (
        <strong>
          {t.jobStates[job.state]} · {t.progress(job.decided, job.total)}
        </strong>
      )}
      {job && task.busy && <progress aria-label={t.jobStates[job.state]} value={job.decided} max={job.total} />}
      {task.busy && !job && t.working}
      {(Object.entries(counts) as [Outcome, number][]).map(([outcome, count]) => (
        <span key={outcome} class={`outcome ${toneOf(outcome)}`}>
          {t.outcomes[outcome]} <b>{figure(count, t.locale)}</b>
        </span>
      ))}
      {error && <span class="outcome refused">{error}</span>}
      {unfinished && t.unfinished}
      {job && task.busy && isActive(job) && <Button onClick={deciding.cancelJob}>{t.cancelJob}</Button>}
      {unfinished && (
        <Button kind="primary" onClick={deciding.retry}>
          {t.retry}
        </Button>
      )}
      {!task.busy && (job || error || unfinished || last.length > 0) && (
        <Button kind="quiet" onClick={deciding.dismiss}>
          {t.dismiss}
        </Button>
      )}
    </div>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { isRefusal, type Outcome, type Result } from '../../../shared/contract/command.js';
import type { JobRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { BatchLink } from '../parts/batch-link.js';
import type { Standing } from '../parts/dock.js';
import { OutcomeCounts } from '../parts/outcome.js';
import { change } from '../state/changes.js';
import { useSession, useTexts } from '../state/session.js';
import { jobTexts } from './job-texts.js';
import { ShowRefused } from './refused.js';
import { reviewTexts } from './texts.js';

export const JOB_POLL_MS = 1_000;

export const isActive = ({ state }: JobRecord): boolean => state === 'queued' || state === 'running';

const refusedBy = ({ counts }: JobRecord): number =>
  Object.entries(counts).reduce((sum, [outcome, count]) => sum + (isRefusal(outcome as Outcome) ? count : 0), 0);

export const standingOf = (job: JobRecord): Standing =>
  isActive(job) ? 'working' : job.state === 'failed' || refusedBy(job) > 0 ? 'trouble' : 'done';

/** A job's batch, progress and outcomes, and what can be done with it. `children` are more buttons. */
export function JobLine({ job, children }: { job: JobRecord; children?: ComponentChildren }): JSX.Element {
  const { api } = useSession();
  const t = { ...useTexts(reviewTexts), ...useTexts(jobTexts) };
  const { id, state, action, batchId, decided, total, counts } = job;
  const refused = refusedBy(job);
  const ask = (operation: 'cancelJob' | 'retryJob', what: string) => () =>
    change({ what, batchId, send: async () => t.jobStates[(await api.call(operation, { id })).state] });
  async function findRefused(signal: AbortSignal): Promise<Result[]> {
    const found: Result[] = [];
    for await (const result of api.list('listJobResults', { id, signal })) {
      if (isRefusal(result.outcome) && found.push(result) === refused) break;
    }
    return found;
  }
  return (
    <>
      <div class="said">
        {batchId ? <BatchLink id={batchId} /> : action !== 'erase' && <span class="about">{t.anyBatch}</span>}
        <strong>
          {t.actions[action]} · {action === 'erase' && state === 'running' ? t.working : t.jobStates[state]} ·{' '}
          {t.progress(decided, total)}
        </strong>
        {isActive(job) && <progress aria-label={t.jobStates[state]} value={decided} max={total} />}
        <OutcomeCounts counts={counts} />
        {state === 'failed' && <p class="outcome refused">{t.jobErrors[job.errorCode ?? 'unknown']}</p>}
      </div>
      <div class="replies">
        {isActive(job) && action !== 'erase' && <Button onClick={ask('cancelJob', t.cancelJob)}>{t.cancelJob}</Button>}
        {state === 'failed' && <Button onClick={ask('retryJob', t.resumeJob)}>{t.resumeJob}</Button>}
        {refused > 0 && !isActive(job) && <ShowRefused load={findRefused} />}
        {children}
      </div>
    </>
  );
}

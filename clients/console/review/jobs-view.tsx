import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Empty, Time } from '../parts/basics.js';
import { CursorPager } from '../parts/pager.js';
import { ReadState } from '../parts/read-state.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { isActive, JOB_POLL_MS, JobLine } from './job.js';
import { jobTexts } from './job-texts.js';
import { reviewTexts } from './texts.js';

const IDLE_POLL_MS = 10_000;

/** The user's own jobs, from any tab or batch, newest first. */
export function Jobs(): JSX.Element {
  const t = { ...useTexts(reviewTexts), ...useTexts(jobTexts) };
  const [cursors, setCursors] = useState<string[]>([]);
  const jobs = useRead(
    'listJobs',
    { query: { limit: 20, cursor: cursors.at(-1) } },
    { pollMs: (page) => (page?.items.some(isActive) ? JOB_POLL_MS : IDLE_POLL_MS) },
  );
  return (
    <>
      <header class="heading">
        <div>
          <h2>{t.tabs.jobs}</h2>
          <p class="muted">{t.jobsIntro}</p>
        </div>
      </header>
      <section class="card jobs" aria-label={t.tabs.jobs}>
        <ReadState reads={[jobs]} />
        {jobs.data?.items.length === 0 && <Empty title={t.noJobs}>{t.noJobsHint}</Empty>}
        {jobs.data?.items.map((job) => (
          <div key={job.id} class="progress">
            <small>
              {t.begun} <Time iso={job.createdAt} />
            </small>
            <JobLine job={job} />
          </div>
        ))}
        <CursorPager cursors={cursors} next={jobs.data?.next} onTurn={setCursors} />
      </section>
    </>
  );
}

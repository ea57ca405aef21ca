import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { countOutcomes, isRefusal } from '../../../shared/contract/command.js';
import { Button, Dismiss } from '../parts/basics.js';
import { BatchLink } from '../parts/batch-link.js';
import { Note } from '../parts/dock.js';
import { OutcomeCounts } from '../parts/outcome.js';
import { ReadState } from '../parts/read-state.js';
import { reread, useLoaded, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { isActive, JOB_POLL_MS, JobLine, standingOf } from './job.js';
import { NameRefused, ShowRefused } from './refused.js';
import { useRequests } from './use-requests.js';
import { withoutRoom } from './waiting.js';
import { ListTheRest } from './waiting-parts.js';

/** What became of the user's requests: their outcomes, their jobs, or what is left to send again. */
export function RequestNotes(): JSX.Element {
  const { unfinished, notes, jobIds, dismiss } = useRequests();
  const keys = new Set([...unfinished.map(({ key }) => key), ...notes.keys()]);
  return (
    <>
      {[...keys].map((key) => (
        <RequestNote key={key} id={key} />
      ))}
      {jobIds.map((id) => (
        <FollowedJob key={id} id={id} onDismiss={() => dismiss(id)} />
      ))}
    </>
  );
}

function RequestNote({ id }: { id: string }): JSX.Element | null {
  const t = useTexts();
  const { params } = useView();
  const { unfinished, notes, retry, dismiss } = useRequests();
  const request = unfinished.find(({ key }) => key === id);
  // A request is forgotten with its final answer, and its note still speaks of it.
  const sent = useRef(request);
  sent.current = request ?? sent.current;
  const { working, results = [], error, listable, refused: left } = notes.get(id) ?? {};
  const { what, batchId } = sent.current ?? left ?? {};
  if (!request && !error && results.length === 0) return null;
  const refused = results.filter(({ outcome }) => isRefusal(outcome));
  const standing = working ? 'working' : request || error || refused.length > 0 ? 'trouble' : 'done';
  return (
    <Note standing={standing} onGiveWay={() => dismiss(id)}>
      <div class="said">
        {batchId && (batchId !== params.batch || params.view === 'jobs') && <BatchLink id={batchId} />}
        {(request || error) && <strong>{what}</strong>}
        {working ? t.working : <OutcomeCounts counts={countOutcomes(results)} />}
        {error && (
          <span class="outcome refused">
            {results.length > 0 ? t.restNotDone : t.notDone} {error}
          </span>
        )}
        {!working && request?.mayHaveApplied && <span class="outcome open">{t.maybeDone}</span>}
        {refused.length > 0 && results.length > 1 && <NameRefused results={refused} />}
      </div>
      <div class="replies">
        {!working && request && (
          <Button kind="primary" onClick={() => retry(request)}>
            {t.retry}
          </Button>
        )}
        {listable && <ListTheRest order={listable} ticks={withoutRoom(refused, listable.ticks)} />}
        {refused.length > 0 && <ShowRefused load={async () => refused} ticks={left?.ticks} />}
        {!working && <Dismiss onClick={() => dismiss(id)} />}
      </div>
    </Note>
  );
}

function FollowedJob({ id, onDismiss }: { id: string; onDismiss(): void }): JSX.Element {
  const t = useTexts();
  const job = useRead('getJob', { id }, { pollMs: (data) => (!data || isActive(data) ? JOB_POLL_MS : 0) });
  const ended = job.data && !isActive(job.data);
  const { api } = useSession();
  const order = useRequests().listable[id];
  const { quota_exceeded = 0, cap_exceeded = 0 } = job.data?.counts ?? {};
  const results = useLoaded(['results', id, job.data?.decided], (signal) => api.all('listJobResults', { id, signal }), {
    enabled: Boolean(ended && order) && quota_exceeded + cap_exceeded > 0,
    once: true,
  });
  const rest = useMemo(() => withoutRoom(results.data ?? [], order?.ticks ?? []), [results.data, order]);
  useEffect(() => {
    if (ended) void reread();
  }, [ended]);
  const dismissal = (ended || job.isLoadingError) && <Dismiss onClick={onDismiss} />;
  return (
    <Note standing={job.error ? 'trouble' : job.data ? standingOf(job.data) : 'working'} onGiveWay={onDismiss}>
      {job.data && (
        <JobLine job={job.data}>
          {order && <ListTheRest order={order} ticks={rest} onSent={onDismiss} />}
          {dismissal}
        </JobLine>
      )}
      {!job.data && !job.error && t.loading}
      {(job.error || results.error) && <ReadState reads={[job, results]} />}
      {!job.data && dismissal}
    </Note>
  );
}

import { useEffect, useState } from 'preact/hooks';
import { type Action, isUndecided, type Result } from '../../../shared/contract/command.js';
import type { JobRecord } from '../../../shared/contract/records.js';
import type { ApiError, Input } from '../../api/index.js';
import { useSession } from './session.js';
import { useKept } from './use-kept.js';
import { type Task, useTask } from './use-task.js';

export const MAX_BULK = 1_000;
export const MAX_JOB = 50_000;
const JOB_POLL_MS = 500;

export interface Request {
  action: Action;
  applicationIds: string[];
  reason?: string | undefined;
  /** The batch that was shown, and the revision of each id in turn: a list takes half the tab's storage of a record. */
  seen?: { batchId: string; revisions: number[] };
}

function bodyOf({ action, applicationIds, reason, seen }: Request): Omit<Input<'createJob'>['body'], 'action'> {
  if (!seen || action === 'revoke') return { applicationIds, reason };
  const revisions = Object.fromEntries(seen.revisions.map((revision, index) => [applicationIds[index], revision]));
  return { applicationIds, reason, revisions, batchId: seen.batchId };
}

type Keyed = { key: string; request: Request };

export interface Deciding {
  task: Task;
  /** A request was sent and has no final answer yet. */
  unfinished: boolean;
  job: JobRecord | undefined;
  last: Result[];
  decide(request: Request): void;
  retry(): void;
  cancelJob(): void;
  dismiss(): void;
}

export const isActive = ({ state }: JobRecord): boolean => state === 'queued' || state === 'running';

/**
 * Sends decisions. A request keeps its key, across reloads too, until its answer is final, so no retry acts twice.
 * `name` tells apart the users and batches of one tab.
 */
export function useDeciding(name: string, onResults: (results: Result[]) => void): Deciding {
  const { api } = useSession();
  const task = useTask();
  const [pending, setPending] = useKept<Keyed | null>(`request.${name}`, null);
  const [job, setJob] = useState<JobRecord>();
  const [last, setLast] = useState<Result[]>([]);

  async function runJob({ key, request }: Keyed): Promise<{ results: Result[]; final: boolean }> {
    let current: JobRecord = await api.call('createJob', { body: { action: request.action, ...bodyOf(request) }, key });
    if (current.state === 'failed') current = await api.call('retryJob', { id: key });
    for (setJob(current); isActive(current); setJob(current)) {
      await new Promise((resolve) => setTimeout(resolve, JOB_POLL_MS));
      current = await api.call('getJob', { id: key });
    }
    return { results: await api.all('listJobResults', { id: key }), final: current.state !== 'failed' };
  }

  async function runBulk({ key, request }: Keyed): Promise<{ results: Result[]; final: boolean }> {
    const { results } = await api.call(`${request.action}Many`, { body: bodyOf(request), key });
    return { results, final: results.every(({ outcome }) => !isUndecided(outcome)) };
  }

  const send = (keyed: Keyed): Promise<void> =>
    task.run(async () => {
      setPending(keyed);
      setJob(undefined);
      setLast([]);
      const run = keyed.request.applicationIds.length > MAX_BULK ? runJob : runBulk;
      const { results, final } = await run(keyed).catch((error: ApiError) => {
        if (error.refused) setPending(null);
        throw error;
      });
      if (final) setPending(null);
      setLast(results);
      onResults(results);
    });

  // A job goes on without this page, so after a reload it is followed again.
  useEffect(() => {
    if (pending && pending.request.applicationIds.length > MAX_BULK) void send(pending);
  }, []);

  return {
    task,
    job,
    last,
    unfinished: pending !== null && !task.busy,
    decide(request) {
      const same = pending && JSON.stringify(pending.request) === JSON.stringify(request);
      void send(same ? pending : { key: crypto.randomUUID(), request });
    },
    retry: () => pending && void send(pending),
    // If the job has ended meanwhile, or this call is lost, the next poll shows how things stand.
    cancelJob: () => job && void api.call('cancelJob', { id: job.id }).catch(() => {}),
    dismiss() {
      setPending(null);
      setJob(undefined);
      setLast([]);
      task.forget();
    },
  };
}

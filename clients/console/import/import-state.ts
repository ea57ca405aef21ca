import { useLayoutEffect, useState } from 'preact/hooks';
import type { ImportResult } from '../../sheets/import/importing.js';
import { inWorker, TaskError } from '../sheets/in-worker.js';
import type { Failure, ImportKind, ImportTask, Progress } from '../sheets/worker.js';
import { reread } from '../state/queries.js';
import type { Session } from '../state/session.js';
import { keep, readKept } from '../state/use-kept.js';

/** What the operator made of a column, by its header. Empty leaves it out. */
export type Choices = Map<string, string>;

export interface Draft {
  kind: ImportKind;
  into?: ImportTask['into'];
  file?: File;
  options: ImportTask['options'];
  /** Missing until one is made for this file. The remembered ones count meanwhile. */
  choices?: Choices;
}

/** The latest dry run or import of the draft. It is under way until it has a result or a failure. */
export interface Run {
  task: ImportTask;
  what: string;
  dryRun: boolean;
  progress?: Progress;
  result?: ImportResult;
  failure?: Failure;
}

interface State {
  draft: Draft;
  run?: Run;
  /** Names an import that began to store and has not finished. Only this outlives a reload. */
  unfinished?: string;
  /** The applications that the latest import created, its unfinished tries included. */
  created?: string[];
}

// Outside any view, so that an import goes on, and its draft stays, while the operator is in another.
let state: State = {
  draft: { kind: 'applications', options: {} },
  unfinished: readKept('unfinishedImport', 'sessionStorage'),
};
let checking: AbortController | undefined;
const listeners = new Set<(next: State) => void>();

function set(changes: Partial<State>): void {
  state = { ...state, ...changes };
  keep('unfinishedImport', state.unfinished ?? null, 'sessionStorage');
  for (const listener of listeners) listener(state);
}

export function useImport(): State {
  const [shown, show] = useState(state);
  useLayoutEffect(() => {
    listeners.add(show);
    return () => void listeners.delete(show);
  }, []);
  return shown;
}

export const isStoring = (run: Run | undefined): boolean => Boolean(run && !run.dryRun && !run.result && !run.failure);

/** Drops the dry run, which speaks only for the draft that it checked. */
export function edit(changes: Partial<Draft>): void {
  if (isStoring(state.run)) return;
  checking?.abort();
  set({ draft: { ...state.draft, ...changes }, run: undefined });
}

export function dismissImport(): void {
  edit(state.run?.result && !state.run.dryRun ? { file: undefined } : {});
  set({ unfinished: undefined });
}

const askBeforeLeaving = (event: Event): void => event.preventDefault();

export async function start(session: Session, run: Pick<Run, 'task' | 'what' | 'dryRun'>): Promise<void> {
  if (isStoring(state.run)) return;
  const { task, what, dryRun } = run;
  checking?.abort();
  checking = dryRun ? new AbortController() : undefined;
  set({ run, created: state.unfinished === what ? state.created : undefined });
  if (!dryRun) addEventListener('beforeunload', askBeforeLeaving);
  const onProgress = (progress: Progress): void =>
    set({
      run: { ...run, progress },
      unfinished: progress.phase === 'storing' ? what : state.unfinished,
      created: progress.created ? [...new Set([...(state.created ?? []), ...progress.created])] : state.created,
    });
  try {
    const input = { ...task, options: { ...task.options, dryRun } };
    const result = await inWorker(session, 'import', input, { signal: checking?.signal, onProgress });
    const finished = !dryRun || result.created + result.updated === 0;
    set({ run: { ...run, result }, unfinished: finished && state.unfinished === what ? undefined : state.unfinished });
  } catch (error) {
    if (error instanceof DOMException && error.name === 'AbortError') return;
    const failure: Failure = error instanceof TaskError ? error.failure : { message: String(error) };
    // Whoever overtook it may have created some of those applications.
    set({ run: { ...run, failure }, created: failure.overtaken ? undefined : state.created });
  }
  if (dryRun) return;
  removeEventListener('beforeunload', askBeforeLeaving);
  void reread({ pinnedToo: true });
}

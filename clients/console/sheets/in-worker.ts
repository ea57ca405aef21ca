import type { Session } from '../state/session.js';
import { sheetTexts } from './texts.js';
import type { Answer, Asked, Failure, Progress, Tasks } from './worker.js';

const WORKER_URL = '/console/sheets-worker.js';

declare const trustedTypes:
  | { createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(url: string): string } }
  | undefined;

// Whatever it is given, the policy vouches for this one address.
const policy =
  typeof trustedTypes === 'undefined'
    ? undefined
    : trustedTypes.createPolicy('sheets-worker', { createScriptURL: () => WORKER_URL });

export class TaskError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Runs one task of the spreadsheet code in a worker of its own. Rejects with a `TaskError`, unless it is aborted. */
export function inWorker<Task extends keyof Tasks>(
  { token, language }: Session,
  task: Task,
  input: Parameters<Tasks[Task]>[0],
  { signal, onProgress }: { signal?: AbortSignal; onProgress?(progress: Progress): void } = {},
): Promise<Awaited<ReturnType<Tasks[Task]>>> {
  const worker = new Worker(policy?.createScriptURL(WORKER_URL) ?? WORKER_URL, { type: 'module' });
  return new Promise<never>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = () => reject(new TaskError({ message: sheetTexts[language].noWorker }));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ('progress' in data) onProgress?.(data.progress);
      else if ('failure' in data) reject(new TaskError(data.failure));
      else resolve(data.result as never);
    };
    worker.postMessage({ task, input, token, language } satisfies Asked);
  }).finally(() => worker.terminate());
}

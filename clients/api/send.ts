import { isRefusal } from '../../shared/contract/command.js';
import type { Operation } from '../../shared/contract/operation.js';
import type { ProblemRecord } from '../../shared/contract/records.js';
import { ApiError, type Failure } from './api-error.js';

/** Longer than API Gateway waits for a function. */
const TRY_TIMEOUT_MS = 35_000;
const MAX_RETRY_AFTER_MS = 30_000;
const RETRIED_STATUSES = [0, 429, 502, 503, 504];
const NOTHING_CHANGED = ['unavailable', 'lock_timeout', 'lock_unavailable'];

export interface Request {
  url: string;
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal | undefined;
}

type Tried = { reply: unknown } | (Failure & { retryAfterMs?: number });

/** Tries once, and again after each of `pausesMs` for as long as that is safe and may help. */
export async function send(operation: Operation, request: Request, pausesMs: readonly number[]): Promise<unknown> {
  const { method, keyed, repeatable } = operation;
  let mayHaveApplied = false;
  request.signal?.throwIfAborted();
  for (let retries = 0; ; retries++) {
    const tried = await tryOnce(method, request);
    if ('reply' in tried) return tried.reply;
    const { status, problem, retryAfterMs = 0 } = tried;
    // "Nothing changed" speaks for its own try alone. Only a stored outcome also settles the earlier ones.
    if (problem?.outcome && isRefusal(problem.outcome)) mayHaveApplied = false;
    else mayHaveApplied ||= method !== 'GET' && !changedNothing(tried);

    const pauseMs = pausesMs[retries];
    const safe = method !== 'POST' || keyed || repeatable || !mayHaveApplied;
    const retry = safe && RETRIED_STATUSES.includes(status) && retryAfterMs <= MAX_RETRY_AFTER_MS;
    if (retry && pauseMs !== undefined && (await pause(Math.max(pauseMs, retryAfterMs), request.signal))) continue;
    throw new ApiError(tried, mayHaveApplied, request.headers['idempotency-key']);
  }
}

function changedNothing({ status, problem }: Failure): boolean {
  return (status >= 400 && status < 500) || NOTHING_CHANGED.includes(problem?.code ?? '');
}

async function tryOnce(method: string, { url, path, headers, body, signal }: Request): Promise<Tried> {
  const signals = [AbortSignal.timeout(TRY_TIMEOUT_MS), ...(signal ? [signal] : [])];
  // Outside the `try`: a header that cannot be sent is the caller's mistake, and no lost reply.
  const init = { method, headers: new Headers(headers), body, signal: AbortSignal.any(signals) };
  try {
    const response = await fetch(url + path, init);
    const { ok, status } = response;
    const json = parseJson(await response.text());
    if (ok && (json || status === 204)) return { reply: json };
    const problem = json?.code && json.detail ? (json as ProblemRecord) : undefined;
    const message = `${json?.detail ?? `${url} did not answer as checklock does.`} (${problem?.code ?? status})`;
    return { message, status, problem, retryAfterMs: readRetryAfterMs(response.headers.get('retry-after') ?? '') };
  } catch (cause) {
    const why = ((cause as Error).cause ?? cause) as { message?: string; code?: string };
    const message = signal?.aborted ? 'The call was aborted.' : `${url} does not answer: ${why.message || why.code}`;
    return { message, status: 0, cause };
  }
}

function parseJson(text: string): Partial<ProblemRecord> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The header holds seconds or a date. */
function readRetryAfterMs(header: string): number {
  return /^\d+$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - Date.now() || 0;
}

/** False if the signal cut it short. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve(!signal?.aborted);
    }
    signal?.addEventListener('abort', end);
    if (signal?.aborted) end();
  });
}

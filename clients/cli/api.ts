import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../shared/contract/fields.js';
import type { Page } from '../../shared/contract/records.js';
import type { Environment } from '../../shared/platform/settings.js';
import { describeError } from '../../shared/platform/telemetry.js';
import { issueToken } from '../../tools/local/token.js';
import { findLocalStack } from './local-stack.js';
import type { OutputOptions } from './output.js';

const REQUEST_TIMEOUT_MS = 35_000;
const RETRY_PAUSES_MS = [500, 1_500, 3_000];
const LOCAL_OPERATOR = 'local-operator';

/** What every command that calls the API takes. */
export interface ApiOptions extends OutputOptions {
  as?: string;
}

/** The API's own refusal. */
export class ApiError extends Error {
  constructor(readonly problem: { status: number; code?: string; detail?: string; field?: string }) {
    super(`${problem.detail} (${problem.code ?? problem.status})`);
  }
}

export class Api {
  private constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  /** CHECKLOCK_URL and CHECKLOCK_TOKEN, or else the local stack, for which it makes a token. */
  static async connect({ as }: ApiOptions, env: Environment = process.env): Promise<Api> {
    const local = findLocalStack(env);
    const url = (env.CHECKLOCK_URL || local?.CHECKLOCK_URL)?.replace(/\/$/, '');
    if (!url)
      throw new Error('Set CHECKLOCK_URL and CHECKLOCK_TOKEN, or start a local stack here with `checklock dev`.');
    if (!/^https?:\/\//.test(url)) throw new Error('CHECKLOCK_URL must begin with http:// or https://.');
    if (/[^/]\/(?:v1|console)$/.test(url)) throw new Error('CHECKLOCK_URL must not end in /v1 or /console.');
    if (as && !local) throw new Error('--as works only on a local stack. Elsewhere, CHECKLOCK_TOKEN says who you are.');

    const given = as ? undefined : env.CHECKLOCK_TOKEN?.trim();
    if (given && !/^[!-~]+$/.test(given))
      throw new Error('CHECKLOCK_TOKEN must be the token alone, without "Bearer" or spaces.');
    if (!given && !local) throw new Error(`Set CHECKLOCK_TOKEN to a token for ${url}.`);
    return new Api(url, given || (await issueToken(as ?? LOCAL_OPERATOR, { env, operator: !as })));
  }

  /** Tries again after a lost reply or a 503, so a request that is not safe to repeat needs a `key`. */
  async send<Reply>(method: string, path: string, body?: unknown, key?: string): Promise<Reply> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      ...(key && { 'idempotency-key': key }),
    };
    const request = { method, headers, body: JSON.stringify(body) };
    for (const pauseMs of RETRY_PAUSES_MS) {
      try {
        return await this.sendOnce(path, request);
      } catch (error) {
        if (error instanceof ApiError && ![429, 502, 503, 504].includes(error.problem.status)) throw error;
        await sleep(pauseMs);
      }
    }
    return this.sendOnce(path, request);
  }

  get<Reply>(path: string): Promise<Reply> {
    return this.send('GET', path);
  }

  /** Every item of a list, fetched a page at a time. */
  async *list<Item>(path: string, query: Record<string, string> = {}): AsyncGenerator<Item> {
    const search = new URLSearchParams({ ...query, limit: String(LIMITS.pageItems) });
    for (;;) {
      const { items, next } = await this.get<Page<Item>>(`${path}?${search}`);
      yield* items;
      if (next === null) return;
      search.set('cursor', next);
    }
  }

  private async sendOnce<Reply>(path: string, request: RequestInit): Promise<Reply> {
    const response = await fetch(this.url + path, {
      ...request,
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    }).catch((error) => {
      throw new Error(`${this.url} does not answer: ${describeError(error.cause ?? error)}`);
    });
    const { status, headers } = response;
    const body = headers.get('content-type')?.includes('json') ? await response.json() : undefined;
    if (response.ok && (body !== undefined || status === 204)) return body as Reply;
    throw new ApiError({ status, detail: `${this.url} did not answer as checklock does.`, ...(body as object) });
  }
}

/** An id from the command line, as one segment of a path. */
export const batchPath = (batchId: string): string => `/v1/batches/${encodeURIComponent(batchId)}`;
export const channelPath = (channelId: string): string => `/v1/channels/${encodeURIComponent(channelId)}`;

import type { Page } from '../../../shared/contract/records.js';
import type { Texts } from '../text/en.js';

const TIMEOUT_MS = 35_000;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
  ) {
    super(message);
  }

  /** The server has said no to this very request, so sending it again is pointless. */
  get final(): boolean {
    return this.status >= 400 && this.status < 500 && this.status !== 401 && this.status !== 429;
  }
}

export class Api {
  constructor(
    readonly token: string,
    private readonly texts: () => Texts,
    private readonly onExpired: () => void,
  ) {}

  async send<Reply>(method: string, path: string, body?: unknown, key?: string): Promise<Reply> {
    const { locale, offline } = this.texts();
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      'accept-language': locale,
    };
    const noAnswer = (): never => {
      throw new ApiError(offline, 0);
    };
    const response = await fetch(path, {
      method,
      headers: key ? { ...headers, 'idempotency-key': key } : headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(noAnswer);
    const reply = await response.json().catch(noAnswer);
    if (response.ok) return reply;
    if (response.status === 401) this.onExpired();
    throw new ApiError(reply.detail ?? offline, response.status);
  }

  /** Empty values are left out of the query. */
  get<Reply>(path: string, query: Record<string, string | null | undefined> = {}): Promise<Reply> {
    const search = new URLSearchParams(
      Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
    );
    return this.send('GET', search.size > 0 ? `${path}?${search}` : path);
  }

  /** Every item of a list, for as long as `goOn` says so. */
  async all<Item>(
    path: string,
    query: Record<string, string> = {},
    goOn = (_count: number): boolean => true,
  ): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | null = null;
    do {
      const page: Page<Item> = await this.get(path, { ...query, limit: '1000', cursor });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && goOn(items.length));
    return items;
  }
}

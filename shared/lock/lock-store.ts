import { randomUUID } from 'node:crypto';
import { Redis } from '@upstash/redis';
import { ACQUIRE, TOKEN_PREFIX } from './acquire-script.js';
import { Breaker } from './breaker.js';
import { RELEASE } from './release-script.js';
import { RENEW } from './renew-script.js';

const REQUEST_TIMEOUT_MS = 600;
const FIRST_PAUSE_MS = 5_000;
const DEFAULT_MAX_PAUSE_MS = 30_000;

export interface RedisOptions {
  url: string;
  token: string;
  /** After Redis times out, calls fail at once for at most this long. */
  maxPauseMs?: number;
}

/** What the lock uses of @upstash/redis, so that a client of another version fits too. */
export interface UpstashClient {
  createScript(script: string): { exec(keys: string[], args: string[]): Promise<unknown> };
  mget(...keys: string[]): Promise<unknown>;
}

export interface ClientOptions extends Pick<RedisOptions, 'maxPauseMs'> {
  redis: UpstashClient;
}

/** Redis is down, timed out or returned an error. This says nothing about whether the lock is held. */
export class RedisUnavailable extends Error {
  override readonly name = 'RedisUnavailable';

  constructor(
    message: string,
    /** False if nothing was sent. */
    readonly maybeActed: boolean,
  ) {
    super(message);
  }
}

export interface QueueEntry {
  queueKey: string;
  entry: string;
  arrivalMs: number;
}

export interface Handover {
  queueKey: string;
  outcomes: [key: string, outcome: string][];
  served: string[];
}

export const newToken = (): string => TOKEN_PREFIX + randomUUID();

/** A caller's own client may have no timeout, and may retry for seconds. */
function inTime<T>(reply: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DOMException('timed out', 'TimeoutError')), REQUEST_TIMEOUT_MS).unref();
    reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The lock's calls to Upstash, each one round trip and each safe to send twice. */
export class LockStore {
  readonly #redis: UpstashClient;
  readonly #borrowed: boolean;
  readonly #scripts: Record<'acquire' | 'renew' | 'release', ReturnType<UpstashClient['createScript']>>;
  readonly #breaker: Breaker;

  constructor(options: RedisOptions | ClientOptions) {
    const { url, token, redis, maxPauseMs = DEFAULT_MAX_PAUSE_MS } = options as Partial<RedisOptions & ClientOptions>;
    this.#breaker = new Breaker(FIRST_PAUSE_MS, maxPauseMs);
    this.#borrowed = Boolean(redis);
    this.#redis =
      redis ??
      new Redis({
        url,
        token,
        // The client's own retries take seconds, and a plain signal would turn a timeout into a null reply.
        retry: false,
        signal: () => AbortSignal.timeout(REQUEST_TIMEOUT_MS),
        enableAutoPipelining: false,
        automaticDeserialization: false,
        responseEncoding: false,
        enableTelemetry: false,
      });
    this.#scripts = {
      acquire: this.#redis.createScript(ACQUIRE),
      renew: this.#redis.createScript(RENEW),
      release: this.#redis.createScript(RELEASE),
    };
  }

  /** The waiting entries if the caller now holds the lock, or undefined if someone else does. */
  async acquire(key: string, token: string, leaseMs: number, join?: QueueEntry): Promise<string[] | undefined> {
    const keys = join ? [key, join.queueKey] : [key];
    const args = [token, String(leaseMs), ...(join ? [join.entry, String(join.arrivalMs)] : [])];
    const [held, ...waiting] = await this.#call(
      () => this.#scripts.acquire.exec(keys, args) as Promise<[number, ...string[]]>,
      Array.isArray,
    );
    return held === 1 ? waiting : undefined;
  }

  /** False if the lock is gone or has another holder. */
  async renew(key: string, token: string, leaseMs: number): Promise<boolean> {
    const send = () => this.#scripts.renew.exec([key], [token, String(leaseMs)]);
    return (await this.#call(send, Number.isInteger, true)) === 1;
  }

  /** False if the lease had run out. */
  async release(key: string, token: string, handover?: Handover): Promise<boolean> {
    const keys = handover ? [key, handover.queueKey, ...handover.outcomes.map(([where]) => where)] : [key];
    const args = handover ? [token, ...handover.outcomes.map(([, outcome]) => outcome), ...handover.served] : [token];
    return (await this.#call(() => this.#scripts.release.exec(keys, args), Number.isInteger, true)) === 1;
  }

  read(...keys: string[]): Promise<(string | null)[]> {
    return this.#call(() => this.#redis.mget(...keys) as Promise<(string | null)[]>, Array.isArray);
  }

  async #call<T>(send: () => Promise<T>, isReply: (reply: unknown) => boolean, always = false): Promise<T> {
    if (!always && this.#breaker.paused) throw new RedisUnavailable('Redis was silent just now', false);
    const attempt = this.#borrowed ? () => inTime(send()) : send;
    try {
      const reply = await this.#breaker.watch(attempt().catch(attempt));
      if (!isReply(reply)) throw new Error('not an answer from Upstash');
      return reply;
    } catch (thrown) {
      const { message, cause } = thrown as Error & { cause?: { code?: string } };
      // Upstash's messages end with the whole command, the token included.
      const why = cause?.code ?? message.split(', command was:')[0];
      throw new RedisUnavailable(`Redis is unavailable: ${why}`, true);
    }
  }
}

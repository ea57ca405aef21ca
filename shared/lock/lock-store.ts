import { Redis } from '@upstash/redis';
import { ACQUIRE, TOKEN_PREFIX } from './acquire-script.js';
import { Breaker } from './breaker.js';
import { RELEASE } from './release-script.js';
import { RENEW } from './renew-script.js';
import { within } from './timers.js';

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
  /** False if nothing was sent. */
  declare readonly maybeActed: boolean;

  constructor(message: string, maybeActed: boolean) {
    super(message);
    this.maybeActed = maybeActed;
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

type Script = ReturnType<UpstashClient['createScript']>;

export const newToken = (): string => TOKEN_PREFIX + crypto.randomUUID();

export const connectRedis = (server: RedisOptions): UpstashClient =>
  new Redis({
    url: server.url,
    token: server.token,
    // The client's own retries take seconds, and a plain signal would turn a timeout into a null reply.
    retry: false,
    signal: () => AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    enableAutoPipelining: false,
    automaticDeserialization: false,
    responseEncoding: false,
    enableTelemetry: false,
  });

/** The lock's calls to Upstash, each one round trip and each safe to send twice. */
export class LockStore {
  readonly #redis: UpstashClient;
  readonly #acquire: Script;
  readonly #renew: Script;
  readonly #release: Script;
  readonly #breaker: Breaker;

  constructor(options: RedisOptions | ClientOptions) {
    const { redis, maxPauseMs = DEFAULT_MAX_PAUSE_MS } = options as Partial<ClientOptions>;
    this.#breaker = new Breaker(FIRST_PAUSE_MS, maxPauseMs);
    const client = redis ?? connectRedis(options as RedisOptions);
    this.#redis = client;
    this.#acquire = client.createScript(ACQUIRE);
    this.#renew = client.createScript(RENEW);
    this.#release = client.createScript(RELEASE);
  }

  /** The waiting entries if the caller now holds the lock, or undefined if someone else does. */
  async acquire(key: string, token: string, leaseMs: number, join?: QueueEntry): Promise<string[] | undefined> {
    const keys = join ? [key, join.queueKey] : [key];
    const args = join ? [token, leaseMs, join.entry, join.arrivalMs] : [token, leaseMs];
    const [held, ...waiting] = await this.#call(
      () => this.#acquire.exec(keys, args.map(String)) as Promise<[number, ...string[]]>,
      Array.isArray,
    );
    return held === 1 ? waiting : undefined;
  }

  /** False if the lock is gone or has another holder. */
  renew(key: string, token: string, leaseMs: number): Promise<boolean> {
    return this.#asHolder(this.#renew, [key], [token, `${leaseMs}`]);
  }

  /** False if the lease had run out. */
  release(key: string, token: string, handover?: Handover): Promise<boolean> {
    const keys = handover ? [key, handover.queueKey, ...handover.outcomes.map(([where]) => where)] : [key];
    const args = handover ? [token, ...handover.outcomes.map(([, outcome]) => outcome), ...handover.served] : [token];
    return this.#asHolder(this.#release, keys, args);
  }

  read(...keys: string[]): Promise<(string | null)[]> {
    return this.#call(() => this.#redis.mget(...keys) as Promise<(string | null)[]>, Array.isArray);
  }

  /** Tells whether the caller held the lock. A holder's calls are sent even while the breaker is paused. */
  async #asHolder(script: Script, keys: string[], args: string[]): Promise<boolean> {
    return (await this.#call(() => script.exec(keys, args), Number.isInteger, true)) === 1;
  }

  async #call<T>(send: () => Promise<T>, isReply: (reply: unknown) => boolean, always?: boolean): Promise<T> {
    if (!always && this.#breaker.paused) throw new RedisUnavailable('Redis was silent just now', false);
    // A caller's own client may have no timeout, and may retry for seconds.
    const attempt = () => within(REQUEST_TIMEOUT_MS, send());
    try {
      const reply = await this.#breaker.watch(attempt().catch(attempt));
      if (!isReply(reply)) throw new Error('not an Upstash reply');
      return reply;
    } catch (thrown) {
      const { message, cause } = thrown as Error & { cause?: { code?: string } };
      // Upstash's messages end with the whole command, the token included.
      const why = cause?.code ?? message.split(', command was:')[0];
      throw new RedisUnavailable(`Redis is unavailable: ${why}`, true);
    }
  }
}

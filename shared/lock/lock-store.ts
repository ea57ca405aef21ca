import { Redis } from '@upstash/redis';
import { ACQUIRE, TOKEN_PREFIX } from './acquire-script.js';
import { Breaker } from './breaker.js';
import { RedisUnavailable } from './errors.js';
import { RELEASE } from './release-script.js';
import { RENEW } from './renew-script.js';
import { within } from './timers.js';

const REQUEST_TIMEOUT_MS = 600;
const FIRST_PAUSE_MS = 5_000;
const DEFAULT_MAX_PAUSE_MS = 30_000;
const MAX_DOUBTS = 1_000;

/** With this first line, Upstash locks only a script's own keys while it runs, and not the whole database. */
export const KEY_LOCKING = '#!lua flags=allow-key-locking';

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

/** Where the locks are kept. */
export interface Store extends Pick<LockStore, 'acquire' | 'renew' | 'release' | 'read' | 'afterDoubt'> {
  /** For a store that knows of a loss before a renewal would find it. */
  onLoss?(keys: string[], listener: () => void): void;
}

type Script = (keys: string[], args: string[]) => Promise<unknown>;

export const newToken = (): string => TOKEN_PREFIX + crypto.randomUUID();

/** Upstash's messages end with the whole command, the token included. */
const withoutCommand = ({ message }: Error): string => message.split(', command was:')[0] as string;

const connectRedis = (server: RedisOptions): UpstashClient =>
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
  /** By token: settles once every sending of an acquire that went unanswered has ended. */
  readonly #doubts = new Map<string, Promise<unknown>>();
  #keyLocking = true;

  constructor(options: RedisOptions | ClientOptions) {
    const { redis, maxPauseMs = DEFAULT_MAX_PAUSE_MS } = options as Partial<ClientOptions>;
    this.#breaker = new Breaker(FIRST_PAUSE_MS, maxPauseMs);
    this.#redis = redis ?? connectRedis(options as RedisOptions);
    this.#acquire = this.#script(ACQUIRE);
    this.#renew = this.#script(RENEW);
    this.#release = this.#script(RELEASE);
  }

  /** The waiting entries if the caller now holds every lock, or undefined if someone else holds one. */
  async acquire(locks: string[], token: string, leaseMs: number, join?: QueueEntry): Promise<string[] | undefined> {
    const keys = join ? [...locks, join.queueKey] : locks;
    const args = join ? [token, leaseMs, join.entry, join.arrivalMs] : [token, leaseMs];
    const send = () => this.#acquire(keys, args.map(String)) as Promise<[number, ...string[]]>;
    const [held, ...waiting] = await this.#call(send, Array.isArray, { onDoubt: (sent) => this.#doubt(token, sent) });
    return held === 1 ? waiting : undefined;
  }

  /** False if a lock is gone or has another holder. */
  renew(locks: string[], token: string, leaseMs: number): Promise<boolean> {
    return this.#asHolder(this.#renew, locks, [token, `${leaseMs}`]);
  }

  /** False if the lease had run out. */
  release(locks: string[], token: string, handover?: Handover): Promise<boolean> {
    if (!handover?.served.length) return this.#asHolder(this.#release, locks, [token]);
    const keys = [...locks, handover.queueKey, ...handover.outcomes.map(([where]) => where)];
    const args = [token, ...handover.outcomes.map(([, outcome]) => outcome), ...handover.served];
    return this.#asHolder(this.#release, keys, args);
  }

  /**
   * For a caller that has finished with its token. If an acquire of its went unanswered, that may have taken the lock,
   * or may yet: a caller's own client retries for seconds. So `cleanUp` runs now, and again once those have ended.
   */
  afterDoubt(token: string, cleanUp: () => Promise<unknown>): void {
    const doubt = this.#doubts.get(token);
    this.#doubts.delete(token);
    if (doubt) void Promise.all([cleanUp(), doubt.then(cleanUp)]);
  }

  read(...keys: string[]): Promise<(string | null)[]> {
    return this.#call(() => this.#redis.mget(...keys) as Promise<(string | null)[]>, Array.isArray);
  }

  #doubt(token: string, sent: Promise<unknown>): void {
    this.#doubts.set(token, Promise.allSettled([this.#doubts.get(token), sent]));
    // Not every caller asks afterwards, so the oldest make room.
    if (this.#doubts.size > MAX_DOUBTS) this.#doubts.delete(this.#doubts.keys().next().value as string);
  }

  /** Sends a script with key locking, until the server refuses that, as stock Redis does. */
  #script(text: string): Script {
    const [plain, flagged] = [this.#redis.createScript(text), this.#redis.createScript(KEY_LOCKING + text)];
    return async (keys, args) => {
      if (!this.#keyLocking) return plain.exec(keys, args);
      return flagged.exec(keys, args).catch((error: Error) => {
        // Redis before 7 knows no such line at all. Either way, nothing has run.
        if (!/shebang|compiling script/.test(withoutCommand(error))) throw error;
        this.#keyLocking = false;
        return plain.exec(keys, args);
      });
    };
  }

  /** Tells whether the caller held the lock. A holder's calls are sent even while the breaker is paused. */
  async #asHolder(script: Script, keys: string[], args: string[]): Promise<boolean> {
    return (await this.#call(() => script(keys, args), Number.isInteger, { always: true })) === 1;
  }

  async #call<T>(
    send: () => Promise<T>,
    isReply: (reply: unknown) => boolean,
    { always, onDoubt }: { always?: boolean; onDoubt?(sent: Promise<T>): void } = {},
  ): Promise<T> {
    if (!always && this.#breaker.paused) throw new RedisUnavailable('Redis was silent just now', false);
    const attempt = (): Promise<T> => {
      const sent = send();
      // A caller's own client may have no timeout, and may retry for seconds.
      return within(REQUEST_TIMEOUT_MS, sent).catch((error) => {
        onDoubt?.(sent);
        throw error;
      });
    };
    try {
      const reply = await this.#breaker.watch(attempt().catch(attempt));
      if (isReply(reply)) return reply;
      onDoubt?.(Promise.resolve(reply));
      throw new Error('not an Upstash reply');
    } catch (thrown) {
      const error = thrown as Error & { cause?: { code?: string } };
      throw new RedisUnavailable(`Redis is unavailable: ${error.cause?.code ?? withoutCommand(error)}`, true);
    }
  }
}

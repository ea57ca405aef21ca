import { type Ending, type Guarding, type Report, type Submission, Turn } from './combining-lock.js';
import { guard } from './guard.js';
import { hold, type Lease } from './lease.js';
import { type ClientOptions, LockStore, type RedisOptions } from './lock-store.js';
import { type LockMiddleware, type MiddlewareOptions, middleware } from './middleware.js';
import { checkKey, checkOptions, checkWork, demand, type LockOptions } from './options.js';

export { GuardRefused, LeaseLost, LockTimeout } from './errors.js';
export type { GuardClient, GuardTimes } from './guard.js';
export { RedisUnavailable } from './lock-store.js';
export type { LeaseContext } from './middleware.js';
export type { LockTimes } from './options.js';
export type {
  ClientOptions,
  Ending,
  Lease,
  LockMiddleware,
  LockOptions,
  MiddlewareOptions,
  RedisOptions,
  Report,
  Submission,
};

type Defaulted = 'secret' | 'arrivalMs' | 'leaseMs' | 'waitMs';

/** `arrivalMs` is now by default. Without a `secret`, anyone who can write to Redis can queue a task. */
export type CombineOptions<Task, Outcome> = Omit<Submission<Task, Outcome>, Defaulted> &
  Partial<Pick<Submission<Task, Outcome>, Defaulted>>;

export interface Lock {
  /**
   * A middy middleware that holds the lock around the handler, which gets `context.lease`. Add it last: when a later
   * middleware answers early, the lock stays taken until its lease runs out or this instance is next invoked.
   */
  // biome-ignore lint/suspicious/noExplicitAny: `key` can read an event whose type was not given
  middleware<Event = any>(options: MiddlewareOptions<Event>): LockMiddleware<Event>;
  /**
   * Runs `work` under the lock and releases it in `finally`. Throws `LockTimeout` or `RedisUnavailable` without having
   * run it. A lease can run out and Redis can lose a key, so what must never happen twice needs `lease.guard`.
   */
  withLock<T>(key: string, work: (lease: Lease) => Promise<T>, options?: LockOptions): Promise<T>;
  /** Leaves a task for whoever holds the lock next, who runs all that wait in one go. */
  combine<Task, Outcome>(options: CombineOptions<Task, Outcome>): Promise<Ending<Outcome> & Report>;
}

/** A lock on Upstash Redis, from its URL and token or from a client that you already have. */
export function createLock(connection: RedisOptions | ClientOptions): Lock {
  const { url, token, redis } = (connection ?? {}) as Partial<RedisOptions & ClientOptions>;
  demand(redis ? redis.createScript : url && token, 'The options', '{url, token} or {redis}');
  const store = new LockStore(connection);
  return {
    middleware: (options) => middleware(store, options),
    async withLock(key, work, options = {}) {
      checkWork(work);
      const { lease, finish } = await hold(store, checkKey(key), checkOptions(options));
      try {
        return await work(lease);
      } finally {
        await finish();
      }
    },
    async combine<Task, Outcome>(options: CombineOptions<Task, Outcome>) {
      const { secret = '', arrivalMs = Date.now() } = options;
      const [key, times] = [checkKey(options.key), checkOptions(options)];
      checkWork(options.work);
      demand(Number.isFinite(+arrivalMs), 'arrivalMs', 'a number');
      const lease: Guarding = { guard: (client, own) => guard(client, key, times.leaseMs, Infinity, own) };
      const turn = new Turn<Task, Outcome>(store, { ...options, ...times, key, secret, arrivalMs });
      while (await turn.take()) {
        let outcomes: Outcome[] = [];
        try {
          const given = await options.work(turn.tasks, lease);
          // Without an outcome a task stays queued, so finished work would be run again and again.
          demand(Array.isArray(given) && !given.includes(undefined as never), "work's result", 'a list of outcomes');
          outcomes = given;
        } finally {
          await turn.release(outcomes);
        }
      }
      return { ...turn.ending, ...turn.report };
    },
  };
}

import { type CombineOptions, combine } from './combine.js';
import type { Ending, Report } from './combining-lock.js';
import { type EventOptions, emitter } from './events.js';
import { withLock } from './hold.js';
import { checkKeys, type Key } from './keys.js';
import { type Lease, scope } from './lease.js';
import type { Store } from './lock-store.js';
import { type HttpEvent, type LockMiddleware, type MiddlewareOptions, middleware } from './middleware.js';
import { type CallOptions, checkFunction, checkOptions, deadlineOf } from './options.js';
import { type SqsHandler, type SqsOptions, type SqsRecord, sqsBatch } from './sqs-batch.js';

export interface Lock {
  /**
   * A middy middleware that holds the lock around the handler, which gets `context.lease`, and `context.db` with
   * `postgres`. Add it last. For an event that is not API Gateway's, give `key`'s parameter its type.
   */
  middleware<Event = HttpEvent, Db = unknown>(options: MiddlewareOptions<Event, Db>): LockMiddleware<Event, Db>;
  /**
   * Runs `work` under the lock and releases it in `finally`. Throws `LockTimeout` or `RedisUnavailable` without having
   * run it. Redis can lose a key, so what must never happen twice needs `postgres` or `lease.guard`.
   */
  withLock<T, Db = unknown>(key: Key, work: (lease: Lease<Db>) => T, options?: CallOptions<Db>): Promise<Awaited<T>>;
  /** A handler for SQS that runs each record under its own lock, in order, and names the records that are not done. */
  sqsBatch<Message extends SqsRecord = SqsRecord, Db = unknown>(
    options: SqsOptions<Message, Db>,
    work: (record: Message, lease: Lease<Db>) => unknown,
  ): SqsHandler<Message>;
  /** Leaves a task for whoever holds the lock next, who runs all that wait in one go. */
  combine<Task, Outcome, Db = unknown>(options: CombineOptions<Task, Outcome, Db>): Promise<Ending<Outcome> & Report>;
}

/** The lock on a store: Redis, or memory. */
export function lockOn(store: Store, { onEvent }: EventOptions): Lock {
  if (onEvent !== undefined) checkFunction(onEvent, 'onEvent');
  const site = { store, emit: emitter(onEvent) };
  // Before Node 24, only promises made after the scope's first use are followed.
  scope.run(null, () => {});
  return {
    middleware: (options) => middleware(site, options),
    async withLock<T, Db>(key: Key, work: (lease: Lease<Db>) => T, options: CallOptions<Db> = {}): Promise<Awaited<T>> {
      checkFunction(work, 'work');
      return withLock(site, checkKeys(key), checkOptions(options, ['context']), deadlineOf(options.context), work);
    },
    sqsBatch: (options, work) => sqsBatch(site, options, work),
    combine: (options) => combine(site, options),
  };
}

import type { EventOptions } from './events.js';
import { type Lock, lockOn } from './lock.js';
import { type ClientOptions, LockStore, type RedisOptions } from './lock-store.js';
import { checkNames, demand } from './options.js';

export type { CombineOptions } from './combine.js';
export type { Ending, Report } from './combining-lock.js';
export { CommitUnknown, GuardRefused, LeaseLost, LockReentered, LockTimeout, RedisUnavailable } from './errors.js';
export type { LockEvent } from './events.js';
export type { GuardClient, GuardTimes } from './guard.js';
export { type Key, lockKey } from './keys.js';
export type { Lease } from './lease.js';
export type { HttpEvent, LeaseContext, LockMiddleware, MiddlewareOptions } from './middleware.js';
export type { CallOptions, LockOptions, LockTimes } from './options.js';
export type { SqsHandler, SqsOptions, SqsRecord } from './sqs-batch.js';
export type { ClientOptions, Lock, RedisOptions };

/** As the environment gives them. A missing one is a `TypeError`. */
type Credentials = Omit<RedisOptions, 'url' | 'token'> & Record<'url' | 'token', string | undefined>;

/** A lock on Upstash Redis, from its URL and token or from a client that you already have. */
export function createLock(options: (Credentials | ClientOptions) & EventOptions): Lock {
  const { url, token, redis } = (options ?? {}) as Partial<RedisOptions & ClientOptions>;
  demand(redis ? redis.createScript : url && token, 'The options', '{url, token} or {redis}');
  checkNames(options, ['url', 'token', 'redis', 'maxPauseMs', 'onEvent']);
  return lockOn(new LockStore(options as RedisOptions | ClientOptions), options);
}

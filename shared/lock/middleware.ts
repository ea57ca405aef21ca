import { type Holding, hold, type Lease } from './lease.js';
import type { LockStore } from './lock-store.js';
import { checkDuration, checkKey, checkOptions, type LockOptions } from './options.js';
import { countdown, within } from './timers.js';

/** The end of an invocation, which is kept for its answer and not spent on a release. */
const ANSWER_MS = 50;

type ContextText = 'functionName' | 'functionVersion' | 'invokedFunctionArn' | 'memoryLimitInMB' | 'awsRequestId';

/** Lambda's context as middy requires it, spelled out so that these types need no other package. */
export interface LambdaContext extends Record<ContextText | 'logGroupName' | 'logStreamName', string> {
  callbackWaitsForEmptyEventLoop: boolean;
  getRemainingTimeInMillis(): number;
  done(error?: Error, result?: unknown): void;
  fail(error: Error | string): void;
  succeed(result: unknown): void;
}

export interface LeaseContext extends LambdaContext {
  lease: Lease;
}

export interface MiddlewareOptions<Event> extends LockOptions {
  key: string | ((event: Event, context: LambdaContext) => string | Promise<string>);
  /**
   * Repeat middy's option here if you also give middy a `timeoutEarlyResponse`. A middleware can tell that response
   * from the handler's own only by when it comes.
   */
  timeoutEarlyInMillis?: number;
}

interface Request<Event> {
  event: Event;
  context: LeaseContext;
  error?: unknown;
}

export type LockMiddleware<Event> = Record<'before' | 'after' | 'onError', (request: Request<Event>) => Promise<void>>;

export function middleware<Event>(store: LockStore, given: MiddlewareOptions<Event>): LockMiddleware<Event> {
  const { key, timeoutEarlyInMillis = 5 } = given;
  const options = checkOptions(given, true);
  if (typeof key !== 'function') checkKey(key);
  checkDuration(timeoutEarlyInMillis, 'timeoutEarlyInMillis');
  const open = new WeakMap<Request<Event>, Holding & { leftMs(): number }>();
  let previous: Request<Event> | undefined;

  async function end(request: Request<Event>): Promise<void> {
    const holding = open.get(request);
    if (!holding) return;
    open.delete(request);
    const spareMs = holding.leftMs() - timeoutEarlyInMillis - ANSWER_MS;
    const error = request.error as { name?: string; cause?: { package?: string } } | undefined;
    // After middy's early timeout the handler is still running, so the lock must not pass to another yet.
    if (spareMs <= 0 || (error?.name === 'TimeoutError' && error.cause?.package === '@middy/core')) {
      return holding.abandon('the invocation is out of time');
    }
    // A slow release must not turn finished work into a timeout.
    await within(spareMs, holding.finish()).catch(() => {});
  }

  return {
    async before(request) {
      const { event, context } = request;
      const leftMs = countdown(context.getRemainingTimeInMillis?.() ?? Infinity);
      // When a later middleware answers early, middy calls none of our hooks, and only the request shows it.
      if (previous && 'earlyResponse' in previous) await end(previous);
      const ended = (): boolean => 'earlyResponse' in request || request.error !== undefined;

      const name = checkKey(typeof key === 'function' ? await key(event, context) : key);
      // The wait leaves the handler a whole lease, or half of the time if that is less.
      const mayWaitMs = Math.floor(Math.max(leftMs() - options.leaseMs, leftMs() / 2, 0));
      const waitMs = Math.min(options.waitMs, mayWaitMs);
      const holding = await hold(store, name, { ...options, waitMs }, { leftMs, ended });
      open.set(request, { ...holding, leftMs });
      previous = request;
      context.lease = holding.lease;
    },
    after: end,
    onError: end,
  };
}

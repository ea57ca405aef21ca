import { type Held, hold } from './hold.js';
import { checkKeys, type Key } from './keys.js';
import { ANSWER_MS, type Holding, type Lease, type Site, scope } from './lease.js';
import { checkDuration, checkOptions, deadlineOf, type LockOptions } from './options.js';
import { within } from './timers.js';

type ContextText = 'functionName' | 'functionVersion' | 'invokedFunctionArn' | 'memoryLimitInMB' | 'awsRequestId';

/** Lambda's context as middy requires it, spelled out so that these types need no other package. */
export interface LambdaContext extends Record<ContextText | 'logGroupName' | 'logStreamName', string> {
  callbackWaitsForEmptyEventLoop: boolean;
  getRemainingTimeInMillis(): number;
  done(error?: Error, result?: unknown): void;
  fail(error: Error | string): void;
  succeed(result: unknown): void;
}

export interface LeaseContext<Db = unknown> extends LambdaContext {
  lease: Lease<Db>;
  /** With `postgres`, the client of the guarded transaction. */
  db: Db;
}

/** What a key can read of an event whose type was not given: the parts of API Gateway's that carry ids. */
export type HttpEvent = Partial<
  Record<'pathParameters' | 'queryStringParameters' | 'headers', Record<string, string | undefined> | null>
>;

export interface MiddlewareOptions<Event, Db = unknown> extends LockOptions<Db> {
  key: Key | ((event: Event, context: LambdaContext) => Key | Promise<Key>);
  /**
   * Repeat middy's option here if you also give middy a `timeoutEarlyResponse`. A middleware can tell that response
   * from the handler's own only by when it comes.
   */
  timeoutEarlyInMillis?: number;
}

interface Request<Event = unknown, Db = unknown> {
  event: Event;
  context: LeaseContext<Db>;
  response?: unknown;
  error?: unknown;
}

export type LockMiddleware<Event, Db = unknown> = Record<
  'before' | 'after' | 'onError',
  (request: Request<Event, Db>) => Promise<void>
>;

/** What each request holds, by middleware, outermost first. */
const requests = new WeakMap<Request, Map<object, Held>>();

/** Callers outside Lambda may share one context. All but the first get a copy, so that none sees another's `db`. */
function unshared(context: LeaseContext): LeaseContext {
  if (!context.lease) return context;
  const copy = Object.create(Object.getPrototypeOf(context), Object.getOwnPropertyDescriptors(context));
  if (copy.db === copy.lease.db) delete copy.db;
  return copy;
}

/** middy has no hook around the handler and none after an early answer, but it goes through the request for both. */
function watch(request: Request): Map<object, Held> {
  const stack = new Map<object, Held>();
  const innermost = (): Holding | undefined => [...stack.values()].at(-1)?.holding;
  let [context, response] = [unshared(request.context), request.response];
  requests.set(request, stack);
  Object.defineProperties(request, {
    // middy reads this as it calls the handler, so a lock that the handler takes knows of ours.
    context: {
      get() {
        if (stack.size > 0) scope.enterWith(innermost() as Holding);
        return context;
      },
      set: (value) => (context = value),
    },
    // middy sets this right after an early answer, and then calls none of our hooks.
    response: {
      get: () => response,
      set(value) {
        response = value;
        if (!('earlyResponse' in request) || stack.size === 0) return;
        const uncommitted = request.error === undefined && innermost()?.transaction;
        for (const { holding, release } of stack.values()) void holding.fail(request.error).then(release);
        stack.clear();
        if (!uncommitted) return;
        // The answer would go out as if the work had been committed. middy 6 would send it even after an error.
        delete request.earlyResponse;
        throw new TypeError('A lock with postgres must be added after any middleware that answers early.');
      },
    },
  });
  return stack;
}

const isEarlyTimeout = (error: unknown): boolean =>
  (error as Error | undefined)?.name === 'TimeoutError' &&
  (error as { cause?: { package?: string } }).cause?.package === '@middy/core';

export function middleware<Event, Db>(site: Site, options: MiddlewareOptions<Event, Db>): LockMiddleware<Event, Db> {
  const settings = checkOptions(options, ['key', 'timeoutEarlyInMillis']);
  const { key, timeoutEarlyInMillis = 5 } = options;
  if (typeof key !== 'function') checkKeys(key);
  checkDuration(timeoutEarlyInMillis, 'timeoutEarlyInMillis');

  async function end(request: Request, returned: boolean): Promise<void> {
    const held = requests.get(request)?.get(hooks);
    if (!held) return;
    requests.get(request)?.delete(hooks);
    const { holding, release } = held;
    const spareMs = (): number => holding.deadlineMs() - timeoutEarlyInMillis - ANSWER_MS;
    // After middy's early timeout the handler is still running, so the lock must not pass to another yet.
    if (spareMs() <= 0 || isEarlyTimeout(request.error)) {
      const lost = holding.abandon('the invocation is out of time');
      if (returned && holding.transaction) throw lost;
      return;
    }
    try {
      await (returned ? holding.commit() : holding.fail(request.error));
    } finally {
      // A slow release must not turn finished work into a timeout.
      await within(spareMs(), release()).catch(() => {});
    }
  }

  const hooks: LockMiddleware<Event, Db> = {
    async before(request) {
      const { event, context } = request;
      const deadlineMs = deadlineOf(context);
      const keys = checkKeys(typeof key === 'function' ? await key(event, context) : key);
      const held = await hold(site, keys, settings, deadlineMs);
      (requests.get(request) ?? watch(request)).set(hooks, held);
      request.context.lease = held.holding.lease;
      if (held.holding.transaction) request.context.db = held.holding.lease.db;
    },
    after: (request) => end(request, true),
    onError: (request) => end(request, false),
  };
  return hooks;
}

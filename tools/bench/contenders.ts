import { setTimeout as sleep } from 'node:timers/promises';
import middy from '@middy/core';
import { Lock } from '@upstash/lock';
import { Redis as Upstash } from '@upstash/redis';
import { Redis } from 'ioredis';
import pg from 'pg';
import { Mutex, TimeoutError } from 'redis-semaphore';
import { plan } from '../../shared/approvals/plan.js';
import { quotaLock } from '../../shared/approvals/quota-lock.js';
import type { Task } from '../../shared/approvals/round.js';
import { commitRound } from '../../shared/approvals/transaction.js';
import type { Answer, Command } from '../../shared/contract/command.js';
import { DatabaseUnavailable } from '../../shared/platform/db/database.js';
import { type Environment, readConfig } from '../../shared/platform/settings.js';
import { createTelemetry } from '../../shared/platform/telemetry.js';
import { connectReview } from '../../shared/services.js';
import { lambdaContext } from '../../test/support/events.js';
import { LOOPBACK } from '../local/loopback.js';
import { approveByFunction } from './postgres-function.js';
import { DELAY_MS } from './rig.js';

const PATIENCE_MS = 10_000;

export const CONTENDERS = [
  'checklock',
  'upstash-lock',
  'upstash-lock-tuned',
  'redis-semaphore',
  'postgres-transaction',
  'postgres-function',
  'setnx-sleep',
] as const;

export type Contender = (typeof CONTENDERS)[number];

/** Resolves false if the caller gave up. `retryDelayMs` is for upstash-lock-tuned. */
type Approve = (command: Command, retryDelayMs: number) => Promise<boolean>;

export interface Caller {
  approve: Record<Contender, Approve>;
  /** Opens the contender's connections and fills their caches, as in a warm Lambda. It changes nothing. */
  warm(contender: Contender, command: Command): Promise<unknown>;
  stop(): Promise<unknown>;
}

const allApproved = ({ results }: Pick<Answer, 'results'>): boolean =>
  results.every(({ outcome }) => outcome === 'approved');

/** Stands for one Lambda instance: it shares no connection, queue or cache with any other. */
export function createCaller(index: number, settings: Environment, redisPort: number): Caller {
  const url = `${settings.UPSTASH_REDIS_REST_URL}/?caller=${index}`;
  const config = readConfig({ ...settings, UPSTASH_REDIS_REST_URL: url, DATABASE_POOL_SIZE: '1' });
  // One process would write the logs of all the callers.
  const review = connectReview(config, { ...createTelemetry({ ...config, LOG_LEVEL: 'SILENT' }), measure() {} });
  const upstash = new Upstash({ url, token: config.UPSTASH_REDIS_REST_TOKEN, enableAutoPipelining: false });
  // @upstash/lock is typed against the client's CommonJS build.
  const lockClient = upstash as never;
  const redis = new Redis(redisPort, LOOPBACK, { lazyConnect: true });
  const bare = new pg.Pool({ connectionString: config.DATABASE_URL, max: 1, idleTimeoutMillis: 0 }).on(
    'error',
    () => {},
  );

  const handler = middy<Command, Answer>({ timeoutEarlyInMillis: 0 })
    .use(quotaLock({ review, submit: (command: Command, decide) => decide(command) }))
    .handler(async (_command, { decided }): Promise<Answer> => decided);

  /** checklock's plan and transaction, under some other lock. `acquire` gives the release, or nothing. */
  const under =
    (acquire: (key: string, retryDelayMs: number) => Promise<(() => Promise<unknown>) | undefined>): Approve =>
    async (command, retryDelayMs) => {
      const [task] = (await plan(review, command, Infinity)).tasks as [Task];
      const release = await acquire(task.lockKey as string, retryDelayMs);
      if (!release) return false;
      try {
        return await commitPatiently(task);
      } finally {
        await release();
      }
    };

  /** A crowd on one row can pass the transaction's own time bounds; a peer gets the 10 s that checklock has. */
  async function commitPatiently(task: Task): Promise<boolean> {
    for (const end = performance.now() + PATIENCE_MS; performance.now() < end; ) {
      const verdicts = await commitRound(review.db, [task]).catch((error) => {
        if (!(error instanceof DatabaseUnavailable) || error.maybeCommitted) throw error;
      });
      if (verdicts) return verdicts.every((verdict) => !verdict.cause && allApproved(verdict));
    }
    return false;
  }

  const take = async (lock: Lock) => ((await lock.acquire()) ? () => lock.release() : undefined);

  const approve: Caller['approve'] = {
    checklock: async (command) => allApproved(await handler(command, lambdaContext() as never)),
    'upstash-lock': under((id) => take(new Lock({ id, redis: lockClient }))),
    'upstash-lock-tuned': under((id, delay) => {
      const attempts = Math.ceil(PATIENCE_MS / (delay + 2 * DELAY_MS));
      return take(new Lock({ id, redis: lockClient, retry: { attempts, delay } }));
    }),
    'redis-semaphore': under((key) => {
      const mutex = new Mutex(redis, key);
      return mutex.acquire().then(
        () => () => mutex.release(),
        (error) => (error instanceof TimeoutError ? undefined : Promise.reject(error)),
      );
    }),
    'postgres-transaction': under(async () => async () => {}),
    'postgres-function': async (command) => (await approveByFunction(bare, command)) === 'approved',
    'setnx-sleep': under(async (key) => {
      for (let tries = 0; tries < 61; tries++) {
        if (await upstash.setnx(key, 1)) return upstash.expire(key, 120).then(() => () => upstash.del(key));
        if ((await upstash.ttl(key)) === -1) await upstash.expire(key, 1);
        await sleep(2_000);
      }
    }),
  };

  return {
    approve,
    async warm(contender, command) {
      // A call that is rolled back, since a connection's first call plans the statements.
      if (contender === 'postgres-function') {
        if (bare.totalCount > 0) return;
        await bare.query('BEGIN');
        await approveByFunction(bare, command);
        return bare.query('ROLLBACK');
      }
      await (contender === 'redis-semaphore' ? redis.ping() : upstash.ping());
      return handler({ ...command, dryRun: true }, lambdaContext() as never);
    },
    stop: () => Promise.all([review.db.end(), bare.end(), redis.disconnect()]),
  };
}

import type { HealthRecord } from './contract/records.js';
import type { LockStore } from './lock/lock-store.js';
import type { Review } from './services.js';
import { readIndexState } from './solr/index-queue.js';

const stateOf = (probe: Promise<unknown>): Promise<'ok' | 'down'> =>
  probe.then(
    () => 'ok',
    () => 'down',
  );

/** Anyone may call this route, and each call to Upstash is billed. */
const REDIS_STATE_KEPT_MS = 10_000;
const redisStates = new WeakMap<LockStore, { at: number; state: Promise<'ok' | 'down'> }>();

function redisState(locks: LockStore): Promise<'ok' | 'down'> {
  const last = redisStates.get(locks);
  if (last && Date.now() - last.at < REDIS_STATE_KEPT_MS) return last.state;
  const state = stateOf(locks.read('checklock:health'));
  redisStates.set(locks, { at: Date.now(), state });
  return state;
}

export async function getHealth({ db, locks, solr: index }: Review): Promise<HealthRecord> {
  const [redis, solr, state] = await Promise.all([
    redisState(locks),
    index ? stateOf(index.versions(['health'])) : ('off' as const),
    index ? readIndexState(db) : db.query('SELECT FROM installation').then(() => null),
  ]);
  return {
    status: redis === 'down' || solr === 'down' ? 'degraded' : 'ok',
    database: 'ok',
    redis,
    solr,
    index: state,
  };
}

import { LockReentered, LockTimeout, RedisUnavailable } from './errors.js';
import { enclosing, type Holding, type Lease, openLease, runUnder, type Site } from './lease.js';
import { newToken } from './lock-store.js';
import { longestWaitMs, type Settings } from './options.js';
import { pace } from './pacing.js';
import { type Grant, termMs } from './term.js';
import { countdown } from './timers.js';

export interface Held<Db = unknown> {
  holding: Holding<Db>;
  /** It never fails: the lease frees a lock whose release does. */
  release(): Promise<void>;
}

/** Refuses keys that the caller holds, and returns the earlier of its own deadline and that of an enclosing lock. */
export function admit(keys: string[], deadlineMs: () => number): () => number {
  const outer = enclosing();
  const again = keys.find((key) => outer?.lease.keys.includes(key));
  if (again) throw new LockReentered(`${again} is already held by this caller, who would wait for itself.`);
  return outer ? () => Math.min(deadlineMs(), outer.deadlineMs()) : deadlineMs;
}

/** Waits for all the keys at once, so that two callers can never each have a part of what the other needs. */
async function acquire(
  { store, emit }: Site,
  keys: string[],
  token: string,
  { leaseMs, waitMs, required }: Settings,
  deadlineMs: () => number,
): Promise<Grant> {
  const mayWaitMs = Math.min(waitMs, longestWaitMs(deadlineMs(), leaseMs));
  const pacing = pace(mayWaitMs);
  try {
    for (;;) {
      const ms = termMs(leaseMs, deadlineMs());
      // Counted from before the request is sent, so that it never ends later here than in Redis.
      const leftMs = countdown(ms);
      if (await store.acquire(keys, token, ms)) return { keys, token, leftMs, waitedMs: pacing.elapsedMs() };
      if (pacing.expired()) throw new LockTimeout(`${keys.join(' or ')} was still held after ${mayWaitMs} ms.`);
      await pacing.pause();
    }
  } catch (error) {
    emit({ type: 'missed', keys, error: error as LockTimeout | RedisUnavailable });
    if (required || !(error instanceof RedisUnavailable)) throw error;
    return { keys, token, waitedMs: pacing.elapsedMs() };
  }
}

/** Takes the lock and opens its lease. The caller ends the holding, and then releases. */
export async function hold<Db>(
  site: Site,
  keys: string[],
  settings: Settings<Db>,
  ownDeadlineMs: () => number,
): Promise<Held<Db>> {
  const { store, emit } = site;
  const deadlineMs = admit(keys, ownDeadlineMs);
  const token = newToken();
  const free = (): Promise<unknown> => store.release(keys, token).catch(() => {});
  const grant = await acquire(site, keys, token, settings, deadlineMs).catch((error) => {
    store.afterDoubt(token, free);
    throw error;
  });

  const takenAt = performance.now();
  if (grant.leftMs) emit({ type: 'acquired', keys, waitedMs: grant.waitedMs });
  async function release(): Promise<void> {
    if (grant.leftMs) {
      await free();
      emit({ type: 'released', keys, heldMs: performance.now() - takenAt });
    }
    store.afterDoubt(token, free);
  }

  try {
    return { holding: await openLease(site, grant, settings, deadlineMs), release };
  } catch (error) {
    await release();
    throw error;
  }
}

export async function withLock<Db, T>(
  site: Site,
  keys: string[],
  settings: Settings<Db>,
  deadlineMs: () => number,
  work: (lease: Lease<Db>) => T,
): Promise<Awaited<T>> {
  const { holding, release } = await hold(site, keys, settings, deadlineMs);
  try {
    return await runUnder(holding, work);
  } finally {
    await release();
  }
}

import type { Command } from '../contract/command.js';
import type { Database } from '../platform/db/database.js';

/** Bounds how far the clock's estimate drifts, and how long a replaced secret stays in use. */
const KEEP_MS = 60_000;
const MAX_KEPT = 1_000;

/**
 * Added to the stored secret, which every copy of a database has too. A copy on the same server has another name or
 * other tables, and any other server, even one started from a snapshot, began at another microsecond.
 */
export const WHICH_DATABASE = `concat_ws('/', '', current_database(), 'installation'::regclass::oid,
  extract(epoch FROM pg_postmaster_start_time()))`;

export interface PlannedBatch {
  batchId: string;
  channelId: string;
  applicationIds: string[];
  /** The group that an approval by this user would charge, if any of the applications could be charged. */
  chargedGroupId: string | null;
}

/** What a plan is made from. */
export interface Facts {
  nowMs: number;
  secret: string;
  batches: PlannedBatch[];
}

type Read = { stored: Facts; which: string };

/** `readAt` is on `performance.now()`, and `wallMs` on the wall clock, which also runs while the process is frozen. */
type Kept = Facts & { readAt: number; wallMs: number };

const keptFor = new WeakMap<Database, Map<string, Kept>>();
const keyOf = ({ actor }: Command, batchId: string): string => `${actor.userId}\0${batchId}`;

/** Reads the facts, and keeps the user's group in each batch for `guessFacts`. */
export async function readFacts(db: Database, command: Command): Promise<Facts> {
  const kept = keptFor.get(db) ?? new Map<string, Kept>();
  keptFor.set(db, kept);
  if (kept.size > MAX_KEPT) kept.clear();
  if (command.batchId) kept.delete(keyOf(command, command.batchId));

  const values = [command.applicationIds, command.actor.userId];
  const [row] = await db.call<Read>(`SELECT read_plan($1, $2) AS stored, ${WHICH_DATABASE} AS which`, values);
  const { stored, which } = row as Read;
  const facts = { ...stored, secret: stored.secret + which };
  for (const batch of facts.batches.filter(({ chargedGroupId }) => chargedGroupId)) {
    const batches = [{ ...batch, applicationIds: [] }];
    kept.set(keyOf(command, batch.batchId), { ...facts, batches, readAt: performance.now(), wallMs: Date.now() });
  }
  return facts;
}

/** The facts without a read, if the command names a batch in which this instance has lately seen the user. */
export function guessFacts(db: Database, command: Command): Facts | undefined {
  const kept = command.batchId && keptFor.get(db)?.get(keyOf(command, command.batchId));
  if (!kept || Date.now() - kept.wallMs > KEEP_MS) return undefined;
  return {
    nowMs: kept.nowMs + performance.now() - kept.readAt,
    secret: kept.secret,
    batches: kept.batches.map((batch) => ({ ...batch, applicationIds: command.applicationIds })),
  };
}

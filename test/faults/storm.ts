import { setTimeout as sleep } from 'node:timers/promises';
import { FAULT_NAMES, FAULTS, type FaultName, kill, lockTaken } from './faults.js';
import type { Random } from './random.js';
import { DEFAULT_LEASE_MS, type Handler, SHORT_LEASE_MS, type Stage } from './rig/stage.js';
import { STANDING_LOCKS } from './sale.js';

/** This many faults may overlap. */
const LANES = 2;
const MAX_GAP_MS = 1_600;
/** Tries that a kind of fault gets to strike during a call, once the operations are done. */
const MAX_EXTRA_TRIES = 6;
const MAX_LAST_KILLS = 8;

export type Strikes = Record<FaultName, number>;

export const noStrikes = (): Strikes => Object.fromEntries(FAULT_NAMES.map((name) => [name, 0])) as Strikes;
export const neverStruck = (strikes: Strikes): FaultName[] => FAULT_NAMES.filter((name) => strikes[name] === 0);

/**
 * Deals faults from a shuffled deck until there are `enough` operations and every kind has struck.
 * Without `insist`, each kind is only tried.
 */
export async function storm(stage: Stage, random: Random, enough: () => boolean, insist: boolean): Promise<Strikes> {
  const strikes = noStrikes();
  const extraTries = noStrikes();
  const maxExtraTries = insist ? MAX_EXTRA_TRIES : 1;
  const active = new Set<FaultName>();
  let deck: FaultName[] = [];
  let dealt = 0;

  function deal(): FaultName | undefined {
    if (enough()) {
      const owed = neverStruck(strikes).find((name) => !active.has(name) && extraTries[name] < maxExtraTries);
      if (owed) extraTries[owed] += 1;
      return owed;
    }
    if (deck.every((name) => active.has(name))) deck = random.shuffled(FAULT_NAMES);
    return deck.splice(
      deck.findIndex((name) => !active.has(name)),
      1,
    )[0];
  }

  async function lane(): Promise<void> {
    for (let name = deal(); name; name = deal()) {
      const own = random.fork(dealt++);
      active.add(name);
      if (!enough()) await sleep(own.between(0, MAX_GAP_MS));
      if (await FAULTS[name](stage, own)) strikes[name] += 1;
      active.delete(name);
    }
  }
  await Promise.all(Array.from({ length: LANES }, lane));

  if (!insist) return strikes;

  const last = random.fork('last');
  const name = last.pick(FAULT_NAMES);
  if (await FAULTS[name](stage, last)) strikes[name] += 1;
  strikes['handler killed'] += await orphanLock(stage);
  return strikes;
}

/**
 * Recovery is timed from the worst ending: the holder of a standing quota's lock dies with a default lease to run.
 * A kill can come too late for that, so it may take several. Returns how many struck during a call.
 */
async function orphanLock({ handlers, servers }: Stage): Promise<number> {
  const holder = handlers.find(({ leaseMs }) => leaseMs === DEFAULT_LEASE_MS) as Handler;
  const [redis] = servers.redisSides;
  let struck = 0;
  for (let tries = 0; tries < MAX_LAST_KILLS; tries++) {
    if (await kill(holder, () => lockTaken(holder))) struck += 1;
    const leasesMs = await Promise.all(STANDING_LOCKS.map((key) => redis.pttl(key))).catch(() => []);
    if (leasesMs.some((ms) => ms > SHORT_LEASE_MS)) break;
  }
  return struck;
}

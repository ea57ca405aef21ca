import { CONTENDERS, type Contender } from './contenders.js';
import { inTurns, median, percentile } from './figures.js';
import { Load, type Run } from './load.js';
import { installFunction } from './postgres-function.js';
import type { Rig } from './rig.js';

export const BURST = 50;
export const TUNED = 'upstash-lock-tuned';
/** Measured in every case. */
export const MAIN: Contender[] = ['checklock', TUNED, 'postgres-transaction', 'postgres-function'];
/** Measured once, at one group with a local commit. The classic recipe sleeps 2 s between tries, so it gets only a burst. */
const OTHERS = CONTENDERS.filter((contender) => !MAIN.includes(contender) && contender !== 'setnx-sleep');
const P99_SAMPLES = 1_000;

export interface Case {
  commitDelayMs: number;
  callers: number;
  groups: number;
}

export type Row = Case &
  Omit<Run, 'latenciesMs'> & { contender: Contender; retryDelayMs: number; p50Ms: number; p99Ms: number | null };

export interface Crowd {
  rows: Row[];
  bursts: { contender: Contender; lastMs: number; gaveUp: number }[];
}

/** `delays` are the retry delays that upstash-lock-tuned chooses from. The best grows with the crowd at each lock. */
const FULL = {
  repeats: 3,
  crowds: [
    { callers: 1, groups: 1, windowMs: 750, delays: [] },
    { callers: 10, groups: 1, windowMs: 1_500, delays: [1, 5, 10] },
    { callers: 50, groups: 1, windowMs: 1_500, delays: [5, 10, 25, 50] },
    { callers: 100, groups: 1, windowMs: 1_500, delays: [25, 50, 100] },
    { callers: 100, groups: 20, windowMs: 1_500, delays: [10, 25, 50, 100] },
  ],
};
const QUICK = {
  repeats: 1,
  crowds: [
    { callers: 1, groups: 1, windowMs: 2_000, delays: [] },
    { callers: 50, groups: 1, windowMs: 2_000, delays: [5, 10, 25] },
  ],
};

export async function measureCrowd(
  rig: Rig,
  quick: boolean,
  commitDelaysMs: number[],
  progress: (step: string) => void,
): Promise<Crowd> {
  const { crowds, repeats } = quick ? QUICK : FULL;
  const crowd: Crowd = { rows: [], bursts: [] };
  const rowOf = (callers: number, groups: number) =>
    crowd.rows.find((r) => r.callers === callers && r.groups === groups);

  for (const commitDelayMs of commitDelaysMs) {
    const stage = await rig.newSale(commitDelayMs);
    await installFunction(stage.sale.pool);
    const load = rig.teardown.add(new Load(rig, stage));
    // Lets V8 compile the code that all contenders share; on a slow core, throughput climbs for about this long.
    await load.sustain('checklock', BURST, crowd.rows.length === 0 ? 6_000 : 500);

    for (const { callers, groups, windowMs, delays } of crowds) {
      const at = { commitDelayMs, callers, groups };
      progress(describe(at));
      // Tuned once for each crowd, at the first commit delay.
      const retryDelayMs = rowOf(callers, groups)?.retryDelayMs ?? (await bestRetryDelay(load, at, delays));
      const measure = (contender: Contender) => {
        const samples = needsP99(contender, at, quick) ? Math.ceil(P99_SAMPLES / repeats) : 0;
        return load.sustain(contender, callers, windowMs, { retryDelayMs, groups, samples });
      };
      const others = commitDelayMs === 0 && groups === 1 ? OTHERS : [];
      const taken = new Map([...(await compare(MAIN, repeats, measure)), ...(await compare(others, 1, measure))]);
      for (const contender of CONTENDERS) {
        const runs = taken.get(contender);
        if (runs) crowd.rows.push({ ...at, contender, retryDelayMs, ...summarize(runs) });
      }
    }
    if (!quick && commitDelayMs === 0) {
      progress(`bursts of ${BURST}`);
      crowd.bursts = await measureBursts(load, rowOf(BURST, 1)?.retryDelayMs);
    }
    await load.stop();
  }
  return crowd;
}

export function describe({ commitDelayMs, callers, groups }: Case): string {
  const commit = commitDelayMs ? `commit ${commitDelayMs} ms slower` : 'local commit';
  return `${callers} calling${groups > 1 ? ` in ${groups} groups` : ''}, ${commit}`;
}

/** The slow contenders need many seconds for enough samples, so they get them in one case only. */
function needsP99(contender: Contender, { commitDelayMs, callers }: Case, quick: boolean): boolean {
  if (contender === 'checklock' || contender === 'postgres-function') return callers >= 10;
  return !quick && commitDelayMs > 0 && callers === 50;
}

async function bestRetryDelay(load: Load, { callers, groups }: Case, delays: number[]): Promise<number> {
  let best = { delay: 0, perSecond: 0 };
  for (const delay of delays) {
    const { perSecond } = await load.sustain(TUNED, callers, 1_000, { retryDelayMs: delay, groups });
    if (perSecond > best.perSecond) best = { delay, perSecond };
  }
  return best.delay;
}

async function measureBursts(load: Load, retryDelayMs?: number): Promise<Crowd['bursts']> {
  const burst = (contender: Contender) => load.burst(contender, BURST, retryDelayMs);
  const taken = [...(await compare([...MAIN, ...OTHERS], 3, burst)), ...(await compare(['setnx-sleep'], 1, burst))];
  return taken.map(([contender, runs]) => ({
    contender,
    lastMs: median(runs.map(({ lastMs }) => lastMs)),
    gaveUp: Math.max(...runs.map(({ gaveUp }) => gaveUp)),
  }));
}

/** Each contender with its runs, which are interleaved with the others'. */
async function compare<Result>(
  contenders: Contender[],
  repeats: number,
  measure: (contender: Contender) => Promise<Result>,
): Promise<[Contender, Result[]][]> {
  const measures = contenders.map((contender) => () => measure(contender));
  return (await inTurns(repeats, measures)).map((runs, index) => [contenders[index] as Contender, runs]);
}

/** Latencies are pooled, `gaveUp` is the worst, and the rest are medians. */
function summarize(runs: Run[]): Omit<Row, keyof Case | 'contender' | 'retryDelayMs'> {
  const latencies = runs.flatMap(({ latenciesMs }) => latenciesMs);
  const middle = (name: Exclude<keyof Run, 'latenciesMs'>): number => median(runs.map((run) => run[name]));
  return {
    perSecond: middle('perSecond'),
    p50Ms: median(latencies),
    p99Ms: latencies.length >= P99_SAMPLES ? percentile(latencies, 0.99) : null,
    gaveUp: Math.max(...runs.map(({ gaveUp }) => gaveUp)),
    httpCalls: middle('httpCalls'),
    roundTrips: middle('roundTrips'),
    redisCommands: middle('redisCommands'),
    generatorCpu: middle('generatorCpu'),
  };
}

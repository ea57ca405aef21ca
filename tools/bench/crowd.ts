import { CONTENDERS, type Contender } from './contenders.js';
import { type Figure, inTurns, markdownTable, median, ratio } from './figures.js';
import { Load, type Run } from './load.js';
import type { Rig } from './rig.js';

const BURST = 50;
const TUNED = 'upstash-lock-tuned';
/** The classic recipe sleeps 2 s between tries, so it is measured in one burst only. */
const SUSTAINED = CONTENDERS.filter((contender) => contender !== 'setnx-sleep');

const FULL = { sizes: [1, 10, 50, 200], repeats: 3, windowMs: 2_000, delays: [1, 5, 10, 25, 50, 100] };
const QUICK = { sizes: [1, 50], repeats: 1, windowMs: 2_000, delays: [5, 10, 25] };

export type Row = Run & { contender: Contender; callers: number };

export interface Crowd {
  rows: Row[];
  /** The best retry delay found for each number of callers. */
  retryDelaysMs: Map<number, number>;
  bursts: { contender: Contender; lastMs: number; gaveUp: number }[];
}

export async function measureCrowd(rig: Rig, quick: boolean, progress: (step: string) => void): Promise<Crowd> {
  const { sizes, repeats, windowMs, delays } = quick ? QUICK : FULL;
  const load = rig.teardown.add(new Load(rig, await rig.newSale()));
  const crowd: Crowd = { rows: [], retryDelaysMs: new Map(), bursts: [] };
  // Lets V8 compile the code that all contenders share; on a slow core, throughput climbs for about this long.
  await load.sustain('checklock', BURST, 6_000);

  for (const callers of sizes) {
    progress(`${callers} callers`);
    const delay = callers === 1 ? 0 : await bestRetryDelay(load, callers, delays);
    crowd.retryDelaysMs.set(callers, delay);
    const runs = await compare(SUSTAINED, repeats, (contender) => load.sustain(contender, callers, windowMs, delay));
    crowd.rows.push(...runs.map((run) => ({ ...run, callers })));
  }
  if (!quick) {
    progress(`bursts of ${BURST}`);
    const burst = (contender: Contender) => load.burst(contender, BURST, crowd.retryDelaysMs.get(BURST));
    crowd.bursts = [...(await compare(SUSTAINED, 5, burst)), ...(await compare(['setnx-sleep'], 1, burst))];
  }
  await load.stop();
  return crowd;
}

async function bestRetryDelay(load: Load, callers: number, delays: number[]): Promise<number> {
  let best = { delay: 0, perSecond: 0 };
  for (const delay of delays) {
    const { perSecond } = await load.sustain(TUNED, callers, 1_000, delay);
    if (perSecond > best.perSecond) best = { delay, perSecond };
  }
  return best.delay;
}

/** Interleaves the contenders' repeats, and takes the median of each measure, except `gaveUp`, which is the worst. */
async function compare<Measures extends { gaveUp: number }>(
  contenders: Contender[],
  repeats: number,
  measure: (contender: Contender) => Promise<Measures>,
): Promise<(Measures & { contender: Contender })[]> {
  const measures = contenders.map((contender) => () => measure(contender));
  return (await inTurns(repeats, measures)).map((taken, index) => {
    const contender = contenders[index];
    const names = Object.keys(taken[0] as Measures) as (keyof Measures)[];
    const medians = names.map((name) => [name, median(taken.map((run) => run[name] as number))]);
    return { contender, ...Object.fromEntries(medians), gaveUp: Math.max(...taken.map(({ gaveUp }) => gaveUp)) };
  });
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function crowdTables({ rows, bursts, retryDelaysMs }: Crowd): string {
  const name = ({ contender, callers }: Row): string =>
    contender === TUNED && callers > 1 ? `${contender} (${retryDelaysMs.get(callers)} ms)` : contender;
  const cells = rows.map((row) => ({
    Callers: row.callers,
    Contender: name(row),
    'Approvals/s': row.perSecond,
    'p50 ms': row.p50Ms,
    'p99 ms': row.p99Ms,
    'Gave up': percent(row.gaveUp),
    'HTTP calls': row.httpCalls,
    'Redis commands': row.redisCommands,
    "Callers' CPU": percent(row.generatorCpu),
  }));
  const sustained = markdownTable(Object.keys(cells[0] ?? {}), cells.map(Object.values));
  if (bursts.length === 0) return sustained;
  const burstRows = bursts.map(({ contender, lastMs, gaveUp }) => [contender, lastMs, percent(gaveUp)]);
  return `${sustained}\n\n${markdownTable([`A burst of ${BURST}`, 'Last answer, ms', 'Gave up'], burstRows)}`;
}

export function crowdFigures({ rows, bursts }: Crowd): Figure[] {
  const row = (who: Contender, size: number): Row =>
    rows.find(({ contender, callers }) => contender === who && callers === size) as Row;
  const lastMs = (who: Contender): number => bursts.find(({ contender }) => contender === who)?.lastMs as number;
  const against = (peer: Contender, size: number, atLeast: number): Figure =>
    ratio(
      `Throughput against ${peer}, ${size} calling`,
      [row('checklock', size).perSecond, row(peer, size).perSecond],
      'a second',
      { atLeast },
    );
  return [
    against(TUNED, 1, 0.9),
    against(TUNED, 10, 3.5),
    against(TUNED, 50, 12),
    ratio(`A burst of ${BURST} ends sooner than with ${TUNED}`, [lastMs(TUNED), lastMs('checklock')], 'ms', {
      atLeast: 10,
    }),
    against('postgres-statement', 50, 0.4),
    against('postgres-statement', 200, 1),
    { what: 'Share that gave up, 200 calling', value: row('checklock', 200).gaveUp, atMost: 0 },
    { what: 'HTTP calls per approval, alone', value: row('checklock', 1).httpCalls, atMost: 2 },
    { what: 'Redis commands per approval, alone', value: row('checklock', 1).redisCommands, atMost: 7 },
    { what: 'HTTP calls per approval, 50 calling', value: row('checklock', 50).httpCalls, atMost: 4 },
    { what: 'Redis commands per approval, 50 calling', value: row('checklock', 50).redisCommands, atMost: 10 },
  ];
}

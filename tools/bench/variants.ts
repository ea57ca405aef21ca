import { inTurns, median } from './figures.js';
import { Load } from './load.js';
import type { Rig } from './rig.js';

export const CALLERS = 50;

/** Approvals a second from a crowd, on one new database for each piece of SQL that prepares it. Measured in turns. */
export async function crowdRates<Variants extends string[]>(
  rig: Rig,
  ...variants: Variants
): Promise<{ [Index in keyof Variants]: number }> {
  const loads: Load[] = [];
  for (const sql of variants) {
    const stage = await rig.newSale();
    await stage.sale.pool.query(sql);
    loads.push(rig.teardown.add(new Load(rig, stage)));
  }
  const measures = loads.map((load) => async () => (await load.sustain('checklock', CALLERS, 2_000)).perSecond);
  await inTurns(1, measures);
  const rates = (await inTurns(7, measures)).map(median);
  for (const load of loads.toReversed()) await load.stop();
  return rates as { [Index in keyof Variants]: number };
}

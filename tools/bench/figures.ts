/** A ratio within one run, or a count, with its target if it has one. */
export interface Figure {
  what: string;
  value: number;
  atLeast?: number;
  atMost?: number;
  /** The measurements behind it. */
  from?: string;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? Number.NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);
export const rounded = (value: number): number => Number(value.toPrecision(3));

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Collects each measure's results, running them in turns so that drift in the machine affects all alike. */
export async function inTurns<Result>(repeats: number, measures: (() => Promise<Result>)[]): Promise<Result[][]> {
  const results = measures.map((): Result[] => []);
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const [index, measure] of measures.entries()) results[index]?.push(await measure());
  }
  return results;
}

/** The median time of each piece of work, run in turns. */
export async function interleaved<Work extends (() => Promise<unknown>)[]>(
  repeats: number,
  ...works: Work
): Promise<{ [Index in keyof Work]: number }> {
  const timed = works.map((work) => () => timeMs(work));
  return (await inTurns(repeats, timed)).map(median) as { [Index in keyof Work]: number };
}

export function ratio(
  what: string,
  [a, b]: [number, number],
  unit: string,
  target: Pick<Figure, 'atLeast' | 'atMost'>,
): Figure {
  return { what, value: a / b, from: `${rounded(a)} / ${rounded(b)} ${unit}`, ...target };
}

export function markdownTable(head: string[], rows: (string | number)[][]): string {
  const cell = (value: string | number): string | number => (typeof value === 'number' ? rounded(value) : value);
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

export function figureTable(figures: Figure[]): string {
  const rows = figures.map(({ what, value, from = '', atLeast, atMost }) => {
    if (atLeast === undefined && atMost === undefined) return [what, value, 'None', from];
    const target = atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`;
    return [what, value, value >= (atLeast ?? 0) && value <= (atMost ?? Infinity) ? target : `${target}, MISSED`, from];
  });
  return markdownTable(['Figure', 'Measured', 'Target', 'From'], rows);
}

export const EXIT = { done: 0, failed: 1, refused: 2 } as const;

const BAR_WIDTH = 24;

export interface OutputOptions {
  json?: boolean;
}

/** Users' text stays text: a control character in it could move the cursor or retitle the terminal. */
export function plain(text: string): string {
  return text.replace(
    /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A command's result, on standard output: `value` with --json, and otherwise the lines. */
export function print({ json }: OutputOptions, value: unknown, lines: () => string[]): void {
  // JSON leaves some control characters as they are, and reads the escapes back as the same text.
  console.log(plain(json ? JSON.stringify(value, null, 2) : lines().join('\n')));
}

/** Anything that is not the result, on standard error. */
export function note(text: string): void {
  console.error(plain(text));
}

export const countsInWords = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ');

export function bar(part: number, whole: number): string {
  // Rounded down, so that only what is full looks full.
  const filled = whole === 0 ? 0 : Math.min(BAR_WIDTH, Math.floor((part / whole) * BAR_WIDTH));
  return '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
}

/** Redraws one line on a terminal, and writes nothing to a pipe. Without arguments, clears it. */
export function showProgress(done?: number, total?: number): void {
  if (!process.stderr.isTTY) return;
  process.stderr.cursorTo(0);
  if (done !== undefined && total !== undefined) process.stderr.write(`${bar(done, total)} ${done}/${total}`);
  process.stderr.clearLine(1);
}

/** Pads all but the last column, which is thus the place for text of any width. */
export function table(rows: (string | number)[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, String(cell).length);
  const pad = (cell: string | number, column: number): string => String(cell).padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

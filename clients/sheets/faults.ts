import { columnLetters } from './cell.js';

const MAX_LISTED = 100;
/** A fault that runs down a whole column must not crowd out the others. */
const MAX_LISTED_PER_COLUMN = 20;
const MAX_QUOTED_CHARS = 70;

export interface Column {
  index: number;
  header: string;
}

/** What is wrong with one cell. */
export class CellFault {
  constructor(readonly message: string) {}
}

export function quoted(value: string | number): string {
  const text = String(value);
  return JSON.stringify(text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text);
}

/** Gathers what is wrong with a file, so that all of it can be mended in one go. */
export class Faults {
  private count = 0;
  private readonly byColumn = new Map<number, { line: number; text: string }[]>();

  constructor(private readonly source: string) {}

  add(line: number, column: Column | undefined, message: string): void {
    this.count++;
    const listed = this.byColumn.get(column?.index ?? -1) ?? [];
    if (listed.length >= MAX_LISTED_PER_COLUMN) return;
    const header = column?.header ? ` (${column.header.slice(0, MAX_QUOTED_CHARS)})` : '';
    const where = column ? `, column ${columnLetters(column.index)}${header}` : '';
    this.byColumn.set(column?.index ?? -1, [...listed, { line, text: `  line ${line}${where}: ${message}` }]);
  }

  throwIfAny(): void {
    if (this.count === 0) return;
    const listed = [...this.byColumn]
      .sort(([a], [b]) => a - b)
      .flatMap(([, faults]) => faults)
      .sort((a, b) => a.line - b.line)
      .slice(0, MAX_LISTED);
    const head = `${this.source} has ${this.count} ${this.count === 1 ? 'fault' : 'faults'}. Nothing was changed.`;
    const rest = this.count > listed.length ? [`  and ${this.count - listed.length} more.`] : [];
    throw new Error([head, ...listed.map(({ text }) => text), ...rest].join('\n'));
  }
}

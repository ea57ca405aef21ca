import { columnLetters } from '../formats/cell.js';
import { type Message, quoted } from './messages.js';

const MAX_LISTED = 100;
/** A fault that runs down a whole column must not crowd out the others. */
const MAX_LISTED_PER_COLUMN = 20;
const MAX_HEADER_CHARS = 70;

export interface Column {
  index: number;
  header: string;
}

/** What is wrong with one cell. */
export class CellFault {
  constructor(readonly said: Message) {}
}

/** The file cannot be used at all. Nothing was changed. */
export class FileError extends Error {
  constructor(
    readonly said: Message,
    options?: ErrorOptions,
  ) {
    super(said.text, options);
  }
}

export type Fault = Message & { line: number; column?: Column };

export function describeFault({ line, column, text }: Fault): string {
  const header = column?.header ? ` (${column.header.slice(0, MAX_HEADER_CHARS)})` : '';
  return `  line ${line}${column ? `, column ${columnLetters(column.index)}${header}` : ''}: ${text}`;
}

/** The file has wrong rows or cells. Nothing was changed. */
export class FaultsError extends Error {
  constructor(
    source: string,
    /** The first of `count`, by line. */
    readonly faults: Fault[],
    readonly count: number,
    /** The headers of columns with faults that the import can do without. */
    readonly skippable: string[],
  ) {
    const lines = faults.map(describeFault);
    if (count > faults.length) lines.push(`  and ${count - faults.length} more.`);
    if (skippable.length > 0) {
      lines.push(`To leave a column out, add ${skippable.map((header) => `--skip ${quoted(header)}`).join(' or ')}.`);
    }
    super([`${source} has ${count} ${count === 1 ? 'fault' : 'faults'}. Nothing was changed.`, ...lines].join('\n'));
  }
}

/** Gathers what is wrong with a file, so that all of it can be mended in one go. */
export class Faults {
  readonly skippable = new Set<string>();
  count = 0;
  private readonly byColumn = new Map<number, Fault[]>();

  constructor(readonly source: string) {}

  /** A message that takes work is made only if it is listed. */
  add(line: number, column: Column | undefined, message: Message | (() => Message)): void {
    this.count++;
    const listed = this.byColumn.get(column?.index ?? -1) ?? [];
    if (listed.length >= MAX_LISTED_PER_COLUMN) return;
    const said = typeof message === 'function' ? message() : message;
    this.byColumn.set(column?.index ?? -1, [...listed, { ...said, line, column }]);
  }

  throwIfAny(): void {
    if (this.count === 0) return;
    const listed = [...this.byColumn]
      .sort(([a], [b]) => a - b)
      .flatMap(([, faults]) => faults)
      .sort((a, b) => a.line - b.line)
      .slice(0, MAX_LISTED);
    throw new FaultsError(this.source, listed, this.count, [...this.skippable]);
  }
}

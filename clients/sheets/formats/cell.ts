import type { Flaw } from './flaws.js';

/** In ISO form, without an offset. At midnight it is a date alone, though its format may show the time. */
export interface DateCell {
  date: string;
  showsMidnight?: true;
  /** As the workbook stores it, where that is text such as PT1H30M. */
  written?: string;
}

/** CSV has only text. A workbook also has numbers, dates and errors such as #N/A. */
export type Cell = string | number | DateCell | { error: Flaw };

export interface Row {
  /** Where the row starts, as an editor or a spreadsheet numbers it. */
  line: number;
  cells: (Cell | undefined)[];
  /** By column, the formats of number cells that have one. */
  formats?: (string | undefined)[];
  hidden?: boolean;
  /** Why the file cannot be read from here on. */
  broken?: Flaw;
}

/** Cells that are merged down a column, of which only the first holds the value. */
export interface Merge {
  column: number;
  line: number;
  lastLine: number;
}

/** One way to read a file: a sheet of a workbook, or a text split at one delimiter. */
export interface Grid {
  sheet?: string;
  delimiter?: string;
  rows(): AsyncIterable<Row>;
  /** Complete once the rows have been read. */
  merges: Merge[];
}

export type Value = string | number;

export interface ExportColumn {
  header: string;
  /** `text` is text whatever it looks like; in an `attribute`, import takes what looks like a number for one. */
  holds: 'text' | 'number' | 'attribute';
}

export type ExportRow = (Value | null | undefined)[];

export interface ExportTable {
  columns: ExportColumn[];
  rows: Iterable<ExportRow> | AsyncIterable<ExportRow>;
}

export const isBlank = (cell: Cell | undefined): boolean =>
  cell === undefined || (typeof cell === 'string' && cell.trim() === '');

/** 0 is A, and 26 is AA. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

/** The column of an address such as AB12. */
export function columnIndex(address: string): number {
  let number = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) number = number * 26 + (address.charCodeAt(at) % 32);
  return number - 1;
}

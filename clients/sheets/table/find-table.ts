import { type Grid, isBlank, type Row } from '../formats/cell.js';
import { FileError } from './faults.js';
import { say } from './messages.js';

const MAX_ROWS_ABOVE_HEADER = 50;

export interface Head {
  grid: Grid;
  /** The first rows that are not empty, among which the header must be. */
  rows: Row[];
}

export async function readHeads(grids: Grid[]): Promise<Head[]> {
  const heads: Head[] = [];
  for (const grid of grids) {
    const rows: Row[] = [];
    for await (const row of grid.rows()) {
      if ((row.broken || !row.cells.every(isBlank)) && rows.push(row) > MAX_ROWS_ABOVE_HEADER) break;
    }
    if (rows.length > 0) heads.push({ grid, rows });
  }
  return heads;
}

/** The first of what fits. Between two sheets there is no telling which was meant. */
export function chooseOne<Fit extends { grid: Grid }>(file: string, fits: Fit[]): Fit | undefined {
  const sheets = fits.flatMap(({ grid }) => grid.sheet ?? []);
  if (sheets.length <= 1) return fits[0];
  throw new FileError(say('several_sheets', { file, sheets }));
}

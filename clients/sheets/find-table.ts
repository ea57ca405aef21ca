import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { type Grid, isBlank, type Row } from './cell.js';
import { quoted } from './faults.js';

const MAX_FILE_BYTES = 50_000_000;
const MAX_ROWS_ABOVE_HEADER = 50;

export interface FileOptions {
  encoding?: string;
  sheet?: string;
}

/** The ways in which a file might be read. */
export interface Source {
  grids: Grid[];
  close(): Promise<void>;
}

export async function openSource(file: string, { encoding = 'utf-8', sheet }: FileOptions): Promise<Source> {
  const stats = await stat(file).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(cause.code === 'ENOENT' ? `There is no file ${file}.` : cause.message, { cause });
  });
  if (stats.isDirectory()) throw new Error(`${file} is a folder.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new Error(`${file} is over the limit of ${MAX_FILE_BYTES / 1e6} MB. Split it.`);

  const extension = extname(file).toLowerCase();
  if (['.xls', '.xlsb', '.ods', '.numbers'].includes(extension))
    throw new Error(`Save ${file} as .xlsx or .csv first.`);
  if (extension !== '.xlsx' && extension !== '.xlsm') {
    if (sheet !== undefined) throw new Error('--sheet goes only with an .xlsx file.');
    const { csvGrids } = await import('./read-csv.js');
    return { grids: await csvGrids(file, encoding, MAX_FILE_BYTES), close: async () => {} };
  }

  const { openWorkbook } = await import('./read-xlsx.js');
  const { sheets, close } = await openWorkbook(file);
  const grids = sheets.filter((each) => (sheet ? each.sheet.toLowerCase() === sheet.toLowerCase() : !each.hidden));
  if (grids.length > 0) return { grids, close };
  await close();
  throw new Error(`${file} has no such sheet. --sheet takes ${sheets.map((each) => quoted(each.sheet)).join(', ')}.`);
}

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
  throw new Error(`${file} has several sheets that fit. Choose with --sheet: ${sheets.map(quoted).join(', ')}.`);
}

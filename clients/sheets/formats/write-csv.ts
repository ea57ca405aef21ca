import { stringify } from '#csv-stringify';
import type { ExportTable } from './cell.js';
import { exportText } from './escape.js';

const ROWS_PER_PIECE = 500;

/** `forExcel` adds the byte-order mark without which Excel reads UTF-8 as the local code page. */
export async function* csvPieces({ columns, rows }: ExportTable, forExcel: boolean): AsyncGenerator<string> {
  // A spreadsheet may split at semicolons or tabs instead, and find a formula in what follows one.
  const options = { record_delimiter: forExcel ? '\r\n' : '\n', quoted_match: /[\r\n;\t]/ };
  const header = columns.map((column) => exportText(column.header, 'text', 'csv'));
  yield stringify([header], { ...options, bom: forExcel });

  const piece: string[][] = [];
  for await (const row of rows) {
    const cells = columns.map(({ holds }, index) => {
      const value = row[index];
      return typeof value === 'string' ? exportText(value, holds, 'csv') : String(value ?? '');
    });
    if (piece.push(cells) === ROWS_PER_PIECE) yield stringify(piece.splice(0), options);
  }
  yield stringify(piece, options);
}

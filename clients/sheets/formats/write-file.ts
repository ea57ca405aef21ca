import type { ExportTable } from './cell.js';

/** A table as the bytes of a file for Excel, a piece at a time. */
export async function* writeTable(
  table: ExportTable,
  format: 'csv' | 'xlsx',
  sheet: string,
): AsyncGenerator<Uint8Array> {
  if (format === 'xlsx') return yield* (await import('./write-xlsx.js')).xlsxPieces(table, sheet);
  const encoder = new TextEncoder();
  for await (const piece of (await import('./write-csv.js')).csvPieces(table, true)) yield encoder.encode(piece);
}

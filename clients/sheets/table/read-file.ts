import type { Grid } from '../formats/cell.js';
import { FileError } from './faults.js';
import { quoted, say } from './messages.js';

export const MAX_FILE_BYTES = 50_000_000;

export interface SheetFile {
  /** Its extension tells the format, and messages call the file by it. */
  name: string;
  bytes: Blob | Uint8Array;
}

export interface FileOptions {
  encoding?: string;
  sheet?: string;
}

export function checkFileSize(name: string, size: number): void {
  if (size > MAX_FILE_BYTES)
    throw new FileError(say('file_too_large', { file: name, megabytes: MAX_FILE_BYTES / 1e6 }));
}

/** The ways in which a file might be read: a workbook's sheets, or a text split at each delimiter. */
export async function readGrids(file: SheetFile, { encoding = 'utf-8', sheet }: FileOptions = {}): Promise<Grid[]> {
  const { name, bytes: content } = file;
  checkFileSize(name, 'size' in content ? content.size : content.length);
  if (/\.(?:xlsb?|ods|numbers)$/i.test(name)) throw new FileError(say('other_format', { file: name }));
  const bytes = 'size' in content ? new Uint8Array(await content.arrayBuffer()) : content;
  if (!/\.xls[xm]$/i.test(name)) {
    if (sheet !== undefined) throw new Error('--sheet goes only with an .xlsx file.');
    const { csvGrids } = await import('../formats/read-csv.js');
    try {
      return csvGrids(bytes, encoding);
    } catch (cause) {
      const why =
        cause instanceof RangeError ? `"${encoding}" is no known encoding` : `${name} is not ${encoding} text`;
      throw new FileError(say('wrong_encoding', { file: name, encoding, why }), { cause });
    }
  }

  const sheets = await (await import('../formats/read-xlsx.js')).readSheets(name, bytes);
  const grids = sheets.filter((each) => (sheet ? each.sheet.toLowerCase() === sheet.toLowerCase() : !each.hidden));
  if (grids.length > 0) return grids;
  throw new Error(`${name} has no such sheet. --sheet takes ${sheets.map((each) => quoted(each.sheet)).join(', ')}.`);
}

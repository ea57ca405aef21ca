import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { checkFileSize, MAX_FILE_BYTES, type SheetFile } from '../sheets/table/read-file.js';

/** A file or a pipe, for the spreadsheet readers. */
export async function openFile(name: string): Promise<SheetFile> {
  const stats = await stat(name).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(cause.code === 'ENOENT' ? `There is no file ${name}.` : cause.message, { cause });
  });
  if (stats.isDirectory()) throw new Error(`${name} is a folder.`);
  checkFileSize(name, stats.size);
  if (stats.isFile()) return { name, bytes: await readFile(name) };
  // A pipe has no size to ask for beforehand, so it is read to one byte past the limit.
  return { name, bytes: await buffer(createReadStream(name, { end: MAX_FILE_BYTES })) };
}

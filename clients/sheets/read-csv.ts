import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { CsvError, parse } from 'csv-parse';
import type { Grid, Row } from './cell.js';

const DELIMITERS = [',', ';', '\t', '|'];
const PIECE_BYTES = 65_536;
/** Excel's way to name the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/i;

interface Parsed {
  record: string[];
  raw: string;
}

function decode(bytes: Buffer, file: string, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const fault =
      cause instanceof RangeError ? `"${encoding}" is no known encoding` : `${file} is not ${encoding} text`;
    throw new Error(`${fault}. Name the file's encoding with --encoding, such as big5, gb18030 or utf-16le.`, {
      cause,
    });
  }
}

function* pieces(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/**
 * Where something follows a closing quote, the parser leaves the quotes in. That is right for `"Best" kettle` and
 * wrong for mere spaces. Across lines it means that a quote left open has swallowed rows, and there is no cell.
 */
function settleQuotes(cell: string, raw: string): string | undefined {
  if (!cell.startsWith('"') || raw.includes(`"${cell.replaceAll('"', '""')}"`)) return cell;
  return /^"(.*)"\s+$/s.exec(cell)?.[1] ?? (/[\r\n]/.test(cell) ? undefined : cell);
}

async function* readRows(utf8: Buffer, delimiter: string): AsyncGenerator<Row> {
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    raw: true,
    skip_records_with_error: true,
  });
  // In its turn among the rows: a stream's error would overtake those that are not yet taken.
  parser.on('skip', (error: unknown) => parser.push(error));

  // Counted here, because the parser counts a quoted CRLF as two lines.
  let line = 1;
  for await (const parsed of Readable.from(pieces(utf8)).pipe(parser) as AsyncIterable<Parsed | CsvError>) {
    const cells =
      parsed instanceof CsvError ? [undefined] : parsed.record.map((cell) => settleQuotes(cell, parsed.raw));
    if (!cells.every((cell) => cell !== undefined)) {
      yield { line, cells: [], broken: 'a quote is never closed. Inside a quoted cell, write " as "".' };
      return;
    }
    yield { line, cells };
    line++;
    for (const cell of cells) line += cell.match(/\r\n?|\n/g)?.length ?? 0;
  }
}

/** The file as split at each delimiter that it might use. */
export async function csvGrids(file: string, encoding: string, maxBytes: number): Promise<Grid[]> {
  // A pipe has no size to ask for beforehand.
  const bytes = await buffer(createReadStream(file, { end: maxBytes }));
  if (bytes.length > maxBytes) throw new Error(`${file} is over the limit of ${maxBytes / 1e6} MB. Split it.`);
  const text = decode(bytes, file, encoding);
  const named = SEP_LINE.exec(text);
  const utf8 = Buffer.from(text.slice(named?.[0].length));
  const delimiters = named?.[1] ? [named[1]] : DELIMITERS;
  return delimiters.map((delimiter) => ({ delimiter, rows: () => readRows(utf8, delimiter), merges: [] }));
}

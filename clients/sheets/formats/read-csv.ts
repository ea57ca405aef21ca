import { parse } from '#csv-parse';
import type { Grid, Row } from './cell.js';
import { exportText } from './escape.js';
import { flaw } from './flaws.js';

const DELIMITERS = [',', ';', '\t', '|'];
const PIECE_BYTES = 16_384;
/** Excel's way to name the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/i;
/** How shops keep Excel from making a number of a code: ="00123". */
const TEXT_FORMULA = /^="((?:[^"]|"")*)"\s*$/;

interface Parsed {
  record: string[];
  raw: string;
}

function* pieces(bytes: Uint8Array, encoding: string): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    yield decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: at + PIECE_BYTES < bytes.length });
  }
}

/**
 * Where something follows a closing quote, the parser leaves the quotes in. That is right for `"Best" kettle` and
 * wrong for mere spaces. Across lines it means that a quote left open has swallowed rows, and there is no cell.
 */
function settleQuotes(cell: string, raw: string): string | undefined {
  if (!cell.startsWith('"') || raw.includes(`"${cell.replaceAll('"', '""')}"`)) return cell;
  return /^"(.*)"\s+$/s.exec(cell)?.[1] ?? (/[\r\n]/.test(cell) ? undefined : cell);
}

function unwrapText(cell: string): string {
  const text = TEXT_FORMULA.exec(cell)?.[1];
  return text === undefined ? cell : text.trim() && exportText(text.replaceAll('""', '"'), 'attribute', 'csv');
}

/** The records of each piece of text. One that cannot be parsed is null. */
async function* readRecords(texts: Iterable<string>, delimiter: string): AsyncGenerator<(Parsed | null)[]> {
  const records: (Parsed | null)[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    raw: true,
    skip_records_with_error: true,
    on_skip: () => void records.push(null),
    on_record: (parsed: unknown) => void records.push(parsed as Parsed),
  });
  const ended = new Promise((resolve, reject) => parser.on('end', resolve).on('error', reject).resume());
  for (const text of texts) {
    await Promise.race([ended, new Promise((resolve) => parser.write(text, resolve))]);
    yield records.splice(0);
  }
  parser.end();
  await ended;
  yield records;
}

async function* readRows(texts: Iterable<string>, delimiter: string): AsyncGenerator<Row> {
  // Counted here, because the parser counts a quoted CRLF as two lines.
  let line = 1;
  for await (const records of readRecords(texts, delimiter)) {
    for (const parsed of records) {
      const cells = parsed?.record.map((cell) => settleQuotes(cell, parsed.raw));
      if (!cells?.every((cell) => cell !== undefined)) {
        yield { line, cells: [], broken: flaw('open_quote') };
        return;
      }
      yield { line, cells: cells.map(unwrapText) };
      line++;
      for (const cell of cells) line += cell.match(/\r\n?|\n/g)?.length ?? 0;
    }
  }
}

/** The file as split at each delimiter that it might use. Throws if it is not in the encoding. */
export function csvGrids(bytes: Uint8Array, encoding: string): Grid[] {
  for (const _ of pieces(bytes, encoding));
  const [first = ''] = pieces(bytes, encoding);
  const named = SEP_LINE.exec(first);
  function* texts(): Generator<string> {
    const all = pieces(bytes, encoding);
    yield all.next().value?.slice(named?.[0].length) ?? '';
    yield* all;
  }
  const delimiters = named?.[1] ? [named[1]] : DELIMITERS;
  return delimiters.map((delimiter) => ({ delimiter, rows: () => readRows(texts(), delimiter), merges: [] }));
}

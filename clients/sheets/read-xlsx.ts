// Built from a zip reader, an XML parser and a number formatter. The whole-workbook libraries either hide number
// formats and error cells, break Chinese characters between two chunks, or need over 500 MB for 100,000 rows.
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import StreamZip from 'node-stream-zip';
import { SaxesParser } from 'saxes';
import { columnIndex, type Grid, type Merge, type Row } from './cell.js';
import {
  builtInPattern,
  type NumberReader,
  numberReader,
  restoreControls,
  type StoredCell,
  toCell,
} from './xlsx-cell.js';

const MAX_UNPACKED_BYTES = 400_000_000;
const MAX_COLUMNS = 16_384;

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(tag: string, attributes: Attributes): void;
  /** A value, or one run of a text. */
  value?(text: string): void;
  close?(tag: string): void;
}

export interface Workbook {
  sheets: (Grid & { sheet: string; hidden: boolean })[];
  close(): Promise<void>;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A slice of a string keeps the whole of it alive, and so a cell would keep the XML around it. */
const detached = (text: string): string => Buffer.from(text).toString();

class Parts {
  constructor(
    private readonly zip: StreamZip.StreamZipAsync,
    private readonly file: string,
  ) {}

  /** Pauses after each piece of the part, so that the caller can hand on what it has gathered. */
  async *visit(part: string, visitor: Visitor): AsyncGenerator<void> {
    const parser = new SaxesParser({ position: false, xmlns: false });
    let [inValue, inPronunciation] = [false, false];
    parser.on('opentag', ({ name, attributes }) => {
      const tag = localName(name);
      inPronunciation ||= tag === 'rPh';
      inValue = tag === 'v' || (tag === 't' && !inPronunciation);
      visitor.open?.(tag, attributes);
    });
    parser.on('text', (text) => inValue && visitor.value?.(text));
    parser.on('cdata', (text) => inValue && visitor.value?.(text));
    parser.on('closetag', ({ name }) => {
      const tag = localName(name);
      inValue = false;
      inPronunciation &&= tag !== 'rPh';
      visitor.close?.(tag);
    });
    try {
      for await (const piece of ((await this.zip.stream(part)) as Readable).setEncoding('utf8')) {
        parser.write(piece);
        yield;
      }
      parser.close();
    } catch (cause) {
      throw unreadable(this.file, cause);
    }
  }

  async read(part: string | undefined, visitor: Visitor): Promise<void> {
    if (part) for await (const _ of this.visit(part, visitor));
  }

  async elements(part: string, ...tags: string[]): Promise<Attributes[]> {
    const found: Attributes[] = [];
    await this.read(part, { open: (tag, attributes) => tags.includes(tag) && found.push(attributes) });
    return found;
  }
}

const unreadable = (file: string, cause: unknown): Error =>
  new Error(`${file} is damaged, has a password or is no .xlsx workbook. Save it again as .xlsx or .csv.`, { cause });

async function readSharedTexts(parts: Parts, part: string | undefined): Promise<string[]> {
  const texts: string[] = [];
  let runs: string[] = [];
  await parts.read(part, {
    value: (text) => runs.push(text),
    close(tag) {
      if (tag !== 'si') return;
      texts.push(restoreControls(detached(runs.join(''))));
      runs = [];
    },
  });
  return texts;
}

/** By the index of a cell's style. */
async function readPatterns(parts: Parts, part: string | undefined): Promise<string[]> {
  const custom = new Map<string | undefined, string | undefined>();
  const patterns: string[] = [];
  let inCellStyles = false;
  await parts.read(part, {
    open(tag, { numFmtId, formatCode }) {
      inCellStyles ||= tag === 'cellXfs';
      if (tag === 'numFmt') custom.set(numFmtId, formatCode);
      if (tag === 'xf' && inCellStyles) patterns.push(custom.get(numFmtId) ?? builtInPattern(Number(numFmtId)));
    },
  });
  return patterns;
}

interface Lookups {
  sharedTexts: string[];
  numberReaders: (NumberReader | undefined)[];
}

async function* readRows(parts: Parts, part: string, lookups: Lookups, merges: Merge[]): AsyncGenerator<Row> {
  const finished: Row[] = [];
  let row: Row = { line: 0, cells: [] };
  let column = -1;
  let cell: StoredCell | undefined;
  merges.length = 0;
  const visitor: Visitor = {
    open(tag, { r: address, t: type, s: style = '0', hidden, ref = '' }) {
      if (tag === 'row') {
        row = {
          line: address ? Number(address) : row.line + 1,
          cells: [],
          hidden: hidden === '1' || hidden === 'true',
        };
        column = -1;
      } else if (tag === 'c') {
        column = address ? columnIndex(address) : column + 1;
        if (column >= MAX_COLUMNS) throw new Error(`No sheet has a cell ${address}.`);
        cell = { type, text: undefined, formula: false, readNumber: lookups.numberReaders[Number(style)] };
      } else if (tag === 'f' && cell) {
        cell.formula = true;
      } else if (tag === 'mergeCell') {
        const [line = 0, lastLine = 0] = ref.match(/\d+/g)?.map(Number) ?? [];
        if (lastLine > line) merges.push({ column: columnIndex(ref), line, lastLine });
      }
    },
    value(text) {
      if (cell)
        cell.text = (cell.text ?? '') + (cell.type === 'inlineStr' || cell.type === 'str' ? detached(text) : text);
    },
    close(tag) {
      if (tag === 'row') finished.push(row);
      if (tag !== 'c' || !cell) return;
      const value = toCell(cell, lookups.sharedTexts);
      if (value !== undefined) row.cells[column] = value;
      cell = undefined;
    },
  };
  for await (const _ of parts.visit(part, visitor)) yield* finished.splice(0);
}

async function readSheets(parts: Parts): Promise<Workbook['sheets']> {
  const links = await parts.elements('xl/_rels/workbook.xml.rels', 'Relationship');
  const partOf = (link: Attributes | undefined): string | undefined =>
    link?.Target && posix.resolve('/xl', link.Target).slice(1);
  const partOfType = (type: string): string | undefined => partOf(links.find(({ Type }) => Type?.endsWith(type)));

  const entries = await parts.elements('xl/workbook.xml', 'workbookPr', 'sheet');
  const from1904 = entries.some(({ date1904 }) => date1904 === '1' || date1904 === 'true');
  const lookups = {
    sharedTexts: await readSharedTexts(parts, partOfType('/sharedStrings')),
    numberReaders: (await readPatterns(parts, partOfType('/styles'))).map((each) => numberReader(each, from1904)),
  };
  return entries.flatMap((entry) => {
    const linkId = Object.entries(entry).find(([name]) => name.endsWith(':id'))?.[1];
    const part = partOf(links.find(({ Id }) => Id === linkId));
    if (!part || !entry.name) return [];
    const merges: Merge[] = [];
    const hidden = (entry.state ?? 'visible') !== 'visible';
    return { sheet: entry.name, hidden, merges, rows: () => readRows(parts, part, lookups, merges) };
  });
}

export async function openWorkbook(file: string): Promise<Workbook> {
  const zip = new StreamZip.async({ file });
  const entries = await zip.entries().catch((cause) => Promise.reject(unreadable(file, cause)));
  try {
    if (Object.values(entries).reduce((bytes, { size }) => bytes + size, 0) > MAX_UNPACKED_BYTES) {
      throw new Error(`${file} unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 1e6} MB. Split it.`);
    }
    return { sheets: await readSheets(new Parts(zip, file)), close: () => zip.close() };
  } catch (error) {
    await zip.close();
    throw error;
  }
}

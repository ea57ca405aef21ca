// Built from an XML parser and a number formatter. The whole-workbook libraries either hide number formats and error
// cells, break Chinese characters between two chunks, or need over 500 MB for 100,000 rows. Those that stream need Node.
import { columnIndex, type Grid, type Merge, type Row } from './cell.js';
import {
  builtInPattern,
  type NumberReader,
  numberReader,
  restoreControls,
  type StoredCell,
  toCell,
} from './xlsx-cell.js';
import { type Link, Parts, type Visitor } from './xlsx-parts.js';

const MAX_COLUMNS = 16_384;

export type Sheet = Grid & { sheet: string; hidden: boolean };

/** A slice of a string keeps the whole of it alive, and so a cell would keep the XML around it. */
const detached = (text: string): string => JSON.parse(JSON.stringify(text));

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

export async function readSheets(file: string, bytes: Uint8Array): Promise<Sheet[]> {
  const parts = new Parts(file, bytes);
  const partOfType = (links: Link[], wanted: string): string | undefined =>
    links.find(({ type }) => type === wanted)?.part;
  const workbook = partOfType(await parts.links(), 'officeDocument') ?? 'xl/workbook.xml';
  if (workbook.endsWith('.bin')) throw parts.unreadable();
  const links = await parts.links(workbook);

  const entries = await parts.elements(workbook, 'workbookPr', 'sheet');
  const from1904 = entries.some(({ date1904 }) => date1904 === '1' || date1904 === 'true');
  const lookups = {
    sharedTexts: await readSharedTexts(parts, partOfType(links, 'sharedStrings')),
    numberReaders: (await readPatterns(parts, partOfType(links, 'styles'))).map((each) => numberReader(each, from1904)),
  };
  const sheets = entries.flatMap((entry) => {
    const linkId = Object.entries(entry).find(([name]) => name.endsWith(':id'))?.[1];
    const part = links.find(({ id }) => id === linkId)?.part;
    if (!part || !entry.name) return [];
    const merges: Merge[] = [];
    const hidden = (entry.state ?? 'visible') !== 'visible';
    return { sheet: entry.name, hidden, merges, rows: () => readRows(parts, part, lookups, merges) };
  });
  if (sheets.length === 0) throw parts.unreadable();
  return sheets;
}

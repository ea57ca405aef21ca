// Built from an XML parser and a number formatter. The whole-workbook libraries either hide number formats and error
// cells, break Chinese characters between two chunks, or need over 500 MB for 100,000 rows. Those that stream need Node.
import { columnIndex, type Grid, type Merge, type Row } from './cell.js';
import {
  builtInPattern,
  type CellStyle,
  LITERAL_STYLE,
  numberReader,
  restoreControls,
  type StoredCell,
  toCell,
} from './xlsx-cell.js';
import { type Attributes, type Link, Parts, type Visitor } from './xlsx-parts.js';

const MAX_COLUMNS = 16_384;

export type Sheet = Grid & { sheet: string; hidden: boolean };

/** A slice of 13 characters or more keeps the whole string alive, and so a cell would keep the XML around it. */
const detached = (text: string): string => (text.length < 13 ? text : JSON.parse(JSON.stringify(text)));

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
async function readStyles(parts: Parts, part: string | undefined, from1904: boolean): Promise<CellStyle[]> {
  const custom = new Map<string | undefined, string | undefined>();
  const literal = new Set<string | undefined>();
  const styles: Attributes[] = [];
  let section = '';
  await parts.read(part, {
    open(tag, attributes) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts') custom.set(attributes.numFmtId, attributes.formatCode);
      if (tag === 'xf' && section === 'cellXfs') styles.push(attributes);
      // Excel numbers the name of a style that arrives from a second workbook.
      if (tag === 'cellStyle' && attributes.name?.startsWith(LITERAL_STYLE)) literal.add(attributes.xfId);
    },
  });
  return styles.map(({ numFmtId, xfId = '0' }) => {
    const pattern = custom.get(numFmtId) ?? builtInPattern(Number(numFmtId));
    const text = literal.has(xfId) ? 'literal' : pattern === '@' ? 'formatted' : undefined;
    return { readNumber: numberReader(pattern, from1904), text, pattern: pattern === 'General' ? undefined : pattern };
  });
}

interface Lookups {
  sharedTexts: string[];
  styles: CellStyle[];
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
        // Some programs number the columns. From 0 or from 1 is all the same, as the header moves with its cells.
        column = address ? (address < 'A' ? Number(address) : columnIndex(address)) : column + 1;
        if (!Number.isInteger(column) || column < 0 || column >= MAX_COLUMNS)
          throw new Error(`No sheet has a cell ${address}.`);
        cell = { type, value: undefined, inline: undefined, formula: false, style: lookups.styles[Number(style)] };
      } else if (tag === 'f' && cell) {
        cell.formula = true;
      } else if (tag === 'mergeCell') {
        const [line = 0, lastLine = 0] = ref.match(/\d+/g)?.map(Number) ?? [];
        if (lastLine > line) merges.push({ column: columnIndex(ref), line, lastLine });
      }
    },
    value(text, tag) {
      if (!cell) return;
      if (tag === 't') cell.inline = (cell.inline ?? '') + detached(text);
      else cell.value = (cell.value ?? '') + (cell.type === 'inlineStr' || cell.type === 'str' ? detached(text) : text);
    },
    close(tag) {
      if (tag === 'row') finished.push(row);
      if (tag !== 'c' || !cell) return;
      const value = toCell(cell, lookups.sharedTexts);
      if (value !== undefined) row.cells[column] = value;
      if (typeof value === 'number' && cell.style?.pattern) {
        row.formats ??= [];
        row.formats[column] = cell.style.pattern;
      }
      cell = undefined;
    },
  };
  for await (const _ of parts.visit(part, visitor)) yield* finished.splice(0);
}

export async function readSheets(file: string, bytes: Uint8Array): Promise<Sheet[]> {
  const parts = new Parts(file);
  await parts.open(bytes);
  const partOfType = (links: Link[], wanted: string): string | undefined =>
    links.find(({ type }) => type === wanted)?.part;
  const workbook = partOfType(await parts.links(), 'officeDocument') ?? 'xl/workbook.xml';
  if (workbook.endsWith('.bin')) throw parts.unreadable();
  const links = await parts.links(workbook);

  const entries = await parts.elements(workbook, 'workbookPr', 'sheet');
  const from1904 = entries.some(({ date1904 }) => date1904 === '1' || date1904 === 'true');
  const lookups = {
    sharedTexts: await readSharedTexts(parts, partOfType(links, 'sharedStrings')),
    styles: await readStyles(parts, partOfType(links, 'styles'), from1904),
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

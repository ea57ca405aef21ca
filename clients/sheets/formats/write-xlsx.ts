// One sheet, streamed into a zip. The workbook libraries need over 500 MB for 100,000 rows.

import type { ExportColumn, ExportRow, ExportTable } from './cell.js';
import { columnLetters } from './cell.js';
import { exportText } from './escape.js';
import { KEPT_DIGITS } from './numbers.js';
import { LITERAL_STYLE } from './xlsx-cell.js';
import { zipPieces } from './zip.js';

const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const PIECE_CHARS = 65_536;
const WIDE_COLUMNS = ['title', 'url', 'reason', 'requestId'];

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Indexes into `cellXfs` below. Format 49 is Text, under which even an edited 007 or =1+1 stays as typed. */
const STYLE = { general: 0, text: 1, header: 2, literal: 3 };

const STYLES = `<styleSheet xmlns="${MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="2">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0"/>
</cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="1" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="2"><cellStyle name="Normal" xfId="0" builtinId="0"/><cellStyle name="${LITERAL_STYLE}" xfId="1"/></cellStyles>
</styleSheet>`;

const CONTENT_TYPES = `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}.worksheet+xml"/>
</Types>`;

function links(targets: Record<string, string>): string {
  const each = Object.entries(targets).map(
    ([type, target], index) => `<Relationship Id="rId${index + 1}" Type="${LINKS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`;
}

/** What XML cannot hold is written as _x000D_ and the like, and so is the underscore of a text that looks like that. */
function xmlText(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]|_(?=x[0-9a-f]{4})/giu, (character) => {
      return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
    })
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function rowXml(line: number, columns: ExportColumn[], row: ExportRow): string {
  const cells = columns.map(({ holds }, index) => {
    const value = row[index];
    if (value === null || value === undefined) return '';
    const address = columnLetters(index) + line;
    // A number with more digits than a spreadsheet keeps goes as text, which import reads as that number.
    if (
      typeof value === 'number' &&
      Math.abs(value) < 10 ** KEPT_DIGITS &&
      Number(value.toPrecision(KEPT_DIGITS)) === value
    ) {
      return `<c r="${address}"><v>${value}</v></c>`;
    }
    const escaped = typeof value === 'number' ? String(value) : exportText(value, line === 1 ? 'text' : holds, 'xlsx');
    // Blank text keeps its apostrophes, since a cell that someone has cleared keeps its style.
    const literal = typeof value === 'string' && escaped !== value && value.trim() !== '';
    const style = literal ? STYLE.literal : line === 1 ? STYLE.header : STYLE.text;
    const text = literal ? `<t xml:space="preserve">${xmlText(value)}</t>` : `<t>${xmlText(escaped)}</t>`;
    return `<c r="${address}" s="${style}" t="inlineStr"><is>${text}</is></c>`;
  });
  return `<row r="${line}">${cells.join('')}</row>`;
}

async function* sheetPieces({ columns, rows }: ExportTable): AsyncGenerator<string> {
  const widths = columns.map(({ header, holds }, index) => {
    const width = holds !== 'text' ? 14 : WIDE_COLUMNS.includes(header) ? 42 : 24;
    const style = holds === 'text' ? STYLE.text : STYLE.general;
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" style="${style}" customWidth="1"/>`;
  });
  const frozenHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  yield `${XML}<worksheet xmlns="${MAIN}"><sheetViews><sheetView workbookViewId="0">${frozenHeader}</sheetView></sheetViews>`;

  let line = 1;
  const headers = columns.map(({ header }) => header);
  let piece = `<cols>${widths.join('')}</cols><sheetData>${rowXml(line, columns, headers)}`;
  for await (const row of rows) {
    if (++line > MAX_ROWS || columns.length > MAX_COLUMNS)
      throw new Error('This is more than a sheet holds. Export it as .csv.');
    piece += rowXml(line, columns, row);
    if (piece.length < PIECE_CHARS) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}</sheetData></worksheet>`;
}

export function xlsxPieces(table: ExportTable, sheetName: string): AsyncGenerator<Uint8Array> {
  const sheets = `<sheets><sheet name="${xmlText(sheetName)}" sheetId="1" r:id="rId1"/></sheets>`;
  const parts = {
    '[Content_Types].xml': CONTENT_TYPES,
    '_rels/.rels': links({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${LINKS}"><bookViews><workbookView/></bookViews>${sheets}</workbook>`,
    'xl/_rels/workbook.xml.rels': links({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
    'xl/styles.xml': STYLES,
  };
  const small = Object.entries(parts).map(([name, xml]) => [name, [XML + xml].values()]);
  return zipPieces({ ...Object.fromEntries(small), 'xl/worksheets/sheet1.xml': sheetPieces(table) });
}

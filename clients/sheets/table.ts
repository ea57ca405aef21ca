import * as v from 'valibot';
import { explainIssue } from '../../shared/contract/parse.js';
import { type Cell, columnLetters, type Grid, isBlank, type Row } from './cell.js';
import { unescapeText } from './escape.js';
import { CellFault, type Column, Faults, quoted } from './faults.js';
import { chooseOne, type Head, readHeads } from './find-table.js';
import { headerKey } from './headers.js';
import { mayBeRounded } from './numbers.js';
import { type FileOptions, readGrids, type SheetFile } from './read-file.js';
import { asCode, asText, type CellReader, type Value, type ValueStyle } from './values.js';

const MAX_ROWS = 200_000;

export type ReadOptions = FileOptions & Omit<ValueStyle, 'semicolons'>;

export interface Field {
  read: CellReader;
  /** The API's own, so that what passes here passes there. */
  schema: v.GenericSchema;
  /** The column must be there and, unless it is `'column'`, no cell of it blank. */
  required?: true | 'column';
  alias?: string;
}

export interface Layout<Name extends string> {
  fields: Record<Name, Field>;
  /** What an export adds, and nobody can set. */
  readOnly?: string[];
  /** A file without a header is one column of this field. */
  bare?: Name;
}

/** A field is null where its cell is blank, and missing where there is no such column or the cell is at fault. */
export type Values<Name extends string> = Partial<Record<Name, Value | null>>;

function headerOf(cell: Cell | undefined): string {
  const text = cell === undefined ? '' : asText(cell);
  return typeof text === 'string' ? text : '';
}

function fieldNamed<Name extends string>({ fields }: Layout<Name>, header: string): Name | undefined {
  const key = headerKey(header);
  return (Object.keys(fields) as Name[]).find((name) =>
    [name, fields[name].alias ?? name].some((each) => headerKey(each) === key),
  );
}

function missingFrom<Name extends string>(layout: Layout<Name>, row: Row | undefined): Name[] {
  const present = row?.cells.map((cell) => fieldNamed(layout, headerOf(cell))) ?? [];
  return (Object.keys(layout.fields) as Name[]).filter(
    (name) => layout.fields[name].required && !present.includes(name),
  );
}

function findHeader<Name extends string>(
  file: string,
  heads: Head[],
  layout: Layout<Name>,
): { grid: Grid; header: Row } {
  const headed = heads.flatMap(({ grid, rows }) => {
    const header = rows.find((row) => missingFrom(layout, row).length === 0);
    return header ? { grid, header } : [];
  });
  const found = chooseOne(file, headed);
  if (found) return found;
  if (heads.length === 0) throw new Error(`${file} is empty.`);

  const lists = heads.filter(({ rows }) => rows.every(({ cells }) => cells.slice(1).every(isBlank)));
  const list = layout.bare && lists.length === heads.length && chooseOne(file, lists);
  if (list && layout.bare) return { grid: list.grid, header: { line: 0, cells: [layout.bare] } };

  const required = missingFrom(layout, undefined);
  const rows = heads.flatMap((head) => head.rows);
  const closest = rows.reduce((a, b) => (missingFrom(layout, b).length < missingFrom(layout, a).length ? b : a));
  const missing = missingFrom(layout, closest);
  if (missing.length < required.length) {
    throw new Error(`${file}, line ${closest.line}: the header has no column ${missing.map(quoted).join(' or ')}.`);
  }
  const first = closest.broken ?? quoted(closest.cells.map(headerOf).join(','));
  const hint = first.includes('\\u0000') ? ' If it is UTF-16, add --encoding utf-16le.' : '';
  throw new Error(
    `${file} has no header with ${required.map(quoted).join(' and ')}. Line ${closest.line}: ${first}${hint}`,
  );
}

/** The rows under a file's header, as checked values. Faults are gathered, for the caller to add to and to throw. */
export class Table<Name extends string> {
  readonly faults: Faults;
  readonly columns = new Map<Name, Column>();
  /** Columns with a header that is neither a field nor read-only. */
  readonly others: Column[] = [];
  readonly headerLine: number;
  private readonly headers: string[];
  private readonly style: ValueStyle;
  /** Long numbers that end in zeros, by column; null once another there shows that nothing has been rounded. */
  private readonly suspects = new Map<Column, { line: number; text: string }[] | null>();

  private constructor(
    file: string,
    private readonly layout: Layout<Name>,
    private readonly grid: Grid,
    header: Row,
    options: ReadOptions,
  ) {
    this.faults = new Faults(grid.sheet ? `${file}, sheet ${quoted(grid.sheet)},` : file);
    this.style = { decimal: options.decimal, utcOffset: options.utcOffset, semicolons: grid.delimiter === ';' };
    this.headerLine = header.line;
    this.headers = Array.from(header.cells, headerOf);
    const readOnly = layout.readOnly?.map(headerKey) ?? [];
    for (const [index, text] of this.headers.entries()) {
      const column = { index, header: text };
      const name = fieldNamed(layout, text);
      const earlier = name && this.columns.get(name);
      if (earlier) this.repeatsColumn(column, earlier);
      else if (name) this.columns.set(name, column);
      else if (text !== '' && !readOnly.includes(headerKey(text))) this.others.push(column);
    }
  }

  static async read<Name extends string, Result>(
    file: SheetFile,
    layout: Layout<Name>,
    options: ReadOptions,
    use: (table: Table<Name>) => Promise<Result>,
  ): Promise<Result> {
    const { grid, header } = findHeader(file.name, await readHeads(await readGrids(file, options)), layout);
    return use(new Table(file.name, layout, grid, header, options));
  }

  async *rows(): AsyncGenerator<{ row: Row; values: Values<Name> }> {
    let count = 0;
    for await (const row of this.grid.rows()) {
      if (row.broken) this.faults.add(row.line, undefined, row.broken);
      if (row.line <= this.headerLine || row.cells.every(isBlank) || this.isHeaderAgain(row)) continue;
      if (++count > MAX_ROWS) throw new Error(`The file is over the limit of ${MAX_ROWS} rows. Split it.`);
      this.checkStrayCells(row);
      const values: Values<Name> = {};
      for (const [name, column] of this.columns) values[name] = this.value(row, column, this.layout.fields[name]);
      yield { row, values };
    }
    this.checkWholeColumns();
  }

  value({ line, cells }: Row, column: Column, { read, schema, required }: Field): Value | null | undefined {
    const cell = cells[column.index];
    if (cell === undefined || isBlank(cell)) {
      return required === true ? void this.faults.add(line, column, 'must not be empty.') : null;
    }
    const value = read(cell, this.style);
    if (value instanceof CellFault) return void this.faults.add(line, column, value.message);
    const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
    if (issue) return void this.faults.add(line, column, `${quoted(value)} ${explainIssue(issue).en}`);
    if (read === asCode && typeof cell === 'string') this.watchForRounding(line, column, cell);
    return value;
  }

  /** The column among `others` that has this header, in any case and spacing. */
  other(name: string): Column | undefined {
    const [column, again] = this.others.filter(({ header }) => headerKey(header) === headerKey(name));
    if (column && again) this.repeatsColumn(again, column);
    return column;
  }

  fault(line: number, name: Name, message: string): void {
    this.faults.add(line, this.columns.get(name), message);
  }

  repeatsColumn(column: Column, earlier: Column): void {
    this.faults.add(this.headerLine, column, `is a duplicate of column ${columnLetters(earlier.index)}.`);
  }

  /** Files that were joined end to end repeat it. */
  private isHeaderAgain({ cells }: Row): boolean {
    return this.headers.every((header, index) => headerOf(cells[index]) === header);
  }

  /** Most often a delimiter that was not quoted, which has moved every cell after it. */
  private checkStrayCells({ line, cells }: Row): void {
    const index = cells.findIndex((cell, at) => !this.headers[at] && !isBlank(cell));
    if (index < 0) return;
    const hint = this.grid.delimiter ? `, or quote the cell that holds ${quoted(this.grid.delimiter)}` : '';
    this.faults.add(line, { index, header: '' }, `${quoted(headerOf(cells[index]))} has no header. Add one${hint}.`);
  }

  private watchForRounding(line: number, column: Column, cell: string): void {
    const { text, literal } = unescapeText(cell);
    if (literal || !/^[1-9]\d{15,}$/.test(text)) return;
    if (!mayBeRounded(text)) this.suspects.set(column, null);
    else if (!this.suspects.has(column)) this.suspects.set(column, [{ line, text }]);
    else this.suspects.get(column)?.push({ line, text });
  }

  private checkWholeColumns(): void {
    for (const [column, suspects] of this.suspects) {
      for (const { line, text } of suspects ?? []) {
        this.faults.add(
          line,
          column,
          `${quoted(text)} looks rounded by a spreadsheet. If it is right, put ' before it.`,
        );
      }
    }
    for (const { column: index, line, lastLine } of this.grid.merges) {
      const header = this.headers[index];
      if (line <= this.headerLine || !header) continue;
      this.faults.add(line, { index, header }, `is merged down to line ${lastLine}. Give each row its own value.`);
    }
  }
}

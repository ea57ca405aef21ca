import * as v from 'valibot';
import { explainIssue } from '../../../shared/contract/parse.js';
import type { Cell, Value } from '../formats/cell.js';
import { columnLetters, type Grid, isBlank, type Row } from '../formats/cell.js';
import { unescapeText } from '../formats/escape.js';
import { mayBeRounded } from '../formats/numbers.js';
import { CellFault, type Column, Faults, FileError } from './faults.js';
import { headerKey } from './headers.js';
import { type Field, headerOf, type Layout, type Likely, Matcher, type Matching, readHeads } from './layout.js';
import { type Message, quoted, say } from './messages.js';
import { type FileOptions, readGrids, type SheetFile } from './read-file.js';
import { asCode, type ValueStyle } from './values.js';

const MAX_ROWS = 200_000;

export type ReadOptions = FileOptions & Matching & Omit<ValueStyle, 'semicolons'>;

/** A field is null where its cell is blank, and missing where there is no such column or the cell is at fault. */
export type Values<Name extends string> = Partial<Record<Name, Value | null>>;

/** The rows under a file's header, as checked values. Faults are gathered, for the caller to add to and to throw. */
export class Table<Name extends string> {
  readonly faults: Faults;
  readonly columns = new Map<Name, Column>();
  /** Columns with a header that is neither a field nor read-only. */
  readonly others: (Column & { /** The attribute that it was matched to. */ target?: string })[] = [];
  readonly headerLine: number;
  readonly style: ValueStyle;
  readonly headerCells: Row['cells'];
  readonly likely: Likely[];
  /** Fields that are filled from a column which was matched to another. */
  readonly implied: Set<string>;
  private readonly headers: string[];
  private readonly skipped = new Set<number>();
  private readonly batchColumn: Column | undefined;
  /** Long numbers that end in zeros, by column; null once another there shows that nothing has been rounded. */
  private readonly suspects = new Map<Column, { line: number; text: string }[] | null>();

  private constructor(
    private readonly file: string,
    private readonly layout: Layout<Name>,
    matcher: Matcher<Name>,
    private readonly grid: Grid,
    header: Row,
    options: ReadOptions,
  ) {
    this.faults = new Faults(grid.sheet ? `${file}, sheet ${quoted(grid.sheet)},` : file);
    this.style = { decimal: options.decimal, utcOffset: options.utcOffset, semicolons: grid.delimiter === ';' };
    this.headerLine = header.line;
    this.headerCells = header.cells;
    this.likely = matcher.likely;
    this.implied = matcher.implied;
    this.headers = Array.from(header.cells, headerOf);
    const readOnly = layout.readOnly?.map(headerKey) ?? [];
    for (const [index, text] of this.headers.entries()) {
      const column = { index, header: text };
      const targets = text === '' ? [] : matcher.targets(text);
      for (const name of targets as Name[]) {
        const earlier = this.columns.get(name);
        if (earlier) this.repeatsColumn(column, earlier);
        else if (name in layout.fields) this.columns.set(name, column);
        else this.others.push({ ...column, target: name });
      }
      if (text === '' || targets.length > 0) continue;
      const key = headerKey(matcher.meaning(text));
      if (matcher.skips(text)) this.skipped.add(index);
      else if (!readOnly.includes(key)) this.others.push(column);
      else if (key === headerKey('batchId')) this.batchColumn = column;
    }
  }

  static async open<Name extends string>(
    file: SheetFile,
    layout: Layout<Name>,
    options: ReadOptions,
  ): Promise<Table<Name>> {
    const matcher = new Matcher(layout, options);
    const { grid, header } = matcher.find(file.name, await readHeads(await readGrids(file, options)));
    return new Table(file.name, layout, matcher, grid, header, options);
  }

  async *rows(): AsyncGenerator<{ row: Row; values: Values<Name> }> {
    for await (const row of this.rawRows()) yield { row, values: this.values(row) };
  }

  /** For a caller that passes over some rows, whose cells must then raise no faults. */
  async *rawRows(): AsyncGenerator<Row> {
    let count = 0;
    for await (const row of this.grid.rows()) {
      if (row.broken) this.faults.add(row.line, undefined, row.broken);
      if (row.line <= this.headerLine || row.cells.every(isBlank) || this.isHeaderAgain(row)) continue;
      if (++count > MAX_ROWS) throw new FileError(say('too_many_rows', { limit: MAX_ROWS }));
      this.checkStrayCells(row);
      yield row;
    }
    this.checkWholeColumns();
  }

  /** Adds a row's other fields to those that were read already. */
  values(row: Row, values: Values<Name> = {}): Values<Name> {
    for (const name of this.columns.keys()) if (!(name in values)) values[name] = this.field(row, name);
    return values;
  }

  field(row: Row, name: Name): Value | null | undefined {
    const column = this.columns.get(name);
    return column && this.value(row, column, this.layout.fields[name]);
  }

  /** A cell as it stands, unchecked. */
  text({ cells }: Row, column: Column | undefined): string {
    return column ? headerOf(cells[column.index]) : '';
  }

  /** Where `batchId` is neither read nor skipped: the batch that the row was meant for, if it names one. */
  ignoredBatch({ cells }: Row): Cell | undefined {
    return this.batchColumn && cells[this.batchColumn.index];
  }

  /** It has a column that an export writes, and that nobody else has a use for. */
  isExport(): boolean {
    return this.headers.includes('channelId');
  }

  isExportedCsv(): boolean {
    return this.grid.delimiter === ',' && this.isExport();
  }

  /** For a column that only the rows show to be needed. */
  missing(...missing: Name[]): FileError {
    const { file, headerLine: line } = this;
    return new FileError(say('missing_columns', { file, line, missing, headers: this.headers.filter(Boolean) }));
  }

  value({ line, cells }: Row, column: Column, { read, schema, required }: Field): Value | null | undefined {
    const cell = cells[column.index];
    if (cell === undefined || isBlank(cell)) return required ? void this.faults.add(line, column, say('blank')) : null;
    const value = read(cell, this.style);
    if (value instanceof CellFault) return void this.faults.add(line, column, value.said);
    const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
    if (issue) {
      // In an application's optional column, a value that does not fit most often means something else.
      if (this.layout.attributes && !required) this.faults.skippable.add(column.header);
      return void this.faults.add(line, column, say('invalid', { value, why: explainIssue(issue) }));
    }
    if (read === asCode && typeof cell === 'string') this.watchForRounding(line, column, cell);
    return value;
  }

  /** The column among `others` that has this header, in any case and spacing. */
  other(name: string): Column | undefined {
    const [column, again] = this.others.filter(
      ({ header, target }) => !target && headerKey(header) === headerKey(name),
    );
    if (column && again) this.repeatsColumn(again, column);
    return column;
  }

  fault(line: number, name: Name, message: Message): void {
    this.faults.add(line, this.columns.get(name), message);
  }

  repeatsColumn(column: Column, earlier: Column): void {
    this.faults.add(this.headerLine, column, say('repeated_column', { column: columnLetters(earlier.index) }));
  }

  /** Files that were joined end to end repeat it. */
  private isHeaderAgain({ cells }: Row): boolean {
    return this.headers.every((header, index) => headerOf(cells[index]) === header);
  }

  /** Most often a delimiter that was not quoted, which has moved every cell after it. */
  private checkStrayCells({ line, cells }: Row): void {
    const index = cells.findIndex((cell, at) => !this.headers[at] && !isBlank(cell));
    if (index < 0) return;
    const { delimiter } = this.grid;
    this.faults.add(line, { index, header: '' }, say('stray_cell', { value: headerOf(cells[index]), delimiter }));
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
        this.faults.add(line, column, say('looks_rounded', { value: text }));
      }
    }
    for (const { column: index, line, lastLine } of this.grid.merges) {
      const header = this.headers[index];
      if (line <= this.headerLine || !header || this.skipped.has(index)) continue;
      this.faults.add(line, { index, header }, say('merged', { lastLine }));
    }
  }
}

import * as v from 'valibot';
import * as field from '../../../shared/contract/fields.js';
import type { Cell, Row, Value } from '../formats/cell.js';
import { type Spelled, spelledNumber } from '../formats/numbers.js';
import { currencyIn } from '../formats/units.js';
import { CellFault, type Column } from '../table/faults.js';
import type { Field } from '../table/layout.js';
import { say } from '../table/messages.js';
import { NumberColumn } from '../table/number-column.js';
import type { Table } from '../table/table.js';
import { asAttribute } from '../table/values.js';
import type { ImportResult } from './importing.js';
import type { Known, Stored } from './known.js';

const MAX_WARNINGS = 100;
const MAX_REMEMBERED = 10_000;
/** There, EUR 38 is no price, and XL is no mistake. */
const SIZES = /size|尺[寸碼码]/i;
const SCHEMA = v.union([field.text(field.LIMITS.chars.attribute, 0), v.number()]);

type Cells = Pick<Table<string>, 'faults' | 'style' | 'value' | 'isExportedCsv'>;
type Attributes = Stored['attributes'];
type Place = { line: number; id: string | undefined; attributes: Attributes };

const own = (attributes: Attributes | undefined, name: string): Value | undefined =>
  attributes && Object.hasOwn(attributes, name) ? attributes[name] : undefined;

/** Whether a cell, taken letter for letter, is the stored text: PT1H30M, or '$45 with its apostrophe. */
function spells(cell: Cell | undefined, stored: string): boolean {
  if (typeof cell === 'object') return 'date' in cell && cell.written === stored;
  const rest = cell === stored && stored.startsWith("'") && spelledNumber(stored.slice(1));
  return typeof rest === 'object' && rest.dressed === true;
}

class AttributeColumn implements Field {
  readonly schema = SCHEMA;
  readonly numbers: NumberColumn;
  /** The rows that hold their cell's text until the whole column has been seen. */
  readonly waiting: Place[] = [];
  /** Prices repeat, and taking one apart is slow. */
  readonly remembered = new Map<Cell, Spelled>();
  /** The number formats whose currency has been checked. */
  readonly formats = new Set<string>();
  /** The row that is being read. */
  place: Place | undefined;

  constructor(
    readonly name: string,
    readonly column: Column,
    table: Cells,
  ) {
    this.numbers = new NumberColumn(table.style, table.isExportedCsv());
  }

  readonly read = (cell: Cell): Value | CellFault => {
    const value = this.remembered.get(cell) ?? asAttribute(cell);
    if (value instanceof CellFault) return value;
    if (typeof value !== 'object') {
      // Text behind an apostrophe says nothing against numbers beside it.
      if (typeof cell !== 'string' || !cell.startsWith("'")) this.numbers.add(value);
      return value;
    }
    if (value.unit && SIZES.test(this.name)) return value.text;
    const number = this.numbers.read(value);
    if (number !== undefined) return number;
    this.waiting.push(this.place as Place);
    if (this.remembered.size < MAX_REMEMBERED) this.remembered.set(value.text, value);
    return value.text;
  };
}

/** Reads the attributes of a file's rows in one pass, after which `settle` must be called. */
export class AttributeReader {
  private readonly readers: AttributeColumn[];

  constructor(
    private readonly table: Cells,
    readonly columns: Map<string, Column>,
    private readonly known: Known,
  ) {
    this.readers = [...columns].map(([name, column]) => new AttributeColumn(name, column, table));
  }

  /** The attributes whose cells are not blank. */
  read(row: Row, id: string | undefined): Attributes {
    const { table } = this;
    const attributes: Attributes = {};
    const place = { line: row.line, id, attributes };
    const before = this.known.get(id ?? '')?.attributes;
    for (const reader of this.readers) {
      const { name, column } = reader;
      reader.place = place;
      const value = table.value(row, column, reader);
      if (value === null || value === undefined) continue;
      const stored = own(before, name);
      attributes[name] = typeof stored === 'string' && spells(row.cells[column.index], stored) ? stored : value;
      if (row.formats && value !== stored) this.checkFormat(reader, row, value);
    }
    if (Object.keys(attributes).length > field.LIMITS.attributes) {
      table.faults.add(row.line, undefined, say('too_many_attributes', { limit: field.LIMITS.attributes }));
    }
    return attributes;
  }

  /** Gives the waiting cells their values, and lists the text that is left in columns of numbers. */
  settle(rows: Place[]): Pick<ImportResult, 'notNumbers' | 'notNumbersCount'> {
    const { table, known } = this;
    for (const { name, column, numbers, waiting, remembered } of this.readers) {
      for (const { attributes } of known.values()) numbers.addStored(own(attributes, name));
      for (const { line, id, attributes } of waiting.splice(0)) {
        const stored = own(known.get(id ?? '')?.attributes, name);
        const text = attributes[name] as string;
        const value = numbers.settle(remembered.get(text) ?? (spelledNumber(text) as Spelled), line, stored);
        if (value instanceof CellFault) table.faults.add(line, column, value.said);
        else attributes[name] = value;
      }
    }

    const numeric = this.readers.filter(({ name, numbers }) => numbers.holdsNumbers && !SIZES.test(name));
    const notNumbers: ImportResult['notNumbers'] = [];
    let notNumbersCount = 0;
    for (const { line, attributes } of rows) {
      for (const { name, column } of numeric) {
        const value = own(attributes, name);
        if (typeof value !== 'string' || value === '') continue;
        if (++notNumbersCount <= MAX_WARNINGS) notNumbers.push({ line, header: column.header, value });
      }
    }
    return notNumbersCount > 0 ? { notNumbers, notNumbersCount } : {};
  }

  /** A number cell has its currency in its format. */
  private checkFormat({ column, numbers, formats }: AttributeColumn, row: Row, value: Value): void {
    const format = row.formats?.[column.index];
    if (!format || formats.has(format)) return;
    const unit = currencyIn(format);
    const clash = unit && numbers.checkUnit(unit, `${unit}${value}`, row.line);
    if (clash) this.table.faults.add(row.line, column, clash.said);
    else formats.add(format);
  }
}

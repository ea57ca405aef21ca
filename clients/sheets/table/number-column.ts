import type { Value } from '../formats/cell.js';
import { type Mark, type NumberStyle, type Spelled, spelledNumber } from '../formats/numbers.js';
import { meaningsOf } from '../formats/units.js';
import { CellFault } from './faults.js';
import { say } from './messages.js';
import { unsettled } from './values.js';

/** It says that there is no value, and nothing of what the column holds. */
const PLACEHOLDER = /^(?:[\p{P}\s]*|n\/?a|none|null|tb[ad]|[無无]|待定)$/iu;
/** 38,40 may be two sizes, and NT$12,99 a slip of the finger. */
const PAIR = /^\P{Nd}*[1-9]\d*,[1-9]\d*\P{Nd}*$/u;
/** Prices, and not prices by the litre: $1,299, 1,299元 and 1.299 €, but neither $1.299 nor 1,299 €. */
const THOUSANDS_OF_MONEY = /^[-−]?[\p{L}\p{Sc}].*,|,.*[元円원]$|\.\d{3}\s?[\p{sc=Latin}€₫]+\.?$/u;

/** How many of some values are numbers, and how many are text that looks like none. */
class Tally {
  numbers = 0;
  words = 0;

  add(value: Value | undefined): void {
    if (typeof value === 'number') this.numbers++;
    else if (value !== undefined && !PLACEHOLDER.test(value)) this.words++;
  }
}

/** Gathers what the cells of one column show of its numbers, and then settles those that cannot be read alone. */
export class NumberColumn {
  private readonly inFile = new Tally();
  private readonly stored = new Tally();
  /** The decimal marks of cells that have only one reading. */
  private readonly marks = new Set<Mark>();
  /** It has a cell such as 12,5, and one such as 1.990. Each makes sense of the other. */
  private hasPair = false;
  private hasPointGroup = false;
  /** It has a cell such as 1,990, whose last zero would be padding if it were a decimal. */
  private hasFullGroup = false;
  /** The largest of the whole numbers that have no separator, and so no padding. */
  private largestWhole = -1;
  private unit: { meanings: string[]; other: string; line: number } | undefined;

  constructor(
    private readonly style: NumberStyle,
    /** An export writes 1.234 for the number, and never separates thousands. */
    private readonly exported: boolean,
  ) {}

  /** A cell that could be read alone. */
  add(value: Value): void {
    this.inFile.add(value);
    if (Number.isInteger(value)) this.largestWhole = Math.max(this.largestWhole, Math.abs(value as number));
  }

  /** Gives nothing for a cell that has to wait for `settle`. */
  read(spelled: Spelled): number | CellFault | undefined {
    const { text, point, comma, dressed } = spelled;
    const { decimal, semicolons } = this.style;
    this.inFile.numbers++;
    const isPair = point === undefined && !semicolons && PAIR.test(text);
    if (isPair) this.hasPair = true;
    else if (point === undefined) this.marks.add('comma');
    else if (comma === undefined) this.marks.add('point');
    else if (Math.abs(comma) > Math.abs(point)) this.hasPointGroup = true;
    if ((semicolons ? /^\d+\.\d\d0$/ : /^\d+,\d\d0$/).test(text)) this.hasFullGroup = true;

    if (dressed) return undefined;
    if (decimal) return spelled[decimal] ?? unsettled(spelled, this.style);
    return isPair || (point !== undefined && comma !== undefined) ? undefined : (point ?? comma);
  }

  addStored(value: Value | undefined): void {
    if (typeof value !== 'string' || spelledNumber(value) === undefined) this.stored.add(value);
  }

  get holdsNumbers(): boolean {
    const { inFile, stored } = this;
    return (inFile.numbers > 0 && inFile.numbers >= inFile.words) || stored.numbers > stored.words;
  }

  /** What is stored stays wherever the cell can mean it, so that a sheet changes nothing the second time. */
  settle(spelled: Spelled, line: number, stored: Value | undefined): Value | CellFault {
    const { text, point, comma, dressed, unit } = spelled;
    if (text === stored) return text;
    const isStored = stored !== undefined && (stored === point || stored === comma);
    if (dressed && !isStored && !this.takes(spelled)) return text;
    const clash = unit && this.checkUnit(unit, text, line);
    if (clash) return clash;
    if (unit === '%' && !isStored && this.largestWhole > 1)
      return new CellFault(say('bare_percent', { value: text, other: this.largestWhole }));

    if (this.style.decimal) return spelled[this.style.decimal] ?? unsettled(spelled, this.style);
    if (point === comma || (dressed && (point === undefined || comma === undefined))) return (point ?? comma) as number;
    const value = this.byMark(spelled);
    if (value === undefined) return isStored ? stored : unsettled(spelled, this.style);
    return isStored && value !== stored ? unsettled(spelled, this.style) : value;
  }

  /** All of a column's units must be able to mean the same. */
  checkUnit(unit: string, value: string, line: number): CellFault | undefined {
    const meanings = meaningsOf(unit) ?? [];
    const known = this.unit;
    const shared = known?.meanings.filter((each) => meanings.includes(each)) ?? meanings;
    if (known && shared.length === 0) {
      return new CellFault(say('two_currencies', { value, other: known.other, line: known.line }));
    }
    if (!known || shared.length < known.meanings.length) this.unit = { meanings: shared, other: value, line };
    return undefined;
  }

  /** 100% beside "cotton" is text. Money is seldom anything else, and so needs less of its column. */
  private takes({ unit }: Spelled): boolean {
    const { inFile, stored } = this;
    const lead = inFile.numbers + stored.numbers - inFile.words - stored.words;
    return lead > 0 || (lead === 0 && unit !== undefined && unit !== '%');
  }

  private byMark({ text, point, comma, unit }: Spelled): number | undefined {
    const { marks, hasPair, hasPointGroup, exported } = this;
    if (marks.has('point')) return marks.has('comma') || hasPair ? undefined : point;
    if (marks.has('comma') || (hasPair && hasPointGroup)) return comma;
    if (hasPair || point === undefined || comma === undefined) return undefined;
    const isGrouped = this.hasFullGroup && this.largestWhole >= 0 && this.largestWhole < 1_000;
    if (isGrouped && text.includes(this.style.semicolons ? '.' : ',')) return this.style.semicolons ? comma : point;
    if (unit && unit !== '%' && THOUSANDS_OF_MONEY.test(text)) return Math.abs(point) > Math.abs(comma) ? point : comma;
    return exported && !unit && !text.includes(',') ? point : undefined;
  }
}

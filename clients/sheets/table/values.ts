import type { Cell, Value } from '../formats/cell.js';
import { isErrorText, unescapeText } from '../formats/escape.js';
import {
  isScientific,
  KEPT_DIGITS,
  type NumberStyle,
  narrowDigits,
  type Spelled,
  spelledNumber,
} from '../formats/numbers.js';
import { CellFault } from './faults.js';
import { say } from './messages.js';
import { readTime, type Zoned } from './times.js';

export interface ValueStyle extends NumberStyle {
  utcOffset?: string;
}

/** Reads a cell that is not blank. */
export type CellReader = (cell: Cell, style: ValueStyle) => Value | CellFault;

const isRounded = (value: number): boolean => Math.abs(value) >= 10 ** KEPT_DIGITS;
const rounded = (value: Value): CellFault => new CellFault(say('rounded', { value }));
const madeDate = (date: string): CellFault => new CellFault(say('made_date', { date }));

/** The fault of a number that does not go with the named decimal mark, or needs one. */
export function unsettled({ text, point, comma }: Spelled, { decimal }: NumberStyle): CellFault {
  const value = narrowDigits(text);
  return new CellFault(
    decimal ? say('other_decimal', { value, decimal }) : say('two_numbers', { value, point, comma }),
  );
}

export const asText = (cell: Cell): string | CellFault => {
  if (typeof cell === 'string') {
    return isErrorText(cell.trim())
      ? new CellFault(say('error_cell', { value: cell.trim() }))
      : unescapeText(cell).text;
  }
  if (typeof cell === 'number') return isRounded(cell) ? rounded(cell) : String(cell);
  return 'date' in cell ? cell.date : new CellFault(cell.error);
};

/** An id, a SKU or a user: text in which every character counts. */
export const asCode: CellReader = (cell) => {
  if (typeof cell === 'object' && 'date' in cell) return madeDate(cell.date);
  return typeof cell === 'string' && isScientific(cell.trim()) ? rounded(cell.trim()) : asText(cell);
};

export const asKeyword: CellReader = (cell) => {
  const text = asText(cell);
  return typeof text === 'string' ? text.toLowerCase() : text;
};

export const asZonedTime =
  (zoned?: Zoned): CellReader =>
  (cell, { utcOffset }) => {
    const text = typeof cell === 'object' && 'showsMidnight' in cell ? `${cell.date}T00:00:00` : asText(cell);
    return typeof text === 'string' ? readTime(text, utcOffset, zoned) : text;
  };
export const asTime = asZonedTime();

export const asCount: CellReader = (cell, style) => {
  if (typeof cell === 'number') return cell;
  const text = typeof cell === 'string' ? asText(cell) : asCode(cell, style);
  if (typeof text !== 'string') return text;
  if (/^\d+$/.test(text)) return Number(text);
  const number = spelledNumber(text);
  if (number === 'rounded') return rounded(text);
  if (typeof number === 'number') return number;
  if (!number || number.unit) return new CellFault(say('not_whole', { value: text }));
  const { point, comma } = number;
  if (style.decimal) return number[style.decimal] ?? unsettled(number, style);
  if (point === undefined || comma === undefined || point === comma) return (point ?? comma) as number;
  // A count has no decimals, so 1,000 is a thousand, unless the file's delimiter suggests that mark for decimals.
  const usual = style.semicolons ? comma : point;
  return Math.abs(usual) >= 1_000 ? usual : unsettled(number, style);
};

/** What is `Spelled` is left to its column. */
export function asAttribute(cell: Cell): Value | Spelled | CellFault {
  if (typeof cell === 'number') return isRounded(cell) ? rounded(cell) : cell;
  if (typeof cell !== 'string' || isErrorText(cell.trim())) return asText(cell);
  const { text, literal } = unescapeText(cell);
  const number = literal ? undefined : spelledNumber(text);
  return number === 'rounded' ? rounded(narrowDigits(text)) : (number ?? text);
}

/** A number with the zeros that a format such as 0.000 shows, unless that would round it. */
export function withZeros(value: number, pattern: string | undefined): string {
  const [, whole = '', fraction] = /^(0+)\.(0{1,20})(?:_.|\\? )?(?:;|$)/.exec(pattern ?? '') ?? [];
  const shown = fraction && value.toFixed(fraction.length).padStart(whole.length + 1 + fraction.length, '0');
  return shown && Number(shown) === value ? shown : String(value);
}

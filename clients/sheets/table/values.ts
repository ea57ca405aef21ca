import type { Cell, Value } from '../formats/cell.js';
import { isErrorText, unescapeText } from '../formats/escape.js';
import { isScientific, KEPT_DIGITS, type NumberStyle, narrowDigits, spelledNumber } from '../formats/numbers.js';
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
const unreadable = (why: string): CellFault => new CellFault(say('unreadable', { why }));
const madeDate = (date: string): CellFault => new CellFault(say('made_date', { date }));

export function readNumber(text: string, style: NumberStyle): number | CellFault | undefined {
  const number = spelledNumber(text, style);
  if (number === undefined || typeof number === 'number') return number;
  const [value, { decimal }] = [narrowDigits(text), style];
  if (number === 'rounded') return rounded(value);
  return new CellFault(decimal ? say('other_decimal', { value, decimal }) : say('two_numbers', { value, ...number }));
}

export const asText = (cell: Cell): string | CellFault => {
  if (typeof cell === 'string') {
    return isErrorText(cell.trim()) ? unreadable(`holds the error ${cell.trim()}.`) : unescapeText(cell).text;
  }
  if (typeof cell === 'number') return isRounded(cell) ? rounded(cell) : String(cell);
  return 'date' in cell ? cell.date : unreadable(cell.error);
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
  return readNumber(text, style) ?? new CellFault(say('not_whole', { value: text }));
};

export const asAttribute: CellReader = (cell, style) => {
  if (typeof cell === 'number') return isRounded(cell) ? rounded(cell) : cell;
  if (typeof cell !== 'string' || isErrorText(cell.trim())) return asText(cell);
  const { text, literal } = unescapeText(cell);
  return literal ? text : (readNumber(text, style) ?? text);
};

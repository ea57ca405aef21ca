import { meaningsOf } from './units.js';

/** A spreadsheet keeps this many digits of a number, and turns the rest into zeros. */
export const KEPT_DIGITS = 15;

/** A spreadsheet shows a number with an exponent of its own accord, and so cuts it short, from twelve digits on. */
const SHORTENED_FROM = 1e11;

const WITH_EXPONENT = /^-?\d(?:[.,]\d+)?e[+-]\d+$/i;
/** Java programs leave out the plus, from 1.0E7 on. Without a decimal mark, 2E10 is likelier a code. */
const WITH_BARE_EXPONENT = /^-?\d[.,]\d+e(?:[7-9]|[1-9]\d)$/i;
const BARE_FRACTION = /^-?[.,]\d+$/;
const WITH_POINT = /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,\u00a0\u202f]\d{3})+)(?:\.\d+)?$/;
const WITH_COMMA = /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.\u00a0\u202f]\d{3})+)(?:,\d+)?$/;
const PLAIN_WHOLE = /^(?:0|[1-9]\d{0,14})$/;
const AMOUNT =
  /^(-?)(?:([\p{L}\p{Sc}]{1,4}(?:\.(?=\s))?)\s?)??(-?)(\d(?:[\d.,'’\s]*\d)?|\.\d+)(?:\s?([\p{L}\p{Sc}%]{1,4}\.?))?$/u;
const MAX_AMOUNT_CHARS = 40;
const SPACED = /^[1-9]\d{0,2}(?:[ '’\u00a0\u2009\u202f]\d{3})+(?:[.,]\d+)?$/;
const IN_LAKHS = /^[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$/;
const PHONE = /^(?:\d{3}|\d \d{3})(?: \d{3}){2,}$/;

export type Mark = 'point' | 'comma';

export interface NumberStyle {
  /** The decimal mark, if the user named it. */
  decimal?: Mark;
  /** Spreadsheets save with semicolons where the comma is the decimal mark. */
  semicolons?: boolean;
}

/** How a spreadsheet saves a long number in CSV: 1.23457E+17 or 1.23457E17. */
export const isScientific = (text: string): boolean =>
  /^\d(?:[.,]\d+)?E\+\d+$/i.test(text) || WITH_BARE_EXPONENT.test(text);

/** Such as .5 or 1.2E11. In a cell formatted as text these stay text, since older exports hold them unescaped. */
export const isLooseNumber = (text: string): boolean => BARE_FRACTION.test(text) || WITH_BARE_EXPONENT.test(text);

/** What is left of a long number that has been through a spreadsheet, though a true id may end so too. */
export const mayBeRounded = (text: string): boolean => /^[1-9]\d{14}0+$/.test(text);

/** A Chinese input method types １０ for 10. */
export const narrowDigits = (text: string): string => text.replace(/[０-９．]/g, (digit) => digit.normalize('NFKC'));

function exactly(digits: string): number | undefined {
  const value = Number(digits);
  const kept = digits.replace(/\D/g, '').length <= KEPT_DIGITS || String(value) === digits;
  return kept && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** A number as text, which takes more than its own cell to read. */
export interface Spelled {
  text: string;
  /** Its value with either decimal mark, where it has one. */
  point?: number;
  comma?: number;
  /** It is dressed as people write amounts, and so could also be meant as text. */
  dressed?: true;
  /** A currency or `%`. */
  unit?: string;
}

function readings(digits: string): Pick<Spelled, Mark> | undefined {
  const full = BARE_FRACTION.test(digits) ? digits.replace(/[.,]/, '0$&') : digits;
  const point = WITH_POINT.test(full) ? exactly(full.replace(/[^\d.-]/g, '')) : undefined;
  const comma = WITH_COMMA.test(full) ? exactly(full.replace(/[^\d,-]/g, '').replace(',', '.')) : undefined;
  return point === undefined && comma === undefined ? undefined : { point, comma };
}

/** Such as NT$1,299, 1 299,50, 1'299.50, １，２９９ or 15%. */
export function spelledAmount(text: string): Spelled | undefined {
  if (text.length > MAX_AMOUNT_CHARS) return undefined;
  const narrow = text.replace(/[！-～￠-￦]/g, (wide) => wide.normalize('NFKC')).replace('−', '-');
  const [, outer, before, inner, body, after] = AMOUNT.exec(narrow) ?? [];
  if (!body || (outer && inner)) return undefined;
  const unit = before ?? after;
  // NT$45元 says it twice.
  if (before && after && after !== '元') return undefined;
  if (!unit && PHONE.test(body)) return undefined;
  const inLakhs = IN_LAKHS.test(body) && (unit || body.includes('.'));
  const read = readings(body.replace(SPACED.test(body) ? /[^\d.,]/g : inLakhs ? /,/g : /^$/, ''));
  if (!read || (unit && !meaningsOf(unit))) return undefined;
  const scaled = (value: number | undefined): number | undefined =>
    value && Number(((outer || inner ? -value : value) / (unit === '%' ? 100 : 1)).toPrecision(KEPT_DIGITS));
  // Where the comma is full-width, it is never the decimal mark.
  const [point, comma] = [scaled(read.point), text.includes('，') ? undefined : scaled(read.comma)];
  if (body.replace(/\D/g, '').length > KEPT_DIGITS || (point ?? comma) === undefined) return undefined;
  return { text, point, comma, dressed: true, unit };
}

/** The number that `text` spells, if any. One with a leading zero, or too long to hold exactly, is no number. */
export function spelledNumber(text: string): number | 'rounded' | Spelled | undefined {
  if (PLAIN_WHOLE.test(text)) return Number(text);
  const digits = narrowDigits(text);
  if (WITH_EXPONENT.test(digits) || WITH_BARE_EXPONENT.test(digits)) {
    const value = Number(digits.replace(',', '.'));
    return Math.abs(value) < SHORTENED_FROM ? value : 'rounded';
  }
  const read = readings(digits);
  if (!read) return spelledAmount(text);
  return read.point === read.comma ? read.point : { text, ...read };
}

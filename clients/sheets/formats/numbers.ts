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

export interface NumberStyle {
  /** The decimal mark, if the user named it. */
  decimal?: 'point' | 'comma';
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

/** It was cut short, or what it is depends on the decimal mark. */
type Doubt = 'rounded' | { point?: number; comma?: number };

/** The number that `text` spells, if any. One with a leading zero, or too long to hold exactly, is no number. */
export function spelledNumber(written: string, { decimal, semicolons }: NumberStyle): number | Doubt | undefined {
  const text = narrowDigits(written);
  if (WITH_EXPONENT.test(text) || WITH_BARE_EXPONENT.test(text)) {
    const value = Number(text.replace(',', '.'));
    return Math.abs(value) < SHORTENED_FROM ? value : 'rounded';
  }
  const full = BARE_FRACTION.test(text) ? text.replace(/[.,]/, '0$&') : text;
  const point = WITH_POINT.test(full) ? exactly(full.replace(/[^\d.-]/g, '')) : undefined;
  const comma = WITH_COMMA.test(full) ? exactly(full.replace(/[^\d,-]/g, '').replace(',', '.')) : undefined;
  if (point === comma) return point;

  const named = decimal && { point, comma }[decimal];
  if (named !== undefined) return named;
  if (!decimal) {
    if (comma === undefined || (!semicolons && !text.includes(','))) return point;
    if (point === undefined && (semicolons || text.includes('.'))) return comma;
  }
  return { point, comma };
}

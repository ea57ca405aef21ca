// As in a spreadsheet, an apostrophe in front says "this is text, exactly as written". It counts only where the text
// would otherwise be taken for something else, so that a title such as 'Tis the season keeps its own.

import { narrowDigits } from './numbers.js';

/** Excel also takes the full-width forms for the start of a formula. */
const FORMULA = /^[=+\-@＝＋－＠]/;
const NUMBER_LIKE = /^(?:\d[\d.,\s]*(?:e[+-]?\d+)?|[.,]\d+)$/i;
const ERROR = /^#(?:N\/A|NAME\?|(?:DIV\/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)$/;

export interface Unescaped {
  text: string;
  /** It was escaped, and is not to be read as a number. */
  literal: boolean;
}

/** Trimming, or evening out line ends, would change these, so they get an apostrophe at both ends. */
const needsBothEnds = (text: string): boolean =>
  text === '' || text !== text.trim() || text.includes('\r') || text.endsWith("'");

export const startsFormula = (text: string): boolean => FORMULA.test(text);

/** How a formula that failed is saved in CSV. */
export const isErrorText = (text: string): boolean => ERROR.test(text);

const isMistakable = (text: string): boolean =>
  FORMULA.test(text) || ERROR.test(text) || NUMBER_LIKE.test(narrowDigits(text));

export function unescapeText(cell: string): Unescaped {
  const trimmed = cell.trim();
  if (trimmed.startsWith("'")) {
    const rest = trimmed.slice(1);
    if (rest.endsWith("'") && needsBothEnds(rest.slice(0, -1))) return { text: rest.slice(0, -1), literal: true };
    if (rest.startsWith("'") || isMistakable(rest)) return { text: rest, literal: true };
  }
  return { text: trimmed.replace(/\r\n?/g, '\n'), literal: false };
}

/** A cell that reads back as `text`. `mistaken` says that, left bare, it would be taken for a formula or a number. */
export function escapeText(text: string, mistaken: boolean): string {
  if (!mistaken && text !== '' && unescapeText(text).text === text) return text;
  return needsBothEnds(text) ? `'${text}'` : `'${text}`;
}

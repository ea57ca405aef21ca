// As in a spreadsheet, an apostrophe in front says "this is text, exactly as written". It counts only where the text
// would otherwise be taken for something else, so that a title such as 'Tis the season keeps its own.

import type { ExportColumn } from './cell.js';
import { isScientific, mayBeRounded, narrowDigits, spelledAmount, spelledNumber } from './numbers.js';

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

/** How a formula that failed is saved in CSV. */
export const isErrorText = (text: string): boolean => ERROR.test(text);

const isMistakable = (text: string): boolean =>
  FORMULA.test(text) || ERROR.test(text) || NUMBER_LIKE.test(narrowDigits(text)) || spelledAmount(text) !== undefined;

export function unescapeText(cell: string): Unescaped {
  const trimmed = cell.trim();
  if (trimmed.startsWith("'")) {
    const rest = trimmed.slice(1);
    if (rest.endsWith("'") && needsBothEnds(rest.slice(0, -1))) return { text: rest.slice(0, -1), literal: true };
    if (rest.startsWith("'") || isMistakable(rest)) return { text: rest, literal: true };
  }
  return { text: trimmed.replace(/\r\n?/g, '\n'), literal: false };
}

/** Text as a cell that import reads back the same. In a workbook a text cell is no formula, whatever it starts with. */
export function exportText(text: string, holds: ExportColumn['holds'], format: 'csv' | 'xlsx'): string {
  const mistaken =
    (format === 'csv' && FORMULA.test(text)) ||
    isErrorText(text) ||
    isScientific(text) ||
    mayBeRounded(text) ||
    (holds === 'attribute' && spelledNumber(text) !== undefined);
  if (!mistaken && text !== '' && unescapeText(text).text === text) return text;
  return needsBothEnds(text) ? `'${text}'` : `'${text}`;
}

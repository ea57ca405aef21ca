import { escapeText, isErrorText, startsFormula } from './escape.js';
import type { ExportColumn } from './export-tables.js';
import { isScientific, mayBeRounded, readNumber } from './numbers.js';

/** Text as a cell that import reads back the same. In a workbook a text cell is no formula, whatever it starts with. */
export function exportText(text: string, holds: ExportColumn['holds'], format: 'csv' | 'xlsx'): string {
  const mistaken =
    (format === 'csv' && startsFormula(text)) ||
    isErrorText(text) ||
    isScientific(text) ||
    mayBeRounded(text) ||
    (holds === 'attribute' && readNumber(text, {}) !== undefined);
  return escapeText(text, mistaken);
}

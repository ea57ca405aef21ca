import { format, isDateFormat } from 'numfmt';
import type { Cell } from './cell.js';
import { KEPT_DIGITS } from './numbers.js';

const DAYS_FROM_1900_TO_1904 = 1462;

/** What a cell's number format makes of its number. */
export type NumberReader = (value: number) => Cell;

/** A cell as the workbook stores it. */
export interface StoredCell {
  type: string | undefined;
  text: string | undefined;
  formula: boolean;
  readNumber: NumberReader | undefined;
}

/** Formats that have a number and no pattern in the file. 27 to 36 and 50 to 58 are East Asian dates and times. */
export function builtInPattern(id: number): string {
  if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || (id >= 45 && id <= 47)) return 'hh:mm:ss';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'yyyy-mm-dd' : 'General';
}

export function numberReader(pattern: string, from1904: boolean): NumberReader | undefined {
  if (isDateFormat(pattern)) {
    const timeOnly = !/[yd]/i.test(pattern.replace(/\[.*?]|".*?"/g, '')) && /[hs]/i.test(pattern);
    return (days) => {
      if (timeOnly) return { date: format('[hh]:mm:ss', days) };
      const iso = Number.isInteger(days) ? 'yyyy-mm-dd' : 'yyyy-mm-dd"T"hh:mm:ss';
      return { date: format(iso, from1904 ? days + DAYS_FROM_1900_TO_1904 : days) };
    };
  }
  // With 000000 or "FS-"0000, the code that the user sees is in the format as much as in the number.
  if (!/^[^#.%]*00[^#.%]*$/.test(pattern)) return undefined;
  return (value) => (Number.isInteger(value) && value < 10 ** KEPT_DIGITS ? format(pattern, value) : value);
}

/** Characters that XML cannot hold are stored as _x000D_ and the like. */
export const restoreControls = (text: string): string =>
  text.replace(/_x([0-9A-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

export function toCell({ type, text, formula, readNumber }: StoredCell, sharedTexts: string[]): Cell | undefined {
  if (formula && !text && type !== 'str') {
    return { error: 'holds a formula that was never calculated. Open the file in a spreadsheet and save it again.' };
  }
  if (!text) return undefined;
  switch (type) {
    case 's':
      return sharedTexts[Number(text)];
    case 'str':
    case 'inlineStr':
      return restoreControls(text);
    case 'b':
      return text === '1' ? 'TRUE' : 'FALSE';
    case 'e':
      return { error: `holds the error ${text}.` };
    case 'd':
      return { date: text.replace(/(?:T00:00:00(?:\.0+)?)?Z?$/, '') };
    default: {
      // A formula's 0.30000000000000004 is 0.3 to whoever looks at the sheet.
      const value = Number(Number(text).toPrecision(KEPT_DIGITS));
      return readNumber ? readNumber(value) : value;
    }
  }
}

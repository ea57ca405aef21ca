import { format, isDateFormat } from 'numfmt';
import type { Cell, DateCell } from './cell.js';
import { exportText } from './escape.js';
import { flaw } from './flaws.js';
import { isLooseNumber, KEPT_DIGITS, narrowDigits } from './numbers.js';

const DAYS_FROM_1900_TO_1904 = 1462;
/** In a format for times, fewer days than this are a length of time, and more are a date. */
const LONGEST_DURATION = 367;
const YEAR_10000 = 2_958_466;
const DAY_SECONDS = 86_400;
const ISO_TIME = /^(?:(\d{4}-\d\d-\d\d)T|T)?(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(?:Z|([+-]\d\d:\d\d))?$/;
const ISO_DURATION = /^(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;

/**
 * The cell style by which an export marks text that is to be read exactly as it stands. Unlike a property of the
 * workbook, a named style goes with a cell that is copied, and says nothing of what is added beside it.
 */
export const LITERAL_STYLE = 'checklock text';

/** What a cell's number format makes of its number. */
export type NumberReader = (value: number) => Cell;

export interface CellStyle {
  pattern?: string;
  readNumber?: NumberReader;
  /** It is formatted as text, or has the literal style. */
  text?: 'formatted' | 'literal';
}

/** A cell as the workbook stores it. */
export interface StoredCell {
  type: string | undefined;
  value: string | undefined;
  /** Some programs store a text both here and as the value. */
  inline: string | undefined;
  formula: boolean;
  style: CellStyle | undefined;
}

/** Formats that have a number and no pattern in the file. 27 to 36 and 50 to 58 are East Asian dates and times. */
export function builtInPattern(id: number): string {
  if (id === 2) return '0.00';
  if (id === 49) return '@';
  if (id === 46) return '[h]:mm:ss';
  if (id === 22) return 'yyyy-mm-dd hh:mm';
  if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || (id >= 45 && id <= 47)) return 'hh:mm:ss';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'yyyy-mm-dd' : 'General';
}

const clock = (days: number): string => (days < 0 ? '-' : '') + format('[hh]:mm:ss', Math.abs(days));

function dateReader(pattern: string, from1904: boolean): NumberReader {
  const codes = pattern.replace(/".*?"|[\\_*].|\[(?!(?:h+|m+|s+)]).*?]/gi, '');
  const [elapsed, showsDay, showsTime] = [codes.includes('['), /[yde]/i.test(codes), /[hs]/i.test(codes)];
  return (value) => {
    const timeOnly = showsTime && (showsDay ? value >= 0 && value < 1 && !from1904 : value < LONGEST_DURATION);
    if (elapsed || timeOnly) return { date: clock(value) };
    const days = from1904 ? value + DAYS_FROM_1900_TO_1904 : value;
    if (days < 1 || days >= YEAR_10000) return { error: flaw('no_date', { value: String(value) }) };
    if (!Number.isInteger(days)) return { date: format('yyyy-mm-dd"T"hh:mm:ss', days) };
    const date = format('yyyy-mm-dd', days);
    return showsTime ? { date, showsMidnight: true } : { date };
  };
}

export function numberReader(pattern: string, from1904: boolean): NumberReader | undefined {
  if (isDateFormat(pattern)) return dateReader(pattern, from1904);
  // With 000000 or "FS-"0000, the code that the user sees is in the format as much as in the number.
  if (!/^[^#.%]*00[^#.%]*$/.test(pattern)) return undefined;
  return (value) => (Number.isInteger(value) && value < 10 ** KEPT_DIGITS ? format(pattern, value) : value);
}

/** Characters that XML cannot hold are stored as _x000D_ and the like. */
export const restoreControls = (text: string): string =>
  text.replace(/_x([0-9A-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Text in the form that a CSV file would give it, where an apostrophe says that it is no number. */
function textCell(text: string, style: CellStyle | undefined): string {
  if (style?.text === 'literal' && text.trim() !== '') return exportText(text, 'attribute', 'xlsx');
  return style?.text && isLooseNumber(narrowDigits(text).replace(/^'/, '')) ? `'${text}` : text;
}

const secondsOf = (...parts: (string | undefined)[]): number =>
  parts.reduce((sum, part) => sum * 60 + Number(part ?? 0), 0);

/** Strict Open XML spells out a binary fraction of a day, so that 20:00 is 19:59:59.9999999999968050. */
function isoDate(text: string): string {
  const [duration, minus, days = 0, ...length] = ISO_DURATION.exec(text) ?? [];
  if (duration) return clock((minus ? -1 : 1) * (Number(days) + secondsOf(...length) / DAY_SECONDS));
  const [time, day, hours, minutes, seconds, offset = ''] = ISO_TIME.exec(text) ?? [];
  if (!time) return text.replace(/Z$/, '');
  const sinceMidnight = secondsOf(hours, minutes, seconds);
  // A time without a day is also stored on the day before the calendar starts.
  if (!day || day.startsWith('1899-12-3')) return clock(sinceMidnight / DAY_SECONDS) + offset;
  const moment = new Date(Date.parse(day) + Math.round(sinceMidnight * 1_000));
  return (moment.toJSON()?.replace(/(?:\.000)?Z$/, offset) ?? text).replace(/T00:00:00$/, '');
}

function isoCell(text: string, style: CellStyle | undefined): DateCell {
  const cell = { date: isoDate(text), written: text.replace(/(?:T00:00:00(?:\.0+)?)?Z?$/, '') };
  // Whether its format shows a time is the same for any day.
  const anyDay = style?.readNumber?.(LONGEST_DURATION);
  return /^[\d-]+$/.test(cell.date) && typeof anyDay === 'object' && 'date' in anyDay ? { ...anyDay, ...cell } : cell;
}

export function toCell(cell: StoredCell, sharedTexts: string[]): Cell | undefined {
  const { value: stored, inline, formula, style } = cell;
  const type = inline && !stored ? 'inlineStr' : cell.type;
  const text = type === 'inlineStr' ? inline || stored : stored;
  if (formula && !text && type !== 'str') {
    return { error: flaw('never_calculated') };
  }
  if (!text) return undefined;
  switch (type) {
    case 's': {
      const shared = sharedTexts[Number(text)];
      if (shared === undefined) throw new Error(`There is no shared text ${text}.`);
      return textCell(shared, style);
    }
    case 'str':
    case 'inlineStr':
      return textCell(restoreControls(text), style);
    case 'b':
      return text === '1' || text === 'true' ? 'TRUE' : 'FALSE';
    case 'e':
      return { error: flaw('error_cell', { value: text }) };
    case 'd':
      return isoCell(text, style);
    default: {
      // A formula's 0.30000000000000004 is 0.3 to whoever looks at the sheet.
      const value = Number(Number(text).toPrecision(KEPT_DIGITS));
      if (Number.isNaN(value) || text.trim() === '') return textCell(restoreControls(inline ?? text), style);
      return style?.readNumber ? style.readNumber(value) : value;
    }
  }
}

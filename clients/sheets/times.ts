import { CellFault, quoted } from './faults.js';

const DATE = /^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:T|,?\s+|$)(.*)$/i;
const TIME = /^(?:(\d{1,2}):(\d\d)(:\d\d(?:\.\d+)?)?\s*([AP]M)?)?\s*(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d)?)?$/i;
const EXAMPLE = '2026-11-11T09:30:00+08:00';

const twoDigits = (part: string | number): string => String(part).padStart(2, '0');

/** Respells a time as RFC 3339, where it can mean only one moment. Whether that day exists is the schema's to say. */
export function readTime(text: string, utcOffset: string | undefined): string | CellFault {
  const [, first = '', second = '', third = '', rest = ''] = DATE.exec(text) ?? [];
  const time = TIME.exec(rest);
  if (!time || (first.length !== 4 && third.length !== 4)) {
    return new CellFault(`${quoted(text)} must be a time with its offset, such as ${EXAMPLE}.`);
  }
  if (first.length !== 4 && Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    return new CellFault(`${quoted(text)} reads two ways, day first or month first. Write it as ${EXAMPLE}.`);
  }
  const [month, day] = first.length === 4 ? [second, third] : Number(first) > 12 ? [second, first] : [first, second];
  const date = `${first.length === 4 ? first : third}-${twoDigits(month)}-${twoDigits(day)}`;

  const [, hours = '0', minutes = '00', seconds = '', half, utc, offsetHours, offsetMinutes = '00'] = time;
  const offset = utc ? 'Z' : offsetHours ? `${offsetHours}:${offsetMinutes}` : utcOffset;
  if (!offset) {
    return new CellFault(
      `${quoted(text)} has no offset. Write it as ${EXAMPLE}, or add --utc-offset +08:00 or the like.`,
    );
  }
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : hours;
  return `${date}T${twoDigits(hour)}:${minutes}${seconds}${offset}`;
}

import { offsetsOf, writeTime } from '../../../shared/contract/zones.js';
import { CellFault } from './faults.js';
import { say } from './messages.js';

const DATE = /^(\d{1,4})[-/.年](\d{1,2})[-/.月](\d{1,4})(?:日\s*|T|,?\s+|$)(.*)$/i;
const TIME = /^(?:(\d{1,2}):(\d\d)(:\d\d(?:\.\d+)?)?\s*([AP]M)?)?\s*(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d)?)?$/i;

const DAY_MS = 86_400_000;

const twoDigits = (part: string | number): string => String(part).padStart(2, '0');
/** Excel in Chinese saves 下午 08:00. */
const withEnglishHalf = (time: string): string =>
  time.replace(/^([上下])午\s*([\d:]+)/, (_, half, clock) => `${clock} ${half === '上' ? 'AM' : 'PM'}`);

/** A campaign's rules: a time needs its hour, and is read in the zone, if there is one. */
export interface Zoned {
  timeZone: string | null;
}

export { writeTime };

/** Respells a time as RFC 3339, where it can mean only one moment. Whether that day exists is the schema's to say. */
export function readTime(value: string, utcOffset: string | undefined, zoned?: Zoned): string | CellFault {
  const [, first = '', second = '', third = '', rest = ''] = DATE.exec(value.normalize('NFKC')) ?? [];
  const time = TIME.exec(withEnglishHalf(rest));
  if (!time || (first.length !== 4 && third.length !== 4))
    return new CellFault(say('not_a_time', { value, zoned: Boolean(zoned?.timeZone) }));
  if (first.length !== 4 && Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    return new CellFault(say('day_or_month', { value }));
  }
  const [month, day] = first.length === 4 ? [second, third] : Number(first) > 12 ? [second, first] : [first, second];
  const date = `${first.length === 4 ? first : third}-${twoDigits(month)}-${twoDigits(day)}`;

  const [, hours, minutes = '00', seconds = '', half, utc, offsetHours, offsetMinutes = '00'] = time;
  if (zoned && !hours) return new CellFault(say('date_alone', { value }));
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : (hours ?? 0);
  // Timetables end a day at 24:00.
  const next =
    `${hour}:${minutes}` === '24:00' && new Date(date).toJSON()?.startsWith(date) && Date.parse(date) + DAY_MS;
  const local = `${next ? `${new Date(next).toISOString().slice(0, 10)}T00` : `${date}T${twoDigits(hour)}`}:${minutes}${seconds}`;
  const offset = utc ? 'Z' : offsetHours ? `${offsetHours}:${offsetMinutes}` : utcOffset;
  if (offset) return local + offset;
  if (!zoned?.timeZone) return new CellFault(say(zoned ? 'no_time_zone' : 'no_offset', { value }));

  const { timeZone } = zoned;
  const offsets = offsetsOf(local, timeZone);
  if (offsets.length === 1) return local + offsets[0];
  return new CellFault(say(offsets.length === 0 ? 'time_skipped' : 'time_doubled', { value, timeZone, offsets }));
}

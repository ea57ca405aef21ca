import { momentOf } from '../state/clock.js';
import type { overviewTexts } from './texts.js';

const MAX_SLOTS = 500;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const HOUR = /^([01]?\d|2[0-3])(?::([0-5]\d))?$/;

export interface Planned {
  /** The start on the zone's clocks, as 2026-12-12T20:00. */
  local: string;
  startsAt: string;
  endsAt: string;
  closesAt: string | null;
}

/** The slots that the form's pattern stands for: none while it is incomplete. Throws what is wrong with it. */
export function planSlots(values: Record<string, string>, timeZone: string, t: typeof overviewTexts.en): Planned[] {
  const { first, last, hours = '', length, deadline, before, closesAt } = values;
  const words = hours.normalize('NFKC').match(/[^\s,;、]+/g) ?? [];
  if (!first || words.length === 0 || !Number(length)) return [];
  if (deadline === 'before' ? !before || Number.isNaN(Number(before)) : deadline === 'fixed' && !closesAt) return [];
  const times = words.map((word) => {
    const [, hour, minute = '00'] = HOUR.exec(word) ?? [];
    if (!hour) throw new Error(t.badHour(word));
    return `${hour.padStart(2, '0')}:${minute}`;
  });
  const starts = [...new Set(times)].sort();
  const days = (Date.parse(last || first) - Date.parse(first)) / DAY_MS + 1;
  if (!(days >= 1)) throw new Error(t.badDays);
  if (days * starts.length > MAX_SLOTS) throw new Error(t.tooManySlots(days * starts.length, MAX_SLOTS));

  const shift = (iso: string, ms: number): string => new Date(Date.parse(iso) + ms).toISOString();
  const fixed = deadline === 'fixed' && closesAt ? momentOf(closesAt, timeZone, t.unclearTime) : null;
  return Array.from({ length: days }, (_, day) => shift(first, day * DAY_MS).slice(0, 10)).flatMap((day) =>
    starts.map((time) => {
      const local = `${day}T${time}`;
      const startsAt = momentOf(local, timeZone, t.unclearTime);
      const closes = deadline === 'before' ? shift(startsAt, -Number(before) * HOUR_MS) : fixed;
      return { local, startsAt, endsAt: shift(startsAt, Number(length) * HOUR_MS), closesAt: closes };
    }),
  );
}

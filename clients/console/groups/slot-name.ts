import type { BatchRecord } from '../../api/index.js';
import { BROWSER_ZONE, dayName, localOf } from '../state/clock.js';

/** When a slot starts, on its campaign's clocks. Slots of several days often share a name. */
export function startOf({ startsAt }: BatchRecord, timeZone: string | null | undefined, locale: string): string {
  const [day, time] = localOf(startsAt, timeZone ?? BROWSER_ZONE).split('T');
  return day ? `${dayName(day, locale)} ${time}` : '';
}

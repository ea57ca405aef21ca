import { readTime, writeTime } from '../../sheets/table/times.js';

export const BROWSER_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A moment as the zone's clocks show it, in the form of a `datetime-local` field. */
export const localOf = (iso: string | null, timeZone: string): string =>
  iso ? writeTime(iso, timeZone).slice(0, 16) : '';

/** The moment at which the zone's clocks show `local`. Throws `unclear`'s text if they skip it or show it twice. */
export function momentOf(local: string, timeZone: string, unclear: (time: string, zone: string) => string): string {
  const time = readTime(local, undefined, { timeZone });
  if (typeof time !== 'string') throw new Error(unclear(local.replace('T', ' '), timeZone));
  return new Date(time).toISOString();
}

export const isPast = (iso: string | null): boolean => iso !== null && Date.parse(iso) <= Date.now();

export const dayName = (day: string, locale: string): string =>
  new Date(day).toLocaleDateString(locale, { month: 'short', day: 'numeric', weekday: 'short', timeZone: 'UTC' });

const slotFormats = new Map<string, Intl.DateTimeFormat>();

/** When a batch starts on its campaign's clocks, which tells it from others of its name. Empty if it has no start. */
export function slotTime(
  { startsAt }: { startsAt: string | null },
  campaign: { timeZone: string | null } | undefined,
  locale: string,
): string {
  const timeZone = campaign?.timeZone ?? BROWSER_ZONE;
  const key = `${locale} ${timeZone}`;
  // Making a format takes far longer than using one.
  if (!slotFormats.has(key))
    slotFormats.set(
      key,
      new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23', timeZone }),
    );
  return (startsAt && slotFormats.get(key)?.format(new Date(startsAt))) ?? '';
}

/** Shorter than `slotTime`, for a list within one season: "Fri, Nov 26 20:00". */
export function startOf(
  slot: { startsAt: string | null },
  timeZone: string | null | undefined,
  locale: string,
): string {
  const local = localOf(slot.startsAt, timeZone ?? BROWSER_ZONE);
  return local && `${dayName(local.slice(0, 10), locale)} ${local.slice(11)}`;
}

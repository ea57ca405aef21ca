import { useState } from 'preact/hooks';
import { ApiError, type BatchRecord, type CampaignRecord, type GroupRecord } from '../../api/index.js';
import { conflictTexts } from '../language/conflict.js';
import { BROWSER_ZONE, localOf } from './clock.js';
import { reviewedText } from './reviewed.js';
import { useSession, useTexts } from './session.js';

const MAX_NAMES = 10;

interface Records {
  getGroup: GroupRecord;
  getCampaign: CampaignRecord;
  getBatch: BatchRecord;
}
type Fields = Record<string, unknown>;

/** For `.catch`: puts a 412 in the words that `explain` gives. If it fails, the API's own words stand. */
export const explaining =
  (explain: () => Promise<string>) =>
  async (error: unknown): Promise<never> => {
    if (error instanceof ApiError && error.status === 412) error.message = await explain().catch(() => error.message);
    throw error;
  };

/** Runs `put` on the record as the user saw it, whose `etag` it must send. */
export type Write<Seen> = (id: string, put: (seen: Seen) => Promise<unknown>) => Promise<void>;

/** Keeps `records` as they were when the dialog opened. Only a refusal that tells the user what differs moves one on. */
export function useSeen<Read extends keyof Records>(
  read: Read,
  records: Records[Read][],
  timeZone = BROWSER_ZONE,
): Write<Records[Read]> {
  const { api } = useSession();
  const t = useTexts(conflictTexts);
  const [seen] = useState(() => new Map(records.map((record) => [record.id, record])));

  async function show(field: string, value: unknown): Promise<string> {
    if (value === null) return t.none;
    const text = String(value);
    if (field === 'parentId') return (await api.call('getGroup', { id: text })).name;
    if (field === 'campaignId') return (await api.call('getCampaign', { id: text })).name;
    if (field === 'state') return t.batchState[value as BatchRecord['state']];
    if (field === 'reviewedFields') return reviewedText(value as string[], t);
    return field.endsWith('At') ? localOf(text, timeZone).replace('T', ' ') : text;
  }

  async function differences(was: Fields, is: Fields): Promise<string[]> {
    const lines: string[] = [];
    for (const [field, label] of Object.entries({ name: t.name, ...t.settings })) {
      if (JSON.stringify(was[field]) === JSON.stringify(is[field])) continue;
      lines.push(`${label} ${await show(field, was[field])} → ${await show(field, is[field])}`);
    }
    for (const [label, one, other] of [
      [t.membersAdded, is, was],
      [t.membersRemoved, was, is],
    ] as const) {
      const others = new Set(other.members as string[] | undefined);
      const only = ((one.members ?? []) as string[]).filter((member) => !others.has(member));
      if (only.length > 0) lines.push(`${label} ${only.slice(0, MAX_NAMES).join(', ')}${only[MAX_NAMES] ? ', …' : ''}`);
    }
    return lines;
  }

  return async (id, put) => {
    const was = seen.get(id) as Records[Read];
    await put(was).catch(
      explaining(async () => {
        const is = (await api.call(read as keyof Records, { id })) as Records[Read];
        const lines = await differences(fieldsOf(was), fieldsOf(is));
        seen.set(id, is);
        return t.changedSince(was.name, lines);
      }),
    );
  };
}

/** A record with its caps beside its other fields. */
export function fieldsOf(record: unknown): Fields {
  const { caps, ...rest } = (record ?? {}) as Fields;
  return { ...rest, ...(caps as Fields) };
}

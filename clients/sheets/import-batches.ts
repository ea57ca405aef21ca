import * as v from 'valibot';
import * as field from '../../shared/contract/fields.js';
import { BatchInput, QuotaInput } from '../../shared/contract/inputs.js';
import { BatchState } from '../../shared/contract/records.js';
import type { BatchRecord, CampaignRecord, Client } from '../api/index.js';
import { CapCounts, hasCaps, isOver } from './caps.js';
import { asZonedTime, byId, headersOf, type ImportOptions, type ImportResult, sendSteps } from './importing.js';
import type { Field, Layout } from './layout.js';
import { say } from './messages.js';
import type { SheetFile } from './read-file.js';
import { Table, type Values } from './table.js';
import type { Zoned } from './times.js';
import { asCode, asCount, asKeyword, asText } from './values.js';

export const TIMES = ['startsAt', 'endsAt', 'closesAt'] as const;
export const CAP_FIELDS = { capTotal: 'total', capPerSeller: 'perSeller', capPerProduct: 'perProduct' } as const;

type CapField = keyof typeof CAP_FIELDS;
type BatchField = 'id' | 'name' | 'state' | 'reviewedFields' | (typeof TIMES)[number] | CapField;
type BatchTable = Table<BatchField>;

export const splitList = (list: string): string[] => list.split(/[,;]/).flatMap((name) => name.trim() || []);

export function batchLayout(zoned: Zoned): Layout<BatchField> {
  const time: Field = { read: asZonedTime(zoned), schema: field.instant };
  const cap = (name: string): Field => ({
    read: asCount,
    schema: QuotaInput.entries.limit,
    aliases: [name, `caps.${name}`, `${name}Cap`],
  });
  const fields = {
    id: { read: asCode, schema: field.id, required: true, aliases: ['batchId'] },
    name: { read: asText, schema: field.name },
    state: { read: asKeyword, schema: BatchState },
    startsAt: time,
    endsAt: time,
    closesAt: time,
    reviewedFields: {
      read: asText,
      schema: v.pipe(v.string(), v.transform(splitList), v.unwrap(BatchInput.entries.reviewedFields)),
    },
    capTotal: cap('total'),
    capPerSeller: cap('perSeller'),
    capPerProduct: cap('perProduct'),
  };
  // An id alone makes no header: a sheet of applications would become batches, and no batch can be deleted.
  const needs = (Object.keys(fields) as BatchField[]).slice(1).map((name): BatchField[] => ['id', name]);
  return { fields, needs, readOnly: ['campaignId', 'channelId'] };
}

interface Change {
  line: number;
  before: BatchRecord | undefined;
  after: BatchRecord;
  /** Left out of the request unless the row sets it, so that a batch which the clock closed can open with its time. */
  state?: BatchRecord['state'];
}

function applyRow(values: Values<BatchField>, before: BatchRecord | undefined, campaign: CampaignRecord): BatchRecord {
  const { id, name, state, reviewedFields } = values as Partial<Record<BatchField, string | null>> & { id: string };
  const after: BatchRecord = {
    ...{ id, channelId: campaign.channelId, startsAt: null, endsAt: null, closesAt: null, reviewedFields: [] },
    ...before,
    name: name ?? before?.name ?? id,
    state: (state as BatchRecord['state'] | null) ?? before?.state ?? 'open',
    campaignId: campaign.id,
    caps: { total: null, perSeller: null, perProduct: null, ...before?.caps },
  };
  if (reviewedFields !== undefined) after.reviewedFields = [...new Set(splitList(reviewedFields ?? ''))];
  for (const name of TIMES) {
    const time = values[name];
    if (time !== undefined) after[name] = time === null ? null : new Date(time).toISOString();
  }
  for (const [name, cap] of Object.entries(CAP_FIELDS)) {
    const limit = values[name as CapField] as number | null | undefined;
    if (limit !== undefined) after.caps[cap] = limit;
  }
  return after;
}

/** What differs, so that a setting which the file leaves alone is never written back. */
function difference<Settings extends object>(before: Settings | undefined, after: Settings): Partial<Settings> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before?.[name as keyof Settings]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<Settings>;
}

/** A cap must hold what is approved already, also where a batch brings its approvals into the campaign. */
async function checkCaps(api: Client, table: BatchTable, campaign: CampaignRecord, changes: Change[]): Promise<void> {
  const counts = new CapCounts();
  const approved = (query: { batchId: string } | { campaignId: string }) =>
    api.all('findApplications', { query: { ...query, status: 'approved' } });
  const joins = ({ before }: Change): boolean => before?.campaignId === null && hasCaps(campaign);
  if (changes.some(joins)) {
    for (const each of await approved({ campaignId: campaign.id })) counts.add('campaign', campaign, each);
  }
  for (const change of changes) {
    const { line, before, after } = change;
    if (!before || !(joins(change) || (difference(before, after).caps && hasCaps(after)))) continue;
    const counters = (await approved({ batchId: after.id })).flatMap((each) => [
      ...counts.add('batch', after, each),
      ...(joins(change) ? counts.add('campaign', campaign, each) : []),
    ]);
    const cap = counters.find(isOver);
    if (cap) table.faults.add(line, undefined, say('over_cap', { cap: { ...cap } }));
  }
}

export async function importBatches(
  api: Client,
  file: SheetFile,
  campaignId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  const campaign = await api.call('getCampaign', { id: campaignId });
  return Table.read(file, batchLayout(campaign), options, async (table) => {
    const stored = byId(await api.all('listBatches', {}));
    const lines = new Map<string, number>();
    const changes: Change[] = [];
    for await (const { row, values } of table.rows()) {
      const [{ line }, { id: value }] = [row, values];
      if (typeof value !== 'string') continue;
      const [earlier, before] = [lines.get(value), stored.get(value)];
      if (earlier) table.fault(line, 'id', say('duplicate', { value, line: earlier }));
      else lines.set(value, line);
      if (before && before.channelId !== campaign.channelId) {
        table.fault(line, 'id', say('in_other_channel', { value, channelId: before.channelId }));
      } else if (before?.campaignId && before.campaignId !== campaignId) {
        table.fault(line, 'id', say('in_other_campaign', { value, campaignId: before.campaignId }));
      }

      // A row of totals has neither, and would become a batch that cannot be deleted.
      const isGiven = (name: BatchField): boolean => table.text(row, table.columns.get(name)) !== '';
      if (!before && !isGiven('name') && !isGiven('startsAt')) table.fault(line, 'id', say('bare_batch', { value }));

      const after = applyRow(values, before, campaign);
      const { startsAt, endsAt, closesAt } = after;
      if (startsAt && endsAt && endsAt <= startsAt) table.fault(line, 'endsAt', say('ends_before_start'));
      if (values.state === 'open' && closesAt && Date.parse(closesAt) <= Date.now()) {
        table.fault(line, 'state', say('closed_by_the_clock', { closesAt }));
      }
      if (Object.keys(difference(before, after)).length === 0) continue;
      const setsState = values.state && (after.state !== before?.state || closesAt !== before.closesAt);
      changes.push({ line, before, after, state: setsState ? after.state : undefined });
    }
    await checkCaps(api, table, campaign, changes);
    table.faults.throwIfAny();

    const steps = changes.map(({ line, before, after: { id, ...after }, state }) => {
      const body = { ...difference(before, after), state, caps: difference(before?.caps, after.caps) };
      return { line, batchId: id, send: () => api.call('putBatch', { id, body }) };
    });
    if (!options.dryRun) await sendSteps(steps, 'new and changed batches', options);
    const created = changes.filter(({ before }) => !before).length;
    const [updated, unchanged] = [changes.length - created, lines.size - changes.length];
    return { created, updated, unchanged, ignoredColumns: headersOf(table.others) };
  });
}

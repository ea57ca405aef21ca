import * as v from 'valibot';
import * as field from '../../../shared/contract/fields.js';
import { BatchInput, QuotaInput } from '../../../shared/contract/inputs.js';
import { type BatchSettings, BatchState } from '../../../shared/contract/records.js';
import type { CampaignRecord, Client, Input } from '../../api/index.js';
import type { Value } from '../formats/cell.js';
import type { Field, Layout } from '../table/layout.js';
import { type Difference, say } from '../table/messages.js';
import type { SheetFile } from '../table/read-file.js';
import { Table, type Values } from '../table/table.js';
import { writeTime, type Zoned } from '../table/times.js';
import { asCode, asCount, asKeyword, asText, asZonedTime } from '../table/values.js';
import { BATCH_WORDS } from '../table/words.js';
import { Changes } from './changes.js';
import {
  byId,
  headersOf,
  type ImportOptions,
  type ImportResult,
  type RowChange,
  readRemoved,
  refusalsOf,
  sendSteps,
} from './importing.js';
import { Questions } from './questions.js';
import { miscased } from './reviewed-fields.js';

export const TIMES = ['startsAt', 'endsAt', 'closesAt'] as const;
export const CAP_FIELDS = { capTotal: 'total', capPerSeller: 'perSeller', capPerProduct: 'perProduct' } as const;

type CapField = keyof typeof CAP_FIELDS;
type Setting = 'name' | 'state' | 'reviewedFields' | (typeof TIMES)[number] | CapField;
type BatchField = 'id' | 'etag' | Setting;

/** Stands for a list of no reviewed fields, since a blank gives the default ones. */
export const NONE = 'none';

export const splitList = (list: string): string[] =>
  list.toLowerCase() === NONE ? [] : list.split(/[,;]/).flatMap((name) => name.trim() || []);

/** A batch's settings as the cells of a sheet. */
export function cellsOf(batch: BatchSettings): Record<Setting, Value | null> {
  const { name, state, startsAt, endsAt, closesAt, reviewedFields, caps } = batch;
  return {
    ...{ name, state, startsAt, endsAt, closesAt, reviewedFields: reviewedFields.join(',') || NONE },
    ...{ capTotal: caps.total, capPerSeller: caps.perSeller, capPerProduct: caps.perProduct },
  };
}

/** When the clock closes it. */
export const deadlineOf = ({ closesAt, endsAt }: BatchSettings): string | null => closesAt ?? endsAt;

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
  // An id alone makes no header: a sheet of applications would become batches.
  const needs = (Object.keys(fields) as BatchField[]).slice(1).map((name): BatchField[] => ['id', name]);
  return {
    fields: { ...fields, etag: { read: asText, schema: field.name } },
    needs,
    words: BATCH_WORDS,
    shares: ['id', 'name', 'startsAt'],
    readOnly: ['campaignId', 'channelId'],
  };
}

interface Change {
  line: number;
  before: (BatchSettings & { etag: string }) | undefined;
  id: string;
  body: NonNullable<Input<'putBatch'>['body']>;
}

function applyRow(
  values: Values<BatchField>,
  before: BatchSettings | undefined,
  campaign: CampaignRecord,
): BatchSettings {
  const { id, name, state, reviewedFields } = values as Partial<Record<BatchField, string | null>> & { id: string };
  const after: BatchSettings = {
    ...{ id, startsAt: null, endsAt: null, closesAt: null, archived: false },
    reviewedFields: field.DEFAULT_REVIEWED_FIELDS,
    ...before,
    channelId: campaign.channelId,
    name: name ?? before?.name ?? id,
    state: (state as BatchSettings['state'] | null) ?? before?.state ?? 'open',
    campaignId: campaign.id,
    caps: { total: null, perSeller: null, perProduct: null, ...before?.caps },
  };
  if (reviewedFields !== undefined) {
    after.reviewedFields = reviewedFields ? [...new Set(splitList(reviewedFields))] : field.DEFAULT_REVIEWED_FIELDS;
  }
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

function cellsChanged(
  before: BatchSettings,
  after: BatchSettings,
  { timeZone }: Zoned,
): (Difference & { header: Setting })[] {
  const [stored, file] = [cellsOf(before), cellsOf(after)];
  const headers = Object.keys(difference(stored, file)) as Setting[];
  const shown = (header: Setting, value: Value | null): Value | null =>
    value && TIMES.some((name) => name === header) ? writeTime(String(value), timeZone) : value;
  return headers.map((header) => ({
    header,
    stored: shown(header, stored[header]),
    file: shown(header, file[header]),
  }));
}

/** Batches that join the campaign must fit under its caps together, so each is tried beside those before it. */
async function tryChanges(
  api: Client,
  table: Table<BatchField>,
  changes: Change[],
  { showProgress }: ImportOptions,
): Promise<void> {
  const joining: string[] = [];
  for (const [index, { line, id, before, body }] of changes.entries()) {
    showProgress?.(index, changes.length, 'checking');
    const joins = before && body.campaignId;
    try {
      await api.call('putBatch', { id, body: { ...body, dryRun: joins && joining.length > 0 ? { joining } : true } });
      if (joins) joining.push(id);
    } catch (error) {
      for (const { field, why } of refusalsOf(error, [line]))
        table.fault(line, field as BatchField, say('refused', { why }));
    }
  }
  showProgress?.();
}

export async function importBatches(
  api: Client,
  file: SheetFile,
  campaignId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  const campaign = await api.call('getCampaign', { id: campaignId });
  const table = await Table.open(file, batchLayout(campaign), options);
  const stored = byId(await api.all('listBatches', { query: { archived: 'true' } }));
  const lines = new Map<string, number>();
  const changes: Change[] = [];
  const listed = new Changes();
  const questions = new Questions(table.faults.source, options);
  const closing: string[] = [];
  let removed: Set<string> | undefined;
  for await (const { row, values } of table.rows()) {
    const [{ line }, { id: value }] = [row, values];
    if (typeof value !== 'string') continue;
    const [earlier, before] = [lines.get(value), stored.get(value)];
    if (earlier) table.fault(line, 'id', say('duplicate', { value, line: earlier }));
    else lines.set(value, line);
    if (before?.campaignId && before.campaignId !== campaignId && before.channelId === campaign.channelId) {
      table.fault(line, 'id', say('in_other_campaign', { value, campaignId: before.campaignId }));
      continue;
    }

    // What nobody matched is filled for new batches alone.
    for (const name of before ? table.implied : []) delete values[name as BatchField];

    if (!before && values.etag) {
      removed ??= await readRemoved(api, 'batch');
      if (removed.has(value)) {
        questions.add('conflicts', line, undefined, say('deleted', { value }));
        if (options.conflicts === 'skip') continue;
      }
    }

    // A row of totals has neither, and would become a batch.
    const isGiven = (name: BatchField): boolean => table.text(row, table.columns.get(name)) !== '';
    if (!before && !isGiven('name') && !isGiven('startsAt')) table.fault(line, 'id', say('bare_batch', { value }));

    const changed = before ? cellsChanged(before, applyRow(values, before, campaign), campaign) : [];
    const blanks = changed.filter(({ header }) => values[header] === null);
    const differences = options.blanks === 'keep' ? changed.filter((each) => !blanks.includes(each)) : changed;
    if (values.etag && values.etag !== before?.etag && differences.length > 0) {
      questions.add('conflicts', line, undefined, say('changed_since', { value, differences }));
      if (options.conflicts === 'skip') continue;
    }
    for (const { header, stored } of blanks) {
      questions.add('blanks', line, table.columns.get(header), say('blank_over', { value, stored: stored as Value }));
      if (options.blanks !== 'clear') delete values[header];
    }

    const after = applyRow(values, before, campaign);
    const closesAt = deadlineOf(after);
    const sameDeadline = before && closesAt === deadlineOf(before);
    // An export that was made before the batch closed by itself asks for nothing.
    const isPast = closesAt && Date.parse(closesAt) <= Date.now();
    if (values.state === 'open' && values.etag && sameDeadline && isPast) after.state = before.state;
    const { id: _, ...differing } = difference(before, after);
    if (Object.keys(differing).length === 0) continue;
    const wrongCase = before && (await miscased(api, value, differing.reviewedFields));
    if (wrongCase) table.fault(line, 'reviewedFields', wrongCase);
    // Left out unless the row sets it, so that a batch which the clock closed can open with its time.
    const state = values.state && (differing.state || !sameDeadline) ? after.state : undefined;
    const body = { ...differing, channelId: campaign.channelId, state, caps: difference(before?.caps, after.caps) };
    changes.push({ line, id: value, before, body });
    if (before?.state === 'open' && (after.state === 'closed' || isPast)) closing.push(value);
    const bare = { ...applyRow({ id: value }, undefined, campaign), name: '' };
    const fields: RowChange['fields'] = cellsChanged(before ?? bare, after, campaign).map(
      ({ header, stored, file }) => ({
        name: header,
        before: before ? stored : null,
        after: file,
      }),
    );
    if (before && differing.campaignId)
      fields.push({ name: 'campaignId', before: before.campaignId, after: campaignId });
    listed.add({ line, id: value, name: (before ?? after).name, created: !before, fields });
  }
  // What the API refuses under one reading it may take under the other.
  if (questions.open().length === 0) await tryChanges(api, table, changes, options);
  table.faults.throwIfAny();
  questions.throwIfOpen();

  let unlisted = 0;
  for (const batchId of closing)
    unlisted += (await api.call('countApplications', { query: { batchId, waitlisted: 'true' } })).counts.pending;
  const steps = changes.map(({ line, id, before, body }) => ({
    line,
    batchId: id,
    send: () => api.call('putBatch', { id, body, etag: before?.etag ?? null }),
  }));
  if (!options.dryRun) await sendSteps(steps, 'new and changed batches', options);
  const created = changes.filter(({ before }) => !before).length;
  const counts = questions.counts();
  const [updated, unchanged] = [changes.length - created, lines.size - changes.length - counts.conflictsSkipped];
  return {
    created,
    updated,
    unchanged,
    ...counts,
    closed: closing.length || undefined,
    unlisted: unlisted || undefined,
    changes: options.dryRun ? listed.list() : undefined,
    ignoredColumns: headersOf(table.others),
  };
}

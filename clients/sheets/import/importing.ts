import { ApiError, type CampaignRecord, type Client, type GroupRecord, type SummaryRecord } from '../../api/index.js';
import type { Column } from '../table/faults.js';
import type { Likely } from '../table/layout.js';
import type { ReadOptions } from '../table/table.js';
import { Names } from './names.js';
import type { Answers } from './questions.js';

export interface ImportOptions extends ReadOptions, Answers {
  dryRun?: boolean;
  /** Of applications: leaves out rows that repeat an earlier id and have no title. */
  skipVariants?: boolean;
  /** Of applications: is told the ids of the new ones, before any is stored. */
  willCreate?(ids: string[]): void;
  /** Called before each request that tries or stores something, and without arguments after the last. */
  showProgress?(done?: number, total?: number, phase?: 'checking' | 'storing'): void;
}

/** Every row goes to the one batch, or each to the batch of the campaign that it names. */
export type Target = { batchId: string } | { campaignId: string };

export interface Counts {
  created: number;
  updated: number;
  unchanged: number;
}

/** What a row of the file does. A value is null where there is none. */
export interface RowChange {
  line: number;
  id: string;
  name?: string;
  created: boolean;
  /** A decided application that goes back to pending. */
  reopens?: boolean;
  /** Named as an export's columns are, but attributes always as `attributes.NAME`. */
  fields: { name: string; before: unknown; after: unknown }[];
}

export interface ImportResult extends Counts {
  /** Of a dry run: up to 200 rows in the file's order, chosen from the updated ones first. */
  changes?: RowChange[];
  /** Those of `attributes` that no stored application of the target has, if it has any applications. */
  newAttributes?: string[];
  /** Columns that were not read as the field which their header suggests. */
  likelyColumns?: Likely[];
  /** The names of the attributes that other columns became. */
  attributes?: string[];
  /** Known applications whose status in the file is not the one that they keep. */
  statusKept?: number;
  /** New applications that are not pending, by status, and how many of the approved are charged to no quota. */
  arriveDecided?: Record<'approved' | 'rejected' | 'withdrawn' | 'uncharged', number>;
  /** Decided applications that go back to pending, and those that change and keep their decision. */
  reopened?: number;
  editedAfterDecision?: number;
  /** Batches that were open and close at once, and applications that lose their place on a waiting list. */
  closed?: number;
  unlisted?: number;
  /** Rows that are skipped, since their ids are erased. */
  erased?: number;
  variantsSkipped?: number;
  /** Cells that stay text in a column of numbers: the first 100 by line, and how many there are. */
  notNumbers?: { line: number; header: string; value: string }[];
  notNumbersCount?: number;
  /** What came of the answers about blanks and conflicts. */
  valuesCleared?: number;
  conflictsSkipped?: number;
  conflictsOverwritten?: number;
  /** Stands for the cases that the answers covered. See `checked`. */
  answered?: number;
  /** Headers that name no field. */
  ignoredColumns?: string[];
  /** Users who leave a group for another, or for none. */
  membersMoved?: number;
  membersRemoved?: number;
  /** Groups of a flash sale that get their first child, and those that lose their last. */
  becomeExempt?: string[];
  becomeLimited?: string[];
}

export const headersOf = (columns: Column[]): string[] => columns.map(({ header }) => header);

export const byId = <Item extends { id: string }>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.id, item]));

export async function listGroups(api: Client, query: { channelId?: string }): Promise<Map<string, GroupRecord>> {
  return byId(await api.all('listGroups', { query: { ...query, archived: 'true' } }));
}

/** The subjects of these changes that were ever deleted. An export from another installation names none of them. */
export async function readRemoved(
  api: Client,
  kind: 'group' | 'batch' | 'quota',
  batchId?: string,
): Promise<Set<string>> {
  const removed = new Set<string>();
  for await (const { subjectId, after } of api.list('listChanges', { query: { kind, batchId } }))
    if (!after) removed.add(subjectId);
  return removed;
}

export interface Scope {
  channelId: string;
  batches: Map<string, SummaryRecord>;
  /** Only if the target is a campaign. */
  campaign?: CampaignRecord;
}

export async function readScope(api: Client, target: Target): Promise<Scope> {
  if ('batchId' in target) {
    const batch = await api.call('getBatch', { id: target.batchId, query: { archived: 'true' } });
    return { channelId: batch.channelId, batches: byId([batch]) };
  }
  const campaign = await api.call('getCampaign', { id: target.campaignId });
  const { batches } = await api.call('getCampaignSummary', { id: campaign.id, query: { archived: 'true' } });
  return { channelId: campaign.channelId, batches: byId(batches), campaign };
}

/** One batch is named among those of its campaign, so that a name which fits another too is not taken for it. */
export async function batchNames(api: Client, { batches, campaign }: Scope): Promise<Names> {
  const own = [...batches.values()];
  const campaignId = own[0]?.campaignId;
  if (campaign || !campaignId) return Names.ofBatches(own, campaign ?? { id: '', timeZone: null });
  const [all, its] = await Promise.all([
    api.all('listBatches', { query: { campaignId, archived: 'true' } }),
    api.call('getCampaign', { id: campaignId }),
  ]);
  return Names.ofBatches(all, its);
}

export interface Refusal<Row> {
  row: Row;
  code: string;
  /** Such as `title` or `attributes.price`. */
  field?: string;
  why: string;
}

const ROW_FIELD = /^(?:\w+\[(\d+)]\.?)?(.*)/s;

/** Why the API refused a dry run of these rows. An error that is about none of them is thrown again. */
export function refusalsOf<Row>(error: unknown, rows: Row[]): Refusal<Row>[] {
  const problem = error instanceof ApiError ? error.problem : undefined;
  if (!problem?.refusals && !problem?.field && !problem?.cap) throw error;
  const refusals = problem.refusals ?? [{ ...problem, index: Number(ROW_FIELD.exec(problem.field ?? '')?.[1] ?? 0) }];
  return refusals.map(({ index, code, field = '', detail }) => ({
    row: rows[index] as Row,
    code,
    field: ROW_FIELD.exec(field)?.[2],
    why: detail.replace(field, '').replace(/^[:：]?\s*/, ''),
  }));
}

export interface Step {
  /** The first line of the file that it stores. */
  line: number;
  /** How many rows or changes it stores, all or none; 1 if left out. */
  size?: number;
  batchId?: string;
  send(): Promise<unknown>;
}

const sizeOf = (steps: Step[]): number => steps.reduce((sum, { size = 1 }) => sum + size, 0);
const batchesOf = (steps: Step[]): string[] => [...new Set(steps.flatMap(({ batchId }) => batchId ?? []))];

/** The API refused a change because what it would replace is not what the caller had read. */
export const isOvertaken = (error: unknown): boolean =>
  error instanceof ApiError && ['changed', 'quota_changed'].includes(error.problem?.code ?? '');

/** The file passed its check, and then a request to store some of it failed. */
export class ImportStopped extends Error {
  constructor(
    readonly line: number,
    /** `unknown` is the size of the failed request, if it may have been stored all the same. */
    readonly counts: Record<'stored' | 'unknown' | 'notStored', number>,
    /** The batches in which something is not known to be stored. */
    readonly unfinishedBatchIds: string[],
    unit: string,
    cause: Error,
  ) {
    const { stored, unknown, notStored } = counts;
    const again =
      stored + unknown === 0 ? 'It is safe to run it again.' : 'What was stored stays; run it again to finish.';
    const lines = [
      `The import stopped at line ${line}: ${cause.message}`,
      `Of the ${unit} to store, it stored ${stored}${unknown ? `, may have stored ${unknown}` : ''} and did not store ${notStored}.`,
      unfinishedBatchIds.length > 0 && `Unfinished batches: ${unfinishedBatchIds.join(', ')}.`,
      isOvertaken(cause)
        ? 'Someone else changed this while the import ran, and their change stands. Look at it before you import again.'
        : again,
    ];
    super(lines.filter(Boolean).join('\n'), { cause });
  }
}

/** Every step is safe to repeat, so what is cut off is finished by running the import again. */
export async function sendSteps(steps: Step[], unit: string, { showProgress }: ImportOptions): Promise<void> {
  try {
    for (const [index, step] of steps.entries()) {
      showProgress?.(index, steps.length, 'storing');
      await step.send().catch((cause: Error) => {
        const left = steps.slice(index);
        const unknown = cause instanceof ApiError && !cause.mayHaveApplied ? 0 : sizeOf([step]);
        const counts = { stored: sizeOf(steps.slice(0, index)), unknown, notStored: sizeOf(left) - unknown };
        throw new ImportStopped(step.line, counts, batchesOf(left), unit, cause);
      });
    }
  } finally {
    showProgress?.();
  }
}

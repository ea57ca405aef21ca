import { ApiError, type ApplicationRecord, type Client, type Input, type LoadRecord } from '../api/index.js';
import { checkCaps, checkQuotas } from './check-loads.js';
import {
  asZonedTime,
  headersOf,
  type ImportOptions,
  type ImportResult,
  listGroups,
  readScope,
  type Scope,
  sendSteps,
  type Target,
} from './importing.js';
import { addToLoads, type Load } from './loads.js';
import { say } from './messages.js';
import {
  type ApplicationField,
  type ApplicationTable,
  applicationLayout,
  attributeColumns,
  checkHistory,
  readAttributes,
  SLOT_HEADERS,
} from './read-applications.js';
import type { SheetFile } from './read-file.js';
import { Table } from './table.js';

type Known = Map<string, Pick<ApplicationRecord, 'batchId' | 'attributes'>>;

interface Plan {
  loads: Load[];
  /** A file without titles can only edit what is known, and sends only its own attributes. */
  merge: boolean;
  known: Known;
  found: Partial<ImportResult>;
}

async function listKnown(api: Client, target: Target): Promise<Known> {
  const known: Known = new Map();
  const all =
    'batchId' in target
      ? api.list('listApplications', { id: target.batchId })
      : api.list('findApplications', { query: target });
  for await (const { id, batchId, attributes } of all) known.set(id, { batchId, attributes });
  return known;
}

/** Undefined for a submitter, who may not list groups. The API then refuses an unknown one in the trial load. */
function readableGroups(api: Client, channelId: string): Promise<Map<string, unknown> | undefined> {
  return listGroups(api, { channelId }).catch((error) => {
    if (!(error instanceof ApiError && error.problem?.code === 'forbidden')) throw error;
    return undefined;
  });
}

async function plan(
  api: Client,
  table: ApplicationTable,
  target: Target,
  { channelId, batches }: Scope,
  { skipVariants }: ImportOptions,
): Promise<Plan> {
  const [groups, known] = await Promise.all([readableGroups(api, channelId), listKnown(api, target)]);
  const slotColumns = 'campaignId' in target ? SLOT_HEADERS.flatMap((header) => table.other(header) ?? []) : [];
  const columns = attributeColumns(table, slotColumns);
  const merge = !table.columns.has('title');
  const idLines = new Map<string, number>();
  const loads = new Map<string, Load[]>([...batches.keys()].map((batchId) => [batchId, []]));
  const arriveDecided = { approved: 0, rejected: 0, withdrawn: 0, uncharged: 0 };
  const counts = { variantsSkipped: 0, otherBatchRows: 0 };

  const batchOf = (line: number, id: string, named: unknown): string | undefined => {
    if ('batchId' in target) return target.batchId;
    const stored = known.get(id)?.batchId;
    if (typeof named !== 'string') {
      if (!stored && !table.columns.has('batchId')) throw table.missing('batchId');
      if (!stored && named === null) table.fault(line, 'batchId', say('needs_batch', { value: id }));
      return stored;
    }
    if (!batches.has(named)) table.fault(line, 'batchId', say('no_batch', { ...target, batchId: named }));
    else if (stored && stored !== named) table.fault(line, 'id', say('in_other_batch', { value: id, batchId: stored }));
    return named;
  };

  for await (const row of table.rawRows()) {
    const [{ line }, id] = [row, table.field(row, 'id') as string | undefined];
    const earlier = id === undefined ? undefined : idLines.get(id);
    if (id !== undefined && earlier) {
      const variant = !merge && table.text(row, table.columns.get('title')) === '';
      if (variant && skipVariants) counts.variantsSkipped++;
      else table.fault(line, 'id', say(variant ? 'variant_row' : 'duplicate', { value: id, line: earlier }));
      if (variant) continue;
    }
    const { batchId: named, ...values } = table.values(row, { id });
    const { status, chargedGroupId } = values;
    const before = id === undefined ? undefined : known.get(id);
    for (const name of ['assignedGroupId', 'chargedGroupId'] as const) {
      const groupId = values[name];
      if (typeof groupId !== 'string' || !groups || groups.has(groupId)) continue;
      table.fault(line, name, say('no_group', { channelId, groupId }));
      delete values[name];
    }
    checkHistory(table, line, values);
    const attributes = columns.size > 0 ? readAttributes(table, row, columns, before?.attributes, merge) : undefined;
    if (id === undefined) continue;

    if (!earlier) idLines.set(id, line);
    if (!before && merge) throw table.missing('title');
    if (!before && status && status !== 'pending') arriveDecided[status as keyof typeof arriveDecided]++;
    if (!before && status === 'approved' && !chargedGroupId) arriveDecided.uncharged++;
    if ('batchId' in target && table.namesOtherBatch(row, target.batchId)) counts.otherBatchRows++;
    const batchId = batchOf(line, id, named) ?? '';
    addToLoads(loads.get(batchId) ?? [], line, { ...values, status: status ?? undefined, attributes }, batchId);
  }
  const found = { ...counts, arriveDecided, attributes: [...columns.keys()].sort() };
  return {
    loads: [...loads.values()].flat(),
    merge,
    known,
    found: { ...found, ignoredColumns: headersOf(slotColumns) },
  };
}

/** Turns the API's refusal of one application into a fault at its line. */
function noteRefusal(table: ApplicationTable, load: Load, error: unknown): undefined {
  const { field = '', detail = '' } = (error instanceof ApiError && error.problem) || {};
  const [, index, name] = /^applications\[(\d+)]\.(\w+)/.exec(field) ?? [];
  const line = load.lines[Number(index)];
  if (line === undefined) throw error;
  const why = detail.replace(field, '').replace(/^[:：]?\s*/, '');
  table.fault(line, name as ApplicationField, say('refused', { why }));
}

function sum(answers: (LoadRecord | undefined)[]): ImportResult {
  const total = (name: Exclude<keyof LoadRecord, 'dryRun'>): number =>
    answers.reduce((soFar, each) => soFar + (each?.[name] ?? 0), 0);
  return {
    created: total('created'),
    updated: total('updated'),
    unchanged: total('unchanged'),
    statusKept: total('statusKept'),
    reopened: total('reopened'),
    editedAfterDecision: total('editedAfterDecision'),
  };
}

export async function importApplications(
  api: Client,
  file: SheetFile,
  target: Target,
  options: ImportOptions,
): Promise<ImportResult> {
  const scope = await readScope(api, target);
  const layout = applicationLayout(scope.campaign && asZonedTime(scope.campaign), options.skipHistory);
  return Table.read(file, layout, options, async (table) => {
    const planned = await plan(api, table, target, scope, options);
    const { loads, merge, found } = planned;
    checkQuotas(table, scope, planned);
    await checkCaps(api, table, scope, planned);
    table.faults.throwIfAny();
    const post = ({ batchId, applications }: Load, dryRun: boolean): Promise<LoadRecord> =>
      api.call('loadApplications', {
        id: batchId,
        body: { applications, dryRun, merge: merge || undefined } as Input<'loadApplications'>['body'],
      });

    // Only the API knows whether an id is taken in some other batch, so every load is tried before any is stored.
    const answers: (LoadRecord | undefined)[] = [];
    for (const [index, load] of loads.entries()) {
      options.showProgress?.(index, loads.length, 'checking');
      answers.push(await post(load, true).catch((error) => noteRefusal(table, load, error)));
    }
    options.showProgress?.();
    table.faults.throwIfAny();

    const steps = loads.flatMap((load, index) => {
      const { batchId, lines } = load;
      const size = lines.length - (answers[index]?.unchanged ?? 0);
      // A decision since the trial changes what a load reopens, so the stored load's counts replace the trial's.
      const send = async (): Promise<void> => {
        const stored = await post(load, false);
        // A load that was sent again after a lost reply finds nothing left to change.
        if (stored.unchanged !== lines.length) answers[index] = stored;
      };
      return size > 0 ? { line: lines[0] ?? 0, size, batchId, send } : [];
    });
    if (!options.dryRun) await sendSteps(steps, 'new and changed rows', options);
    return { ...sum(answers), ...found };
  });
}

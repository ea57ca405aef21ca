import type { ApplicationRecord, LoadRecord, SummaryRecord } from '../../shared/contract/records.js';
import { ApiError, type Client, type Input } from '../api/index.js';
import { type ImportOptions, type ImportResult, listGroups, sendSteps } from './importing.js';
import { addToLoads, type Load } from './loads.js';
import {
  APPLICATION_LAYOUT,
  type ApplicationField,
  type ApplicationTable,
  attributeColumns,
  checkHistory,
  readAttributes,
} from './read-applications.js';
import type { SheetFile } from './read-file.js';
import { Table } from './table.js';

type Attributes = ApplicationRecord['attributes'];

interface Plan extends Pick<ImportResult, 'attributes'> {
  loads: Load[];
}

async function listKnown(api: Client, batchId: string): Promise<Map<string, Attributes>> {
  const known = new Map<string, Attributes>();
  for await (const { id, attributes } of api.list('listApplications', { id: batchId })) known.set(id, attributes);
  return known;
}

/** The API weighs each load alone, and would find an overshoot only after the loads before it were stored. */
function checkCharges(table: ApplicationTable, batch: SummaryRecord, chargedLines: Map<string, number[]>): void {
  for (const [groupId, lines] of chargedLines) {
    const { limit = 0, used = 0 } = batch.groups.find((quota) => quota.groupId === groupId) ?? {};
    const firstOver = lines[limit - used];
    if (firstOver === undefined) continue;
    const fault = `these approvals would put "${groupId}" over its limit (${used + lines.length}/${limit})`;
    table.fault(firstOver, 'chargedGroupId', `${fault}. Import or raise its quota first.`);
  }
}

/** Undefined for a submitter, who may not list groups. The API then refuses an unknown one in the trial load. */
function readableGroups(api: Client, channelId: string): Promise<Map<string, unknown> | undefined> {
  return listGroups(api, { channelId }).catch((error) => {
    if (!(error instanceof ApiError && error.problem?.code === 'forbidden')) throw error;
    return undefined;
  });
}

async function plan(api: Client, table: ApplicationTable, batchId: string): Promise<Plan> {
  const batch = await api.call('getBatch', { id: batchId });
  const [groups, known] = await Promise.all([readableGroups(api, batch.channelId), listKnown(api, batchId)]);
  const columns = attributeColumns(table);
  const idLines = new Map<string, number>();
  const chargedLines = new Map<string, number[]>([...(groups?.keys() ?? [])].map((groupId) => [groupId, []]));
  const loads: Load[] = [];

  for await (const { row, values } of table.rows()) {
    const [{ line }, { id, status, chargedGroupId }] = [row, values];
    const before = typeof id === 'string' ? known.get(id) : undefined;
    if (typeof id === 'string') {
      if (idLines.has(id)) table.fault(line, 'id', `"${id}" is a duplicate of line ${idLines.get(id)}.`);
      else idLines.set(id, line);
    }
    for (const name of ['assignedGroupId', 'chargedGroupId'] as const) {
      const groupId = values[name];
      if (typeof groupId !== 'string' || !groups || groups.has(groupId)) continue;
      table.fault(line, name, `channel "${batch.channelId}" has no group "${groupId}".`);
    }
    checkHistory(table, line, values);
    if (!before && typeof chargedGroupId === 'string') chargedLines.get(chargedGroupId)?.push(line);

    const attributes = columns.size > 0 ? readAttributes(table, row, columns, before) : undefined;
    addToLoads(loads, line, { ...values, status: status ?? undefined, attributes });
  }
  checkCharges(table, batch, chargedLines);
  table.faults.throwIfAny();
  return { loads, attributes: [...columns.keys()].sort() };
}

/** Turns the API's refusal of one application into a fault at its line. */
function noteRefusal(table: ApplicationTable, load: Load, error: unknown): undefined {
  const { field = '', detail = '' } = (error instanceof ApiError && error.problem) || {};
  const [, index, name] = /^applications\[(\d+)]\.(\w+)/.exec(field) ?? [];
  const line = load.lines[Number(index)];
  if (line === undefined) throw error;
  table.fault(line, name as ApplicationField, detail.replace(field, '').replace(/^:?\s*/, ''));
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

export function importApplications(
  api: Client,
  file: SheetFile,
  batchId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  return Table.read(file, APPLICATION_LAYOUT, options, async (table) => {
    const { loads, ...found } = await plan(api, table, batchId);
    const post = ({ applications }: Load, dryRun: boolean): Promise<LoadRecord> =>
      api.call('loadApplications', {
        id: batchId,
        body: { applications, dryRun } as Input<'loadApplications'>['body'],
      });

    // Only the API knows whether an id is taken in some other batch, so every load is tried before any is stored.
    const tried: (LoadRecord | undefined)[] = [];
    for (const load of loads) tried.push(await post(load, true).catch((error) => noteRefusal(table, load, error)));
    table.faults.throwIfAny();

    const changing = loads.filter((load, index) => tried[index]?.unchanged !== load.lines.length);
    if (options.dryRun) return { ...sum(tried), ...found };

    // A decision since the trial changes what a load reopens, so the stored load's counts replace the trial's.
    const answers = [...tried];
    const store = async (load: Load): Promise<void> => {
      const index = loads.indexOf(load);
      const stored = await post(load, false);
      // A load that was sent again after a lost reply finds nothing left to change.
      if (stored.unchanged !== load.lines.length) answers[index] = stored;
    };
    await sendSteps(
      changing.map((load) => ({ line: load.lines[0] ?? 0, send: () => store(load) })),
      options,
    );
    return { ...sum(answers), ...found };
  });
}

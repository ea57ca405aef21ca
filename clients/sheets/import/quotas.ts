import { LIMITS } from '../../../shared/contract/fields.js';
import { QuotaInput } from '../../../shared/contract/inputs.js';
import type { Client } from '../../api/index.js';
import type { Column } from '../table/faults.js';
import type { Field, Layout } from '../table/layout.js';
import { type Message, say } from '../table/messages.js';
import type { SheetFile } from '../table/read-file.js';
import { Table } from '../table/table.js';
import { asCount } from '../table/values.js';
import { QUOTA_WORDS } from '../table/words.js';
import { Changes } from './changes.js';
import {
  batchNames,
  headersOf,
  type ImportOptions,
  type ImportResult,
  listGroups,
  readRemoved,
  readScope,
  refusalsOf,
  sendSteps,
  type Target,
} from './importing.js';
import { BATCH_NAME, batchText, GROUP_NAME, Names } from './names.js';
import { Questions } from './questions.js';

type QuotaField = 'batchId' | 'groupId' | 'limit' | 'exportedLimit';
type QuotaTable = Table<QuotaField>;

const LIMIT: Field = { read: asCount, schema: QuotaInput.entries.limit };
const fields = {
  groupId: { ...GROUP_NAME, required: true },
  limit: { ...LIMIT, required: true },
  exportedLimit: LIMIT,
};

export function quotaLayout(acrossBatches: boolean): Layout<QuotaField> {
  const layout = acrossBatches
    ? {
        fields: { batchId: { ...BATCH_NAME, required: true }, ...fields },
        needs: [['batchId', 'groupId', 'limit'], ['batchId'], ['groupId']],
        readOnly: ['used', 'startsAt', 'endsAt'],
      }
    : { fields, needs: [['groupId', 'limit']], readOnly: ['batchId', 'used'] };
  return { ...(layout as Layout<QuotaField>), words: QUOTA_WORDS };
}

/** A part is missing where its cell is at fault. */
interface Given {
  line: number;
  column: Column | undefined;
  batchId?: string;
  groupId?: string;
  limit?: number;
  exportedLimit?: number | null;
}

type Change = Pick<Given, 'line' | 'column'> & {
  quota: { batchId: string; groupId: string; limit: number; ifLimit: number | null };
};

/** A grid's columns by the id that each stands for. */
function gridColumns(table: QuotaTable, of: 'group' | 'batch', names: Names): Map<string, Column> {
  const columns = new Map<string, Column>();
  const explain = (header: string, text: string): Message => {
    const said = names.explain(text);
    const isUnknown = said.code === 'no_group' || said.code === 'no_batch';
    return isUnknown ? say('not_in_grid', { header, of, nearest: said.values.nearest }) : said;
  };
  for (const column of table.others) {
    const text = batchText(table.headerCells[column.index]);
    const found = names.find(text);
    const earlier = found && columns.get(found);
    if (!found) table.faults.add(table.headerLine, column, explain(column.header, text));
    else if (earlier) table.repeatsColumn(column, earlier);
    else columns.set(found, column);
  }
  return columns;
}

function inRequests(changes: Change[]): Change[][] {
  const requests: Change[][] = [];
  const batchIds = new Set<string>();
  for (const change of changes) {
    const { quota } = change;
    const last = requests.at(-1);
    if (last && last.length < LIMITS.quotasAtOnce && batchIds.add(quota.batchId).size <= LIMITS.batchesAtOnce) {
      last.push(change);
      continue;
    }
    requests.push([change]);
    batchIds.clear();
    batchIds.add(quota.batchId);
  }
  return requests;
}

export async function importQuotas(
  api: Client,
  file: SheetFile,
  target: Target,
  options: ImportOptions,
): Promise<ImportResult> {
  const scope = await readScope(api, target);
  const { channelId, batches, campaign } = scope;
  const groups = await listGroups(api, { channelId });
  const names = { group: Names.ofGroups([...groups.values()], channelId), batch: await batchNames(api, scope) };
  const table = await Table.open(file, quotaLayout(Boolean(campaign)), options);
  const missing = (['batchId', 'groupId', 'limit'] as const).filter((name) => !table.columns.has(name));
  const isGrid = campaign && missing.length === 2 && table.others.length > 0;
  if (campaign && !isGrid && missing.length > 0) throw table.missing(...missing);
  const across = table.columns.has('batchId') ? 'group' : 'batch';
  const grid = isGrid ? gridColumns(table, across, names[across]) : undefined;

  const counts = { created: 0, updated: 0, unchanged: 0 };
  const questions = new Questions(table.faults.source, options);
  const lines = new Map<string, number>();
  const changes: Change[] = [];
  const listed = new Changes();
  const removed = new Map<string, Set<string>>();
  const add = async (given: Given): Promise<void> => {
    const { line, column, batchId, groupId, limit, exportedLimit } = given;
    if (!batchId || !groupId) return;
    const earlier = lines.get(`${batchId}/${groupId}`);
    const value = campaign ? `${batchId}/${groupId}` : groupId;
    if (earlier)
      table.faults.add(line, grid ? column : table.columns.get('groupId'), say('duplicate', { value, line: earlier }));
    else lines.set(`${batchId}/${groupId}`, line);
    if (limit === undefined) return;

    const before = batches.get(batchId)?.groups.find((quota) => quota.groupId === groupId);
    if (before && before.limit !== limit && before.limit !== (exportedLimit ?? before.limit)) {
      const differences = [{ header: 'limit', stored: before.limit, file: limit }];
      questions.add('conflicts', line, undefined, say('changed_since', { value, differences }));
      if (options.conflicts !== 'overwrite') return;
    }
    if (!before && typeof exportedLimit === 'number') {
      if (!removed.has(batchId)) removed.set(batchId, await readRemoved(api, 'quota', batchId));
      if (removed.get(batchId)?.has(`${batchId}/${groupId}`)) {
        questions.add('conflicts', line, undefined, say('deleted', { value }));
        if (options.conflicts !== 'overwrite') return;
      }
    }
    counts[!before ? 'created' : before.limit === limit ? 'unchanged' : 'updated']++;
    if (before?.limit === limit || earlier) return;
    const name = [campaign && batches.get(batchId)?.name, groups.get(groupId)?.name].filter(Boolean).join(' · ');
    const fields = [{ name: 'limit', before: before?.limit ?? null, after: limit }];
    listed.add({ line, id: value, name, created: !before, fields });
    changes.push({ line, column, quota: { batchId, groupId, limit, ifLimit: before?.limit ?? null } });
  };

  for await (const { row, values } of table.rows()) {
    for (const of of ['group', 'batch'] as const) {
      const text = values[`${of}Id`];
      if (text) values[`${of}Id`] = names[of].resolve(String(text), row.line, table.columns.get(`${of}Id`));
    }
    const given = { ...target, ...values, line: row.line, column: table.columns.get('limit') } as Given;
    const { line, batchId, groupId } = given;
    const ignored = batchText(table.ignoredBatch(row));
    const named = campaign ? batchId : (names.batch.find(ignored) ?? ignored);
    if (named && named !== batchId) {
      questions.add('batch', line, undefined, say('names_batch', { value: groupId ?? '', batchId: named }));
      continue;
    }
    // A copy of another batch's quotas says nothing of what this batch had.
    if (!named) given.exportedLimit = undefined;
    if (!grid) await add(given);
    for (const [id, column] of grid ?? []) {
      const limit = table.value(row, column, LIMIT);
      if (typeof limit === 'number') await add({ ...given, column, limit, [`${across}Id`]: id });
    }
  }
  for (const each of Object.values(names)) each.report(table.faults);
  const requests = inRequests(changes);
  for (const some of requests) {
    // Without `ifLimit`: a colleague's change meanwhile is no fault of the file.
    const quotas = some.map(({ quota }) => ({ ...quota, ifLimit: undefined }));
    await api.call('putQuotas', { body: { quotas, dryRun: true } }).catch((error) => {
      for (const { row, why } of refusalsOf(error, some))
        table.faults.add(row.line, row.column, say('refused', { why }));
    });
  }
  table.faults.throwIfAny();
  questions.throwIfOpen();

  const steps = requests.map((some) => ({
    line: some[0]?.line ?? 0,
    size: some.length,
    send: () => api.call('putQuotas', { body: { quotas: some.map(({ quota }) => quota) } }),
  }));
  if (!options.dryRun) await sendSteps(steps, 'new and changed quotas', options);
  return {
    ...counts,
    ...questions.counts(),
    changes: options.dryRun ? listed.list() : undefined,
    ignoredColumns: grid ? [] : headersOf(table.others),
  };
}

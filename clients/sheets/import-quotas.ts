import { id } from '../../shared/contract/fields.js';
import { QuotaInput } from '../../shared/contract/inputs.js';
import type { Client } from '../api/index.js';
import { headersOf, type ImportOptions, type ImportResult, listGroups, type Step, sendSteps } from './importing.js';
import type { SheetFile } from './read-file.js';
import { type Layout, Table } from './table.js';
import { asCode, asCount } from './values.js';

const LAYOUT: Layout<'groupId' | 'limit'> = {
  fields: {
    groupId: { read: asCode, schema: id, required: true },
    limit: { read: asCount, schema: QuotaInput.entries.limit, required: true },
  },
  readOnly: ['batchId', 'used'],
};

export function importQuotas(
  api: Client,
  file: SheetFile,
  batchId: string,
  options: ImportOptions,
): Promise<ImportResult> {
  return Table.read(file, LAYOUT, options, async (table) => {
    const batch = await api.call('getBatch', { id: batchId });
    const groups = await listGroups(api, { channelId: batch.channelId });
    const stored = new Map(batch.groups.map((quota) => [quota.groupId, quota]));
    const counts = { created: 0, updated: 0, unchanged: 0 };
    const lines = new Map<string, number>();
    const steps: Step[] = [];

    for await (const { row, values } of table.rows()) {
      const [{ line }, { groupId, limit }] = [row, values];
      if (typeof groupId !== 'string') continue;
      if (lines.has(groupId))
        table.fault(line, 'groupId', `"${groupId}" is a duplicate of line ${lines.get(groupId)}.`);
      else lines.set(groupId, line);
      if (!groups.has(groupId)) table.fault(line, 'groupId', `channel "${batch.channelId}" has no group "${groupId}".`);

      const before = stored.get(groupId);
      if (before && typeof limit === 'number' && limit < before.used) {
        table.fault(line, 'limit', `${limit} is below the ${before.used} that "${groupId}" has used.`);
      }
      counts[!before ? 'created' : before.limit === limit ? 'unchanged' : 'updated']++;
      if (before?.limit === limit || typeof limit !== 'number') continue;
      steps.push({ line, send: () => api.call('putQuota', { id: batchId, groupId, body: { limit } }) });
    }
    table.faults.throwIfAny();

    if (!options.dryRun) await sendSteps(steps, options);
    return { ...counts, ignoredColumns: headersOf(table.others) };
  });
}

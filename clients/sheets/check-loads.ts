// The API weighs each load alone, and would find an overshoot only after the loads before it were stored.

import type { Cap } from '../../shared/contract/command.js';
import type { ApplicationRecord, Client, SummaryRecord } from '../api/index.js';
import { CapCounts, hasCaps, isOver } from './caps.js';
import { ATTRIBUTE_PREFIX } from './headers.js';
import { byId, type Scope } from './importing.js';
import type { Load } from './loads.js';
import { say } from './messages.js';
import type { ApplicationTable } from './read-applications.js';

type Given = Partial<ApplicationRecord> & { id: string };
type Plan = { loads: Load[]; merge: boolean; known: Map<string, unknown> };

export function checkQuotas(table: ApplicationTable, { batches }: Scope, { loads, known }: Plan): void {
  const charged = new Map<string, { groupId: string; batchId: string; lines: number[] }>();
  for (const { batchId, applications, lines } of loads) {
    for (const [index, { id, chargedGroupId: groupId }] of (applications as Given[]).entries()) {
      if (!groupId || known.has(id)) continue;
      const charge = charged.get(`${batchId}/${groupId}`) ?? { groupId, batchId, lines: [] };
      charged.set(`${batchId}/${groupId}`, charge);
      charge.lines.push(lines[index] as number);
    }
  }
  for (const { groupId, batchId, lines } of charged.values()) {
    const { limit = 0, used = 0 } = batches.get(batchId)?.groups.find((quota) => quota.groupId === groupId) ?? {};
    const firstOver = lines[limit - used];
    if (firstOver === undefined) continue;
    table.fault(firstOver, 'chargedGroupId', say('over_quota', { groupId, needed: used + lines.length, limit }));
  }
}

function reviewed(application: ApplicationRecord, field: string): unknown {
  const value = field.startsWith(ATTRIBUTE_PREFIX)
    ? application.attributes[field.slice(ATTRIBUTE_PREFIX.length)]
    : application[field as keyof ApplicationRecord];
  return value ?? null;
}

export async function checkCaps(api: Client, table: ApplicationTable, scope: Scope, plan: Plan): Promise<void> {
  const { loads, known, merge } = plan;
  if (loads.length < 2 || !(['status', 'seller', 'sku'] as const).some((name) => table.columns.has(name))) return;
  const batches = [...scope.batches.values()];
  const { id: batchId, campaignId } = batches[0] as SummaryRecord;
  const campaign = campaignId ? await api.call('getCampaign', { id: campaignId }) : undefined;
  if (![campaign, ...batches].some(hasCaps)) return;

  const counts = new CapCounts();
  const add = (inBatch: string, product: Given, step: number): Cap[] => {
    const batch = scope.batches.get(inBatch);
    return [
      ...(batch ? counts.add('batch', batch, product, step) : []),
      ...(campaign ? counts.add('campaign', campaign, product, step) : []),
    ];
  };
  const query = { status: 'approved', ...(campaignId ? { campaignId } : { batchId }) } as const;
  const approved = byId(await api.all('findApplications', { query }));
  for (const application of approved.values()) add(application.batchId, application, 1);

  for (const { batchId, applications, lines } of loads) {
    const lastLines = new Map<Cap, number>();
    for (const [index, given] of (applications as Given[]).entries()) {
      const before = approved.get(given.id);
      let after = !known.has(given.id) && given.status === 'approved' ? given : undefined;
      if (before) {
        add(batchId, before, -1);
        const attributes =
          merge || !given.attributes ? { ...before.attributes, ...given.attributes } : given.attributes;
        const edited = { ...before, ...given, attributes };
        const fields = scope.batches.get(batchId)?.reviewedFields ?? [];
        if (fields.every((field) => reviewed(before, field) === reviewed(edited, field))) after = edited;
      }
      for (const cap of after ? add(batchId, after, 1) : []) lastLines.set(cap, lines[index] as number);
    }
    for (const [cap, line] of lastLines) {
      if (isOver(cap)) table.faults.add(line, undefined, say('over_cap', { cap: { ...cap } }));
    }
  }
}

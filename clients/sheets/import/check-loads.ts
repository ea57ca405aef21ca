// The API weighs each load alone, and would find an overshoot only after the loads before it were stored.

import type { Client } from '../../api/index.js';
import { say } from '../table/messages.js';
import type { Scope } from './importing.js';
import type { Load } from './loads.js';
import type { ApplicationTable, ApplicationValues } from './read-applications.js';

interface Approval {
  load: Load;
  line: number;
  groupId: ApplicationValues['chargedGroupId'];
}

const spansLoads = (approvals: Approval[]): boolean => approvals[0]?.load !== approvals.at(-1)?.load;

/** The new applications that arrive approved. */
export function approvalsIn(loads: Load[], known: Map<string, unknown>): Approval[] {
  return loads.flatMap((load) =>
    (load.applications as ApplicationValues[]).flatMap(({ id, status, chargedGroupId: groupId }, index) =>
      status === 'approved' && !known.has(id as string) ? { load, line: load.lines[index] as number, groupId } : [],
    ),
  );
}

export function checkSums(table: ApplicationTable, { batches }: Scope, approvals: Approval[]): void {
  for (const { id, groups, caps, counts } of batches.values()) {
    const inBatch = approvals.filter(({ load }) => load.batchId === id);
    if (!spansLoads(inBatch)) continue;
    for (const { groupId, limit, used } of groups) {
      const charged = inBatch.filter((approval) => approval.groupId === groupId);
      const [over, needed] = [charged[limit - used], used + charged.length];
      if (over) table.fault(over.line, 'chargedGroupId', say('over_quota', { groupId, needed, limit }));
    }
    if (caps.total === null) continue;
    const [over, needed] = [inBatch[caps.total - counts.approved], counts.approved + inBatch.length];
    if (over) table.fault(over.line, 'status', say('over_cap', { batchId: id, needed, limit: caps.total }));
  }
}

/** Only the API can tell which sellers or SKUs are the same, so caps on them cannot be summed here. */
export async function hasUnsummedCaps(api: Client, scope: Scope, approvals: Approval[]): Promise<boolean> {
  if (!spansLoads(approvals)) return false;
  const batches = [...scope.batches.values()];
  const id = batches[0]?.campaignId;
  const campaign = scope.campaign ?? (id ? await api.call('getCampaign', { id }) : undefined);
  const split = batches.filter((batch) => spansLoads(approvals.filter(({ load }) => load.batchId === batch.id)));
  return [campaign, ...split].some((each) => each && (each.caps.perSeller ?? each.caps.perProduct) !== null);
}

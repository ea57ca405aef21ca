import type { Quota } from '../contract/command.js';
import type { ApplicationInput } from '../contract/inputs.js';
import { fieldProblem, Problem } from '../contract/problem.js';
import type { ApplicationRecord } from '../contract/records.js';

const HISTORY = ['chargedGroupId', 'decidedBy', 'decidedAt'] as const;

export type Known = Pick<ApplicationRecord, 'id' | 'batchId' | 'status'>;

const fieldOf = (index: number, name: string): string => `applications[${index}].${name}`;

/** Refuses what contradicts itself, and returns the groups that are named, each with a field that names it. */
export function checkLoad(applications: ApplicationInput[]): Map<string, string> {
  const seen = new Map<string, number>();
  const groups = new Map<string, string>();
  for (const [index, application] of applications.entries()) {
    const { id, status = 'pending', chargedGroupId } = application;
    if (seen.has(id)) {
      throw fieldProblem('invalid_request', fieldOf(index, 'id'), {
        en: `"${id}" is a duplicate of applications[${seen.get(id)}].`,
        zh: `「${id}」與 applications[${seen.get(id)}] 重複。`,
      });
    }
    seen.set(id, index);

    const stray = status === 'pending' ? HISTORY.find((name) => application[name]) : undefined;
    if (stray || (chargedGroupId && status !== 'approved')) {
      throw fieldProblem('invalid_request', fieldOf(index, stray ?? 'chargedGroupId'), {
        en: `does not go with the status "${status}".`,
        zh: `與狀態「${status}」不符。`,
      });
    }
    for (const name of ['assignedGroupId', 'chargedGroupId'] as const) {
      const groupId = application[name];
      if (groupId && !groups.has(groupId)) groups.set(groupId, fieldOf(index, name));
    }
  }
  return groups;
}

/** Picks out what is new, and counts the known ids that came with a status other than the one that they keep. */
export function planLoad(
  batchId: string,
  applications: ApplicationInput[],
  stored: Known[],
): { created: ApplicationInput[]; statusKept: number } {
  const known = new Map(stored.map((application) => [application.id, application]));
  let statusKept = 0;
  for (const [index, { id, status }] of applications.entries()) {
    const before = known.get(id);
    if (before && before.batchId !== batchId) {
      throw fieldProblem('batch_mismatch', fieldOf(index, 'id'), {
        en: `"${id}" is already in batch "${before.batchId}".`,
        zh: `「${id}」已屬於檔期「${before.batchId}」。`,
      });
    }
    if (before && status && status !== before.status) statusKept++;
  }
  return { created: applications.filter(({ id }) => !known.has(id)), statusKept };
}

/** The quotas after the approvals among `created` are charged. */
export function chargeHistory(batchId: string, created: ApplicationInput[], stored: Quota[]): Quota[] {
  const before = new Map(stored.map((quota) => [quota.groupId, quota]));
  const after = new Map<string, Quota>();
  for (const { chargedGroupId: groupId } of created) {
    if (!groupId) continue;
    const quota = after.get(groupId) ?? before.get(groupId) ?? { groupId, batchId, limit: 0, used: 0 };
    after.set(groupId, { ...quota, used: quota.used + 1 });
  }

  const over = [...after.values()].filter(({ used, limit }) => used > limit);
  if (over.length === 0) return [...after.values()];
  const list = over.map(({ groupId, used, limit }) => `"${groupId}" (${used}/${limit})`).join(', ');
  const detail = {
    en: `These approvals would put groups over their limit: ${list}. Nothing was loaded.`,
    zh: `這些已核准的報名會讓審核小組超過配額：${list}。未載入任何資料。`,
  };
  const groups = over.map(({ groupId, limit, used }) => ({ groupId, limit, needed: used }));
  throw new Problem('quota_exceeded', detail, { groups });
}

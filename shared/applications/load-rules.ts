import type { Actor, Quota } from '../contract/command.js';
import { explainCap } from '../contract/explain.js';
import { LIMITS } from '../contract/fields.js';
import type { ApplicationInput, LoadInput } from '../contract/inputs.js';
import { fieldProblem, Problem } from '../contract/problem.js';
import type { ApplicationRecord, BatchRecord, LoadRecord } from '../contract/records.js';
import type { Counter } from '../setup/caps.js';

const HISTORY = ['chargedGroupId', 'decidedBy', 'decidedAt'] as const;

type Product = [seller: string | null, sku: string | null];

export type Known = Pick<ApplicationRecord, 'id' | 'batchId' | 'status'>;

/** A known application that the load changes. */
export interface Edit extends Pick<ApplicationRecord, 'id' | 'status' | 'chargedGroupId'> {
  /** It is approved or rejected, and a reviewed field changes. */
  reopens: boolean;
  /** If it is approved: its seller and SKU, before and after. */
  products: [Product, Product] | null;
  /** After merging. */
  attributeCount: number;
}

const fieldOf = (index: number, name: string): string => `applications[${index}].${name}`;

/** Refuses what contradicts itself, and returns the groups that are named, each with a field that names it. */
export function checkLoad(actor: Actor, { applications, merge }: LoadInput): Map<string, string> {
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

    if (!merge) refuseWithoutMerge(application, index);
    const history = status === 'pending' ? [...HISTORY, 'reason' as const].find((name) => application[name]) : 'status';
    if (history && !actor.operator) {
      throw fieldProblem('forbidden', fieldOf(index, history), {
        en: 'only an operator may load a decision.',
        zh: '只有營運人員可以載入審核結果。',
      });
    }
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

function refuseWithoutMerge({ title, attributes }: ApplicationInput, index: number): void {
  if (!title) throw fieldProblem('invalid_request', fieldOf(index, 'title'), { en: 'is required.', zh: '為必填。' });
  const removed = Object.keys(attributes ?? {}).find((name) => attributes?.[name] === null);
  if (removed === undefined) return;
  throw fieldProblem('invalid_request', fieldOf(index, `attributes.${removed}`), {
    en: 'may be null only with "merge": true.',
    zh: '只有在「"merge": true」時才可以是 null。',
  });
}

export const batchClosed = (id: string): Problem =>
  new Problem('batch_closed', { en: `Batch "${id}" is closed.`, zh: `檔期「${id}」已關閉。` });

/** Sorts a load into what is new, what goes back to pending, and what changes but keeps its status. */
export function planLoad(
  actor: Actor,
  batch: BatchRecord,
  applications: ApplicationInput[],
  stored: Known[],
  edits: Edit[],
): { created: ApplicationInput[]; reopened: Edit[]; kept: Edit[]; counts: Omit<LoadRecord, 'dryRun'> } {
  const closed = batch.state === 'closed';
  if (closed && !actor.operator) throw batchClosed(batch.id);
  const known = new Map(stored.map((application) => [application.id, application]));
  const edited = new Map(edits.map((edit) => [edit.id, edit]));
  let statusKept = 0;
  for (const [index, { id, title, status }] of applications.entries()) {
    const [before, edit] = [known.get(id), edited.get(id)];
    if (!before && !title) {
      throw fieldProblem('invalid_request', fieldOf(index, 'title'), {
        en: `is required, because "${id}" is new.`,
        zh: `為必填，因為「${id}」是新的報名。`,
      });
    }
    if (before && before.batchId !== batch.id) {
      throw fieldProblem('batch_mismatch', fieldOf(index, 'id'), {
        en: `"${id}" is already in batch "${before.batchId}".`,
        zh: `「${id}」已屬於檔期「${before.batchId}」。`,
      });
    }
    if (edit && edit.attributeCount > LIMITS.attributes) {
      throw fieldProblem('invalid_request', fieldOf(index, 'attributes'), {
        en: `would be over the limit of ${LIMITS.attributes} items after merging.`,
        zh: `合併後會超過 ${LIMITS.attributes} 項的上限。`,
      });
    }
    if (edit?.reopens && closed) {
      throw fieldProblem('batch_closed', fieldOf(index, 'id'), {
        en: `"${id}" is ${edit.status} and its batch is closed, so its reviewed fields cannot change. Nothing was loaded.`,
        zh: `「${id}」已審核且檔期已關閉，不可修改須審核的欄位。未載入任何資料。`,
      });
    }
    if (before && status && status !== before.status && !edit?.reopens) statusKept++;
  }

  const created = applications.filter(({ id }) => !known.has(id));
  const [reopened, kept] = [edits.filter(({ reopens }) => reopens), edits.filter(({ reopens }) => !reopens)];
  const counts = {
    created: created.length,
    updated: edits.length,
    unchanged: known.size - edits.length,
    statusKept,
    reopened: reopened.length,
    editedAfterDecision: kept.filter(({ status }) => status !== 'pending').length,
  };
  return { created, reopened, kept, counts };
}

/** The quotas after the approvals among `created` are charged, and those among `reopened` refunded. */
export function chargeLoad(created: ApplicationInput[], reopened: Edit[], stored: Quota[]): Quota[] {
  const after = new Map(stored.map((quota) => [quota.groupId, quota]));
  const add = (groupId: string | null | undefined, count: number): void => {
    if (!groupId) return;
    const quota = after.get(groupId) as Quota;
    after.set(groupId, { ...quota, used: quota.used + count });
  };
  for (const { chargedGroupId } of created) add(chargedGroupId, 1);
  for (const { chargedGroupId } of reopened) add(chargedGroupId, -1);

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

/** The places under caps that a load takes (1) and gives up (-1). */
export function capSteps(created: ApplicationInput[], edits: Edit[]): object[] {
  const history = created
    .filter(({ status }) => status === 'approved')
    .map(({ id, seller, sku }) => ({ id, seller, sku, step: 1 }));
  const moves = edits.flatMap(({ id, products, reopens }) => {
    if (!products || (!reopens && JSON.stringify(products[0]) === JSON.stringify(products[1]))) return [];
    return products
      .slice(0, reopens ? 1 : 2)
      .map(([seller, sku], index) => ({ id, seller, sku, step: index ? 1 : -1 }));
  });
  return [...history, ...moves];
}

export function refuseOverCap(counters: Counter[]): void {
  const over = counters.find(({ cap, step }) => cap.used + step > cap.limit);
  if (!over) return;
  const { en, zh } = explainCap(over.cap);
  const [some, more] = [
    over.applicationIds
      .slice(0, 5)
      .map((id) => `"${id}"`)
      .join(', '),
    over.step,
  ];
  const detail = {
    en: `${en} This load would add ${more}, through ${some}. Nothing was loaded.`,
    zh: `${zh}這次載入會再增加 ${more} 件（${some}）。未載入任何資料。`,
  };
  throw new Problem('cap_exceeded', detail, { cap: over.cap });
}

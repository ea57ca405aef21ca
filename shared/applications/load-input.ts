import type { Actor } from '../contract/command.js';
import type { ApplicationInput, LoadInput } from '../contract/inputs.js';
import { fieldProblem } from '../contract/problem.js';
import { fieldOf } from './load-problems.js';

const HISTORY = ['chargedGroupId', 'decidedBy', 'decidedAt'] as const;

/** Refuses a load that is wrong whatever is stored. */
export function checkLoad(actor: Actor, { applications, merge }: LoadInput): void {
  const seen = new Map<string, number>();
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
  }
}

function refuseWithoutMerge({ title, attributes }: ApplicationInput, index: number): void {
  if (!title) throw fieldProblem('invalid_request', fieldOf(index, 'title'), { en: 'is required.', zh: '為必填。' });
  const removed = Object.keys(attributes ?? {}).find((name) => attributes?.[name] === null);
  if (removed === undefined) return;
  throw fieldProblem('invalid_request', fieldOf(index, `attributes.${removed}`), {
    en: 'may not be null with "merge": false.',
    zh: '在「"merge": false」時不可為 null。',
  });
}

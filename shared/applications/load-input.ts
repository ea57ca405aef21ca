import type { Actor } from '../contract/command.js';
import type { ApplicationInput, LoadInput } from '../contract/inputs.js';
import { fieldProblem, type Problem } from '../contract/problem.js';
import { fieldOf } from './load-problems.js';

const HISTORY = ['chargedGroupId', 'decidedBy', 'decidedAt'] as const;

/** For each row, what is wrong with it whatever is stored. */
export function checkRows(actor: Actor, { applications, merge }: LoadInput): (Problem | undefined)[] {
  const seen = new Map<string, number>();
  return applications.map((application, index) => {
    const { id } = application;
    if (seen.has(id)) {
      return fieldProblem('invalid_request', fieldOf(index, 'id'), {
        en: `"${id}" is a duplicate of applications[${seen.get(id)}].`,
        zh: `「${id}」與 applications[${seen.get(id)}] 重複。`,
      });
    }
    seen.set(id, index);
    return (merge ? undefined : checkWithoutMerge(application, index)) ?? checkHistory(actor, application, index);
  });
}

function checkHistory(actor: Actor, application: ApplicationInput, index: number): Problem | undefined {
  const { status = 'pending', chargedGroupId } = application;
  const history = status === 'pending' ? [...HISTORY, 'reason' as const].find((name) => application[name]) : 'status';
  if (history && !actor.operator) {
    return fieldProblem('forbidden', fieldOf(index, history), {
      en: 'only an operator may load a decision.',
      zh: '只有營運人員可以載入審核結果。',
    });
  }
  const stray = status === 'pending' ? HISTORY.find((name) => application[name]) : undefined;
  if (stray || (chargedGroupId && status !== 'approved')) {
    return fieldProblem('invalid_request', fieldOf(index, stray ?? 'chargedGroupId'), {
      en: `does not go with the status "${status}".`,
      zh: `與狀態「${status}」不符。`,
    });
  }
}

function checkWithoutMerge({ title, attributes }: ApplicationInput, index: number): Problem | undefined {
  if (!title) return fieldProblem('invalid_request', fieldOf(index, 'title'), { en: 'is required.', zh: '為必填。' });
  const removed = Object.keys(attributes ?? {}).find((name) => attributes?.[name] === null);
  if (removed === undefined) return;
  return fieldProblem('invalid_request', fieldOf(index, `attributes.${removed}`), {
    en: 'may not be null with "merge": false.',
    zh: '在「"merge": false」時不可為 null。',
  });
}

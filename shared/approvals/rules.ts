import type { Action, Actor, Cap, Outcome, Quota, Status } from '../contract/command.js';

export interface Application {
  id: string;
  batchId: string;
  revision: number;
  status: Status;
  assignedGroupId: string | null;
  chargedGroupId: string | null;
  /** The group whose member decided. Null after an operator's decision, which only operators may revoke. */
  decidedGroupId: string | null;
}

export interface Batch {
  id: string;
  channelId: string;
  open: boolean;
  flashSale: boolean;
}

export interface Group {
  id: string;
  /** This group and all below it. */
  subtree: string[];
}

/** All that bears on one action on one application. */
export interface Case {
  actor: Actor;
  action: Action;
  /** What the caller saw, as far as it says. */
  seen: { revision?: number; batchId?: string };
  application: Application;
  batch: Batch;
  /** The actor's group in the application's channel. */
  group: Group | undefined;
  evenIfClosed?: boolean;
  /** The caps that the application counts under. */
  caps: Cap[];
  quotaOf(groupId: string): Quota;
}

export interface Ruling {
  outcome: Outcome;
  /** The application afterwards, if it changes. */
  next?: Application;
  /** The quota afterwards, where one is charged, refunded or exceeded. */
  quota?: Quota;
  /** The cap that is full. */
  cap?: Cap;
}

const TRANSITIONS: Record<Action, { from: Status[]; to: Status; done: Outcome }> = {
  approve: { from: ['pending'], to: 'approved', done: 'approved' },
  reject: { from: ['pending'], to: 'rejected', done: 'rejected' },
  revoke: { from: ['approved', 'rejected'], to: 'pending', done: 'revoked' },
  withdraw: { from: ['pending', 'approved', 'rejected'], to: 'withdrawn', done: 'withdrawn' },
};

/** The first line that fits gives the outcome. */
export function rule(facts: Case): Ruling {
  const { actor, action, seen, application, batch, group, quotaOf } = facts;
  const { from, to, done } = TRANSITIONS[action];

  if (!mayAct(facts)) return { outcome: 'forbidden' };
  if (application.status === to) return { outcome: `already_${to}` };
  if (!batch.open && action !== 'withdraw' && !(actor.operator && facts.evenIfClosed))
    return { outcome: 'batch_closed' };
  if (!from.includes(application.status)) return { outcome: 'invalid_state' };
  if (seen.revision && seen.revision !== application.revision) return { outcome: 'changed' };
  if (seen.batchId && seen.batchId !== batch.id) return { outcome: 'changed' };
  const cap = action === 'approve' && facts.caps.find(({ used, limit }) => used + 1 > limit);
  if (cap) return { outcome: 'cap_exceeded', cap };

  const decidedGroupId = actor.operator || action === 'revoke' ? null : (group?.id ?? null);
  const next: Application = { ...application, status: to, chargedGroupId: null, decidedGroupId };
  if (application.chargedGroupId) {
    const refunded = quotaOf(application.chargedGroupId);
    return { outcome: done, next, quota: { ...refunded, used: refunded.used - 1 } };
  }
  const chargedGroupId = chargedGroup(facts);
  if (!chargedGroupId) return { outcome: done, next };

  const quota = quotaOf(chargedGroupId);
  if (quota.used + 1 > quota.limit) return { outcome: 'quota_exceeded', quota };
  return { outcome: done, next: { ...next, chargedGroupId }, quota: { ...quota, used: quota.used + 1 } };
}

/** Whether a command can use up quota at all. */
export const mayCharge = ({ action, actor }: Pick<Case, 'action' | 'actor'>): boolean =>
  action === 'approve' && !actor.operator;

/** The group whose quota an action uses up: a leaf, in a flash sale. The view `charged_groups` says the same in SQL. */
export function chargedGroup(facts: Pick<Case, 'action' | 'actor' | 'batch' | 'group'>): string | null {
  return mayCharge(facts) && facts.batch.flashSale && facts.group?.subtree.length === 1 ? facts.group.id : null;
}

function mayAct({ actor, action, application, group }: Case): boolean {
  if (actor.operator || (actor.submitter && action === 'withdraw')) return true;
  if (!group || action === 'withdraw') return false;

  const { assignedGroupId, decidedGroupId, status } = application;
  if (assignedGroupId && !group.subtree.includes(assignedGroupId)) return false;
  if (action !== 'revoke' || !TRANSITIONS.revoke.from.includes(status)) return true;
  return decidedGroupId !== null && group.subtree.includes(decidedGroupId);
}

import { type Commit, isOperator, type Row } from '../history.js';
import { capsOf } from './caps.js';
import { rowsOf } from './ledger.js';
import { type Case, isAsSeen, type Ruling, seat } from './ruling.js';
import type { Report } from './violation.js';

// An operator's moves, deletions and restores, from docs/rules.md and not from the product's code.

const DECISION = ['decided_group_id', 'decided_by', 'decided_at', 'decided_revision', 'reason'];
const NO_DECISION = Object.fromEntries(DECISION.map((column) => [column, null]));

export function correct(facts: Case): Ruling {
  const { request, application, tables } = facts;
  if (!isOperator(request.user)) return { outcome: 'forbidden' };
  if (request.action === 'move') return move(facts);

  const { id, status } = application;
  const ifSeen = (ruling: Ruling): Ruling => (isAsSeen(request, application, tables) ? ruling : { outcome: 'changed' });
  if (request.action === 'delete') {
    if (status !== 'pending' || tables.wasActedOn(id) || application.erased) return { outcome: 'invalid_state' };
    return ifSeen({ outcome: 'deleted', next: { ...application, status: 'deleted' } });
  }
  if (status === 'pending') return { outcome: 'already_pending' };
  if (status !== 'withdrawn' || application.erased) return { outcome: 'invalid_state' };
  return ifSeen({ outcome: 'restored', next: { ...application, ...NO_DECISION, status: 'pending' } });
}

function move(facts: Case): Ruling {
  const { request, application: was, tables, changed, nowMs } = facts;
  const { batchId, assignedGroupId: groupId } = request.to ?? {};
  const isElsewhere = (table: string, id?: string | null) => id && tables.get(table, id)?.channel_id !== was.channel_id;
  if (isElsewhere('batches', batchId) || isElsewhere('review_groups', groupId)) return { outcome: 'channel_mismatch' };

  const next: Row = {
    ...was,
    ...(batchId && { batch_id: batchId }),
    ...(groupId !== undefined && { assigned_group_id: groupId }),
    ...(groupId && ['approved', 'rejected'].includes(was.status) && { decided_group_id: groupId }),
  };
  const differs = (...columns: string[]) => columns.some((name) => (was[name] ?? null) !== (next[name] ?? null));
  if (!differs('batch_id', 'assigned_group_id', 'decided_group_id')) return { outcome: 'moved' };
  if (!isAsSeen(request, was, tables)) return { outcome: 'changed' };
  if (differs('batch_id', 'assigned_group_id')) next.revision += 1;
  if (was.status !== 'approved' || !differs('batch_id', 'decided_group_id')) return { outcome: 'moved', next };

  if (!tables.isOpen(next.batch_id, nowMs)) return { outcome: 'batch_closed' };
  // It keeps its place under a cap that both batches share.
  const held = capsOf(was, tables, { applications: changed }).map(({ name }) => name);
  const entered = capsOf(next, tables, { applications: changed }).filter(({ name }) => !held.includes(name));
  return seat(facts, next, entered, 'moved');
}

/** Each application that is corrected has one entry in the audit. A move keeps its decision, and a restore clears it. */
export function judgeCorrected(commit: Commit, user: string, corrected: Map<string, Row>, blame: Report): void {
  const entries = rowsOf(commit, 'changes').map((row) => `${row.subject_id} by ${row.user_id}`);
  const wanted = [...corrected.keys()].map((id) => `${id} by ${user}`);
  if (entries.sort().join() !== wanted.sort().join())
    blame('audit differs from changes', `the audit has [${entries}], and should have [${wanted}]`);

  const decision = (row: Row) => JSON.stringify(DECISION.map((column) => row[column] ?? null));
  for (const row of rowsOf(commit, 'applications')) {
    const next = corrected.get(row.id);
    if (next && decision(row) !== decision(next))
      blame('write that nobody asked for', `${row.id} has the decision ${decision(row)}, not ${decision(next)}`);
  }
}

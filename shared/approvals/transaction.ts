import { hasRole, isCorrection, type RequestName } from '../contract/command.js';
import { actAs } from '../platform/db/acting.js';
import type { Database, Transaction } from '../platform/db/database.js';
import { channelKeys, lockToLoad, requestKeys } from '../platform/db/locks.js';
import { type Changes, decideRound, type State, type Task, type Verdict } from './round.js';
import { mayCharge } from './rules.js';
import { markActedOn, saveCorrections } from './save-corrections.js';
import { saveMarks } from './save-marks.js';

/** The deciding transaction: lock and load, apply the rules, save and commit. Two round trips, whatever its size. */
export function commitRound(db: Database, tasks: Task[]): Promise<Verdict[]> {
  return db.transaction(async (tx) => {
    // Only approvals share a round.
    const [first] = tasks as [Task];
    // A load does not lock the rows that it sends unchanged, and must find them still there when it commits.
    if (first.batchIds) lockToLoad(tx, first.batchIds);
    const state = await lockRound(tx, tasks);
    if (first.action === 'delete') await markActedOn(tx, state);

    const { verdicts, changes } = decideRound(state, tasks);
    if (changes.decisions.length > 0) saveRound(tx, changes, state.nowMs);
    else tx.discard(); // Locking a cap's counter may have made its row.
    return verdicts;
  });
}

export const requestOf = ({ actor, requestId }: Task): RequestName => ({ userId: actor.userId, requestId });

async function lockRound(tx: Transaction, tasks: Task[]): Promise<State> {
  const [{ action, to }] = tasks as [Task];
  const userIds = (some: Task[]): string[] => some.map(({ actor }) => actor.userId);
  const channelIds = [...new Set(tasks.flatMap((task) => task.channelIds))];

  const given = {
    channel_keys: channelKeys(channelIds),
    request_keys: requestKeys(tasks.map(requestOf)),
    ids: [...new Set(tasks.flatMap((task) => task.applicationIds))],
    channel_ids: channelIds,
    user_ids: userIds(tasks),
    request_ids: tasks.map((task) => task.requestId),
    attempts: tasks.map((task) => task.attempt),
    charging_user_ids: userIds(tasks.filter((task) => mayCharge(task) && !task.groupId)),
    named_group_ids: tasks.flatMap(({ groupId, to }) => groupId ?? to?.assignedGroupId ?? []),
    to_batch_id: to?.batchId,
    has_role: tasks.some(({ actor }) => hasRole(actor)),
    moves_caps: action === 'move' ? Boolean(to?.batchId) : action !== 'reject' && !isCorrection(action),
  };
  const named = Object.keys(given).map((name, index) => `${name} => $${index + 1}`);
  const [row] = await tx.query<{ state: State }>(
    `SELECT lock_round(${named.join(', ')}) AS state`,
    Object.values(given),
  );
  return row?.state as State;
}

/** Sends the writes without waiting, so that they share their round trip with COMMIT. */
function saveRound(tx: Transaction, changes: Changes, nowMs: number): void {
  const byTask = new Map<Task, Changes['decisions']>(changes.decisions.map(({ task }) => [task, []]));
  for (const decision of changes.decisions) byTask.get(decision.task)?.push(decision);
  const tasks = [...byTask.keys()];

  const rows = [...byTask].map(([task, decisions]) => {
    const outcomes = decisions.map(({ result }) => result.outcome);
    return {
      ...requestOf(task),
      attempt: task.attempt,
      fingerprint: task.fingerprint,
      action: task.action,
      // Someone who may not act on any of the applications, or names only erased ones, leaves no words behind.
      reason: decisions.every(({ result, erased }) => erased || result.outcome === 'forbidden') ? null : task.reason,
      mayDecide: hasRole(task.actor) || outcomes.some((outcome) => outcome !== 'forbidden' && outcome !== 'not_found'),
      decisions: decisions.map(({ result, batch }) => ({
        ...result,
        // As text, since jsonb would reorder its fields.
        cap: JSON.stringify(result.cap),
        channelId: batch?.channelId,
        batchId: batch?.id,
      })),
    };
  });
  const changed = changes.applications.filter(({ task }) => task.action !== 'move' && task.action !== 'delete');
  const [decided, marked] = [changed.filter(({ next }) => !next.mark), changed.filter(({ next }) => next.mark)];
  const applications = decided.map(({ task, next: { id, status, chargedGroupId, decidedGroupId } }) => {
    return [id, { status, chargedGroupId, decidedGroupId, task: status === 'pending' ? null : tasks.indexOf(task) }];
  });

  const [first] = tasks as [Task];
  // A decision's event has its user from the application. The others leave none there.
  if (first.action === 'revoke' || isCorrection(first.action)) actAs(tx, first.actor, first.reason);
  if (isCorrection(first.action)) saveCorrections(tx, first, changes);
  saveMarks(tx, marked, nowMs);
  const json = [rows, Object.fromEntries(applications), changes.quotas].map((value) => JSON.stringify(value));
  tx.send('SELECT save_round($1, $2, $3, $4)', [...json, nowMs]);
}

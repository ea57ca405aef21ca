import { isDeepStrictEqual } from 'node:util';
import { isUndecided } from '../../../shared/contract/command.js';
import { type Call, type Request, wasBarred, wasTooNew } from '../history.js';
import type { Ledger } from './ledger.js';
import { described, description, LOAD_REFUSALS, reopens } from './loading.js';
import { batchAfter, inWords, Model } from './model.js';
import type { Tables } from './tables.js';

export type Claim = (tables: Tables) => boolean;

/** What an answer says of the database. It must have been so at some moment between the call and its answer. */
export function claimOf(call: Call, ledger: Ledger): Claim | undefined {
  const { request, end, code, results, sentMs } = call;
  if (wasTooNew(call)) return undefined;
  if (request.kind === 'load' && wasBarred(call))
    return (t) => request.applications.some((given) => reopens(t, given, request));
  if (request.kind === 'bulk' && request.dryRun) {
    if (!results || results.some(({ outcome }) => isUndecided(outcome))) return undefined;
    const told = [...new Set(results.map(inWords))].join();
    const ids = [...new Set(request.ids)];
    return (tables) =>
      new Model(tables).decide(request, ids, ledger.unseen(results, sentMs)).map(inWords).join() === told;
  }
  if (end === 'done') return fulfilled(request);
  return end === 'refused' ? groundsFor(request, code) : undefined;
}

/** The state that a request asks for. */
export function fulfilled(r: Request): Claim | undefined {
  switch (r.kind) {
    case 'channel':
      return (t) => t.get('channels', r.channelId)?.kind === r.channelKind;
    case 'group':
      return (t) =>
        t.get('review_groups', r.groupId)?.parent_id === r.parentId &&
        (r.members ?? []).every((member) => t.get('members', member, r.channelId)?.group_id === r.groupId);
    case 'join':
    case 'leave':
      return (t) => (t.get('members', r.member, r.channelId)?.group_id === r.groupId) === (r.kind === 'join');
    case 'batch':
      return (t) => {
        const row = t.get('batches', r.batchId);
        return row !== undefined && isDeepStrictEqual(row, batchAfter(row, r));
      };
    case 'quota':
      return (t) => t.limit(r.batchId, r.groupId) === r.limit;
    case 'load':
      if (r.dryRun) return undefined;
      return (t) =>
        r.applications.every((given) => {
          const row = t.get('applications', given.id);
          return row && description(described(row, given, r)) === description(row);
        });
    case 'delete':
      return (t) => !t.get('applications', r.id);
    case 'job':
    case 'message':
      return (t) => t.get('jobs', r.user, r.key)?.total === r.ids.length;
    case 'cancel':
      return (t) => t.get('jobs', r.user, r.key)?.state === 'cancelled';
    case 'retry':
      return (t) => ['queued', 'running', 'done'].includes(t.get('jobs', r.user, r.key)?.state);
    default:
      return undefined;
  }
}

function groundsFor(r: Request, code: string | undefined): Claim | undefined {
  if (r.kind === 'quota' && code === 'quota_in_use') return (t) => t.charged(r.batchId, r.groupId) > r.limit;
  if (r.kind === 'transfer' && code === 'quota_in_use') {
    return (t) => t.charged(r.batchId, r.fromGroupId) > t.limit(r.batchId, r.fromGroupId) - r.amount;
  }
  const refuses = LOAD_REFUSALS[code ?? ''];
  if (r.kind === 'load' && refuses) return (t) => refuses(t, r);
  if ((r.kind === 'cancel' || r.kind === 'retry') && code === 'invalid_state') {
    return (t) => ['done', r.kind === 'retry' ? 'cancelled' : 'done'].includes(t.get('jobs', r.user, r.key)?.state);
  }
  return undefined;
}

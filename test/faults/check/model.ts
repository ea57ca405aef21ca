import type { Result } from '../../../shared/contract/command.js';
import { type BatchSettings, type Caps, corrects, type Deciding, isOperator, type Row } from '../history.js';
import { asShown, CAP_COLUMNS, capInWords, capsOf, recounted } from './caps.js';
import { correct } from './corrections.js';
import { type Case, isAsSeen, msOf, quotaOf, type Ruling, seat } from './ruling.js';
import type { Tables } from './tables.js';

// The rules of docs/rules.md, written a second time. Sharing code with the product would let one mistake pass both.

const TARGET = { approve: 'approved', reject: 'rejected', revoke: 'pending', withdraw: 'withdrawn' } as const;
const REVIEWED_BY_DEFAULT = ['*', '!attributes.stock'];
const NO_MARK = { waitlisted_by: null, waitlisted_group_id: null };
const REFUSALS = [
  'quota_exceeded',
  'cap_exceeded',
  'incomplete',
  'batch_closed',
  'invalid_state',
  'changed',
  'channel_mismatch',
  'forbidden',
  'not_found',
];

export interface Occasion {
  nowMs: number;
  /** What the product said. Where several caps bar it, or have several holders, it may name any. */
  told: Result[];
  /** Ids that were loaded so late that the request may count them as not found. */
  unseen: string[];
  /** Ids that came to their batch so late that a move or a deletion may count them as changed. */
  overtaken: string[];
}

/** What one transaction should do, request after request, on top of the tables as they stood before it. */
export class Model {
  /** The applications that should have changed. */
  changed = new Map<string, Row>();

  constructor(private readonly tables: Tables) {}

  decide(request: Deciding, ids: string[], { nowMs, told, unseen, overtaken }: Occasion): Result[] {
    const { tables } = this;
    const named = new Map(told.map(({ applicationId, cap }) => [applicationId, cap]));
    const before = new Map(this.changed);
    const rule = (id: string): Ruling => {
      const application = this.changed.get(id) ?? tables.get('applications', id);
      if (!application || unseen.includes(id)) return { outcome: 'not_found' };
      if (overtaken.includes(id) && ['move', 'delete'].includes(request.action)) return { outcome: 'changed' };
      const facts = { request, application, tables, changed: this.changed, nowMs, named: named.get(id) };
      return corrects(request) ? correct(facts) : decideOne(facts);
    };
    const shown = (id: string, { outcome, shows, full }: Ruling): Result => ({
      applicationId: id,
      outcome,
      quota: shows ? quotaOf(tables, this.changed, ...shows) : null,
      cap: full && asShown(recounted(full, tables, { applications: this.changed }), named.get(id)),
    });
    const ruled = ids.map((id) => {
      const ruling = rule(id);
      if (ruling.next) this.changed.set(id, ruling.next);
      return { id, ruling, result: shown(id, ruling) };
    });
    if (!request.atomic || !ruled.some(({ ruling }) => REFUSALS.includes(ruling.outcome)))
      return ruled.map(({ result }) => result);

    this.changed = before;
    return ruled.map(({ id, ruling }) => shown(id, ruling.next ? { outcome: 'aborted' } : ruling));
  }
}

function decideOne(facts: Case): Ruling {
  const { request, application, tables, changed, nowMs } = facts;
  const { user, groupId: forGroup } = request;
  const action = request.action as keyof typeof TARGET;
  const { status, batch_id: batchId, channel_id: channelId, charged_group_id: charged } = application;
  const operator = isOperator(user);
  const groupId = operator ? (forGroup ?? null) : tables.get('members', user, channelId)?.group_id;
  const decided = status === 'approved' || status === 'rejected';
  const unlists = action === 'revoke' && application.waitlisted_by;
  if (!operator) {
    if (!groupId || action === 'withdraw' || (forGroup ?? groupId) !== groupId) return { outcome: 'forbidden' };
    // A decision is its group's to revoke, to whomever the application is assigned.
    const owner =
      action === 'revoke' && decided ? application.decided_group_id : (application.assigned_group_id ?? groupId);
    if (!isAtOrAbove(tables, groupId, unlists ? application.waitlisted_group_id : owner))
      return { outcome: 'forbidden' };
  }
  if (forGroup && tables.get('review_groups', forGroup)?.channel_id !== channelId)
    return { outcome: 'channel_mismatch' };
  if (unlists) {
    if (!tables.isOpen(batchId, nowMs)) return { outcome: 'batch_closed' };
    const seen = isAsSeen(request, application, tables);
    return seen ? { outcome: 'revoked', next: { ...application, ...NO_MARK } } : { outcome: 'changed' };
  }
  if (status === TARGET[action]) return { outcome: `already_${TARGET[action]}` };
  if (action !== 'withdraw') {
    if (!tables.isOpen(batchId, nowMs) && !request.evenIfClosed) return { outcome: 'batch_closed' };
    if (action === 'revoke' ? !decided : status !== 'pending') return { outcome: 'invalid_state' };
  }
  if (!isAsSeen(request, application, tables)) return { outcome: 'changed' };

  const next = {
    ...application,
    ...NO_MARK,
    status: TARGET[action],
    charged_group_id: null,
    decided_group_id: action === 'revoke' ? null : groupId,
    decided_at: action === 'revoke' ? null : new Date(nowMs).toISOString(),
    decided_revision: action === 'revoke' ? null : application.revision,
  };
  if (action === 'approve')
    return orListed(
      facts,
      groupId,
      seat(facts, next, capsOf(application, tables, { applications: changed }), 'approved'),
    );
  return {
    outcome: action === 'revoke' ? 'revoked' : TARGET[action],
    next,
    shows: charged ? [batchId, charged] : undefined,
  };
}

/** An application is on one list. Its own group keeps its place, and another gets the plain refusal. */
function orListed({ request, application }: Case, groupId: string | null, ruling: Ruling): Ruling {
  if (!request.waitlist || !['quota_exceeded', 'cap_exceeded'].includes(ruling.outcome)) return ruling;
  const listed: Ruling = { ...ruling, outcome: 'waitlisted' };
  if (application.waitlisted_by) return application.waitlisted_group_id === groupId ? listed : ruling;
  return { ...listed, next: { ...application, waitlisted_by: request.user, waitlisted_group_id: groupId } };
}

function isAtOrAbove(tables: Tables, groupId: string, other: string | null | undefined): boolean {
  if (!other) return false;
  return other === groupId || isAtOrAbove(tables, groupId, tables.get('review_groups', other)?.parent_id);
}

/** What a PUT leaves out stays as it is. */
export function batchAfter(before: Row | undefined, settings: BatchSettings): Row {
  const { state, reviewedFields, campaignId, closesAt, endsAt, caps, archived } = settings;
  return {
    ...withCaps(before ?? { state: 'open', reviewed_fields: REVIEWED_BY_DEFAULT }, caps),
    ...(campaignId !== undefined && { campaign_id: campaignId }),
    ...(closesAt !== undefined && { closes_at: closesAt }),
    ...(endsAt !== undefined && { ends_at: endsAt }),
    ...(state && { state }),
    ...(archived !== undefined && { archived }),
    ...(reviewedFields !== undefined && { reviewed_fields: reviewedFields ?? REVIEWED_BY_DEFAULT }),
  };
}

/** A batch or a campaign. A cap that is left out stays, and null removes it, or all of them. */
export function withCaps(before: Row | undefined, caps: Caps | undefined): Row {
  const after = { ...before };
  for (const [name, column] of Object.entries(CAP_COLUMNS)) {
    const limit = caps === null ? null : caps?.[name as keyof typeof CAP_COLUMNS];
    if (limit !== undefined) after[column] = limit;
  }
  return after;
}

/** What a PUT can set in a batch or a campaign. Equal settings have equal words. */
export function settingsOf(row: Row): string {
  const caps = Object.values(CAP_COLUMNS).map((column) => row[column]);
  const times = [row.closes_at, row.ends_at].map(msOf);
  return JSON.stringify([row.state, row.reviewed_fields, row.campaign_id, times, caps, row.archived ?? false]);
}

/** Equal results have equal words. */
export function inWords({ applicationId, outcome, quota, cap }: Result): string {
  if (cap) return `${applicationId} ${outcome} (${capInWords(cap)})`;
  return `${applicationId} ${outcome}${quota ? ` (${quota.batchId}/${quota.groupId} ${quota.used} of ${quota.limit})` : ''}`;
}

export function resultOf(decision: Row): Result {
  const { quota_group_id: groupId, batch_id: batchId, quota_limit: limit, quota_used: used } = decision;
  const quota = groupId ? { groupId, batchId, limit, used } : null;
  return { applicationId: decision.application_id, outcome: decision.outcome, quota, cap: decision.cap };
}

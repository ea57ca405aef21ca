import type { Cap, Outcome, Quota, Result } from '../../../shared/contract/command.js';
import { type BatchSettings, type Caps, type Deciding, isOperator, type Row } from '../history.js';
import { asShown, CAP_COLUMNS, type Count, capInWords, capsOf, recounted } from './caps.js';
import type { Tables } from './tables.js';

// The rules of docs/api.md, written a second time. Sharing code with the product would let one mistake pass both.

const TARGET = { approve: 'approved', reject: 'rejected', revoke: 'pending', withdraw: 'withdrawn' } as const;
const REVIEWED_BY_DEFAULT = ['*', '!attributes.stock'];
const REFUSALS = [
  'quota_exceeded',
  'cap_exceeded',
  'incomplete',
  'batch_closed',
  'invalid_state',
  'changed',
  'forbidden',
  'not_found',
];

type Ruling = [outcome: Outcome, quota?: Quota | null, full?: Count];

export interface Occasion {
  nowMs: number;
  /** What the product said. Where several caps bar it, or have several holders, it may name any. */
  told: Result[];
  /** Ids that were loaded so late that the request may count them as not found. */
  unseen: string[];
}

/** What one transaction should do, request after request, on top of the tables as they stood before it. */
export class Model {
  /** The applications that should have changed. */
  changed = new Map<string, Row>();
  private used = new Map<string, number>();

  constructor(private readonly tables: Tables) {}

  decide(request: Deciding, ids: string[], { nowMs, told, unseen }: Occasion): Result[] {
    const named = new Map(told.map(({ applicationId, cap }) => [applicationId, cap]));
    const full = new Map<string, Count>();
    const before = { changed: new Map(this.changed), used: new Map(this.used) };
    const results = ids.map((id): Result => {
      const [outcome, quota = null, count]: Ruling = unseen.includes(id)
        ? ['not_found']
        : this.rule(request, id, nowMs, named.get(id));
      if (count) full.set(id, count);
      return { applicationId: id, outcome, quota, cap: count && asShown(count, named.get(id)) };
    });
    if (!request.atomic || !results.some(({ outcome }) => REFUSALS.includes(outcome))) return results;

    Object.assign(this, before);
    return results.map(({ applicationId, outcome, quota }) => {
      if (!REFUSALS.includes(outcome) && !outcome.startsWith('already_'))
        return { applicationId, outcome: 'aborted', quota: null };
      const count = full.get(applicationId);
      const cap =
        count && asShown(recounted(count, this.tables, { applications: this.changed }), named.get(applicationId));
      return { applicationId, outcome, quota: quota && this.quota(quota.batchId, quota.groupId), cap };
    });
  }

  private rule(request: Deciding, id: string, nowMs: number, named: Cap | undefined): Ruling {
    const { user, action } = request;
    const { tables } = this;
    const application = this.changed.get(id) ?? tables.get('applications', id);
    if (!application) return ['not_found'];

    const { status, batch_id: batchId, channel_id: channelId, assigned_group_id: assignee } = application;
    const operator = isOperator(user);
    const groupId = operator ? null : tables.get('members', user, channelId)?.group_id;
    const decided = status === 'approved' || status === 'rejected';
    if (!operator) {
      if (!groupId || action === 'withdraw') return ['forbidden'];
      if (assignee && !this.isAtOrAbove(groupId, assignee)) return ['forbidden'];
      if (action === 'revoke' && decided && !this.isAtOrAbove(groupId, application.decided_group_id))
        return ['forbidden'];
    }
    if (status === TARGET[action]) return [`already_${TARGET[action]}`];
    if (action !== 'withdraw') {
      if (!tables.isOpen(batchId, nowMs) && !request.evenIfClosed) return ['batch_closed'];
      if (action === 'revoke' ? !decided : status !== 'pending') return ['invalid_state'];
    }
    if (!isAsSeen(request, application, tables)) return ['changed'];
    if (action === 'approve') {
      const caps = capsOf(application, tables, { applications: this.changed });
      const barring = caps.filter(({ holders, limit, lacking }) => lacking || holders.length >= limit);
      const cap = barring.find(({ scope, per }) => scope === named?.scope && per === named.per) ?? barring[0];
      if (cap) return [cap.lacking ? 'incomplete' : 'cap_exceeded', null, cap];
    }

    const needsQuota = () =>
      tables.get('channels', channelId)?.kind === 'flash_sale' &&
      !tables.all('review_groups').some((group) => group.parent_id === groupId);
    const charges = action === 'approve' && !operator && (tables.get('quotas', batchId, groupId) || needsQuota());
    if (charges) {
      const quota = this.quota(batchId, groupId);
      if (quota.used >= quota.limit) return ['quota_exceeded', quota];
    }
    this.changed.set(id, {
      ...application,
      status: TARGET[action],
      charged_group_id: charges ? groupId : null,
      decided_group_id: action === 'revoke' ? null : groupId,
      decided_at: action === 'revoke' ? null : new Date(nowMs).toISOString(),
      decided_revision: action === 'revoke' ? null : application.revision,
    });
    const outcome = action === 'revoke' ? 'revoked' : TARGET[action];
    const counted = charges ? groupId : application.charged_group_id;
    if (!counted) return [outcome];
    this.used.set(`${batchId}/${counted}`, this.quota(batchId, counted).used + (charges ? 1 : -1));
    return [outcome, this.quota(batchId, counted)];
  }

  private quota(batchId: string, groupId: string): Quota {
    const used = this.used.get(`${batchId}/${groupId}`) ?? this.tables.charged(batchId, groupId);
    return { groupId, batchId, limit: this.tables.limit(batchId, groupId), used };
  }

  private isAtOrAbove(groupId: string, other: string | null | undefined): boolean {
    if (!other) return false;
    return other === groupId || this.isAtOrAbove(groupId, this.tables.get('review_groups', other)?.parent_id);
  }
}

/** What a PUT leaves out stays as it is. */
export function batchAfter(before: Row | undefined, settings: BatchSettings): Row {
  const { state, reviewedFields, campaignId, closesAt, endsAt, caps } = settings;
  return {
    ...withCaps(before ?? { state: 'open', reviewed_fields: REVIEWED_BY_DEFAULT }, caps),
    ...(campaignId !== undefined && { campaign_id: campaignId }),
    ...(closesAt !== undefined && { closes_at: closesAt }),
    ...(endsAt !== undefined && { ends_at: endsAt }),
    ...(state && { state }),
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
  return JSON.stringify([row.state, row.reviewed_fields, row.campaign_id, times, caps]);
}

const msOf = (time: string | null | undefined): number | null => (time ? Date.parse(time) : null);

export function isAsSeen({ revisions, batchId, decisions }: Deciding, row: Row, tables: Tables): boolean {
  const { id, revision, batch_id, status, decided_at } = row;
  if (status !== 'pending' && decisions?.[id] !== undefined && msOf(decisions[id]) !== msOf(decided_at)) return false;
  return (
    [revision, ...tables.alikeRevisions(id)].includes(revisions?.[id] ?? revision) && (batchId ?? batch_id) === batch_id
  );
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

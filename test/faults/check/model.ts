import type { Outcome, Quota, Result } from '../../../shared/contract/command.js';
import { type Deciding, isOperator, type Row, type SetUp } from '../history.js';
import type { Tables } from './tables.js';

// The rules of docs/api.md, written a second time. Sharing code with the product would let one mistake pass both.

const TARGET = { approve: 'approved', reject: 'rejected', revoke: 'pending', withdraw: 'withdrawn' } as const;
const REFUSALS = ['quota_exceeded', 'batch_closed', 'invalid_state', 'changed', 'forbidden', 'not_found'];

type Ruling = [outcome: Outcome, quota?: Quota];

/** What one transaction should do, request after request, on top of the tables as they stood before it. */
export class Model {
  /** The applications that should have changed. */
  changed = new Map<string, Row>();
  private used = new Map<string, number>();

  constructor(private readonly tables: Tables) {}

  /** `unseen` are ids that were loaded so late that the request may count them as not found. */
  decide(request: Deciding, ids: string[], unseen: string[]): Result[] {
    const before = { changed: new Map(this.changed), used: new Map(this.used) };
    const results = ids.map((id): Result => {
      const [outcome, quota = null] = unseen.includes(id) ? ['not_found' as const] : this.rule(request, id);
      return { applicationId: id, outcome, quota };
    });
    if (!request.atomic || !results.some(({ outcome }) => REFUSALS.includes(outcome))) return results;

    Object.assign(this, before);
    return results.map(({ applicationId, outcome, quota }) =>
      REFUSALS.includes(outcome) || outcome.startsWith('already_')
        ? { applicationId, outcome, quota: quota && this.quota(quota.batchId, quota.groupId) }
        : { applicationId, outcome: 'aborted', quota: null },
    );
  }

  private rule(request: Deciding, id: string): Ruling {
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
      if (!tables.isOpen(batchId)) return ['batch_closed'];
      if (action === 'revoke' ? !decided : status !== 'pending') return ['invalid_state'];
    }
    if (!isAsSeen(request, application)) return ['changed'];

    const charges =
      action === 'approve' &&
      !operator &&
      tables.get('channels', channelId)?.kind === 'flash_sale' &&
      !tables.all('review_groups').some((group) => group.parent_id === groupId);
    if (charges) {
      const quota = this.quota(batchId, groupId);
      if (quota.used >= quota.limit) return ['quota_exceeded', quota];
    }
    this.changed.set(id, {
      ...application,
      status: TARGET[action],
      charged_group_id: charges ? groupId : null,
      decided_group_id: action === 'revoke' ? null : groupId,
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
export function batchAfter(before: Row | undefined, { state, reviewedFields }: Extract<SetUp, { kind: 'batch' }>): Row {
  return {
    ...(before ?? { state: 'open', reviewed_fields: [] }),
    ...(state && { state }),
    ...(reviewedFields && { reviewed_fields: reviewedFields }),
  };
}

export function isAsSeen({ revisions, batchId }: Deciding, { id, revision, batch_id }: Row): boolean {
  return (revisions?.[id] ?? revision) === revision && (batchId ?? batch_id) === batch_id;
}

/** Equal results have equal words. */
export function inWords({ applicationId, outcome, quota }: Result): string {
  return `${applicationId} ${outcome}${quota ? ` (${quota.batchId}/${quota.groupId} ${quota.used} of ${quota.limit})` : ''}`;
}

export function resultOf(decision: Row): Result {
  const { quota_group_id: groupId, batch_id: batchId, quota_limit: limit, quota_used: used } = decision;
  const quota = groupId ? { groupId, batchId, limit, used } : null;
  return { applicationId: decision.application_id, outcome: decision.outcome, quota };
}

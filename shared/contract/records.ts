import * as v from 'valibot';
import { ACTIONS, CORRECTIONS, OUTCOMES, STATUSES, STORED_OUTCOMES } from './command.js';
import { PROBLEM_STATUS, type ProblemCode } from './problem.js';
import { count, flag, maybeText, text, time } from './record-fields.js';

// What the API answers with. These schemas give the types here and the OpenAPI document, and validate nothing.

export const ChannelKind = v.picklist(['flash_sale', 'regular']);
export const BatchState = v.picklist(['open', 'closed']);

/** Changes with the settings, and not with the counts. It is the `ETag`, to be sent back as `If-Match`. */
const etag = text;

export const ChannelRecord = v.object({ id: text, name: text, kind: ChannelKind, etag });
export const GroupRecord = v.object({
  id: text,
  channelId: text,
  name: text,
  parentId: maybeText,
  members: v.array(text),
  archived: v.boolean(),
  /** Where it has no quota its limit is 0, as a leaf in a flash sale. Any other group is exempt there. */
  needsQuota: v.boolean(),
  etag,
  /** The members are left out, because no reply could hold them. */
  truncated: flag,
});
const campaignCaps = { perSeller: v.nullable(count), perProduct: v.nullable(count) };
export const CampaignRecord = v.object({
  id: text,
  channelId: text,
  name: text,
  timeZone: maybeText,
  caps: v.object(campaignCaps),
  archived: v.boolean(),
  etag,
});
export const BatchSettings = v.object({
  id: text,
  channelId: text,
  name: text,
  state: BatchState,
  campaignId: maybeText,
  startsAt: v.nullable(time),
  endsAt: v.nullable(time),
  closesAt: v.nullable(time),
  reviewedFields: v.array(text),
  caps: v.object({ total: v.nullable(count), ...campaignCaps }),
  /** By itself, or with its campaign. */
  archived: v.boolean(),
});
export const BatchRecord = v.object({ ...BatchSettings.entries, etag });
export const ShiftRecord = v.object({
  days: v.pipe(v.number(), v.integer()),
  timeZone: text,
  batches: v.array(v.object({ before: BatchSettings, after: BatchSettings })),
  dryRun: v.boolean(),
  replayed: flag,
});
export const QuotaRecord = v.object({ groupId: text, batchId: text, limit: count, used: count });

export const SavedQuotasRecord = v.object({ updated: count, unchanged: count, dryRun: v.boolean() });
export const TransferRecord = v.object({ from: QuotaRecord, to: QuotaRecord, replayed: flag });

export const CapRecord = v.object({
  scope: v.picklist(['batch', 'campaign']),
  id: text,
  per: v.picklist(['total', 'seller', 'product']),
  limit: count,
  used: count,
  applicationId: v.optional(text),
});

export const ResultRecord = v.object({
  applicationId: text,
  outcome: v.picklist(OUTCOMES),
  quota: v.nullable(QuotaRecord),
  cap: v.optional(CapRecord),
  erased: v.optional(v.literal(true)),
});

const remarks = {
  replayed: flag,
  dryRun: flag,
  requestId: v.optional(text),
  cause: v.optional(text),
  similarUserId: v.optional(text),
};
export const SingleAnswerRecord = v.object({ ...ResultRecord.entries, ...remarks });
export const BulkAnswerRecord = v.object({ results: v.array(ResultRecord), ...remarks });

export const ApplicationRecord = v.object({
  id: text,
  batchId: text,
  channelId: text,
  title: text,
  sku: maybeText,
  seller: maybeText,
  url: maybeText,
  attributes: v.record(text, v.union([text, v.number()])),
  assignedGroupId: maybeText,
  status: v.picklist(STATUSES),
  chargedGroupId: maybeText,
  decidedBy: maybeText,
  decidedAt: v.nullable(time),
  reason: maybeText,
  revision: count,
  decidedRevision: v.nullable(count),
  /** Both are null unless it is on the waiting list. */
  waitlistedAt: v.nullish(time),
  waitlistedBy: v.nullish(text),
  /** Only under `?waitlisted=true`: its place, from 1, on that group's list in its batch. An operator's has no group. */
  waitlistPosition: v.optional(count),
  waitlistGroupId: v.nullish(text),
});

export const LoadRecord = v.object({
  created: count,
  updated: count,
  unchanged: count,
  statusKept: count,
  /** Of those updated: how many went back to pending, and how many kept their decision. */
  reopened: count,
  editedAfterDecision: count,
  /** The rows that were skipped since their ids are erased, if there are any. */
  erased: v.optional(count),
  /** Of a dry run: each quota and cap that it would move by `step`, and the last row that takes a place there. */
  counters: v.optional(
    v.record(text, v.object({ limit: count, used: count, step: v.number(), index: v.optional(count) })),
  ),
  dryRun: v.boolean(),
});

export const DecisionRecord = v.object({
  ...ResultRecord.entries,
  outcome: v.picklist(STORED_OUTCOMES),
  batchId: maybeText,
  userId: text,
  requestId: text,
  action: v.picklist([...ACTIONS, ...CORRECTIONS]),
  reason: maybeText,
  decidedAt: time,
});

export const ChangeRecord = v.object({
  userId: text,
  kind: v.picklist([
    'channel',
    'group',
    'member',
    'campaign',
    'batch',
    'quota',
    'quota_transfer',
    'applications',
    'application',
    'repair',
    'erasure',
  ]),
  subjectId: text,
  before: v.unknown(),
  after: v.unknown(),
  changedAt: time,
  /** The members are left out, because no reply could hold them. */
  truncated: flag,
});

export const JobRecord = v.object({
  id: text,
  userId: text,
  action: v.picklist([...ACTIONS, 'erase']),
  /** The batch that its request named. Without one, its applications may be in any. */
  batchId: maybeText,
  state: v.picklist(['queued', 'running', 'done', 'failed', 'cancelled']),
  total: count,
  decided: count,
  counts: v.record(text, count),
  error: maybeText,
  errorCode: v.nullable(
    v.picklist([
      'rows_busy',
      'lock_busy',
      'out_of_time',
      'redis_unavailable',
      'database_unavailable',
      'solr_unavailable',
      'internal_error',
      'no_worker',
      'unknown',
    ]),
  ),
  createdAt: time,
});

export const CreatedJobRecord = v.object({ ...JobRecord.entries, replayed: flag });

const counts = v.object({ pending: count, approved: count, rejected: count, withdrawn: count });
export const CountsRecord = v.object({ counts });

const GroupSummary = v.object({
  groupId: text,
  name: text,
  limit: count,
  used: count,
  /** False for a group that has no quota here and needs none. */
  enforced: v.boolean(),
  /** The pending applications that are assigned to it. */
  pending: count,
});

export const SummaryRecord = v.object({
  ...BatchRecord.entries,
  total: count,
  counts,
  /** Approvals that were charged to no quota. */
  uncharged: count,
  /** Those of the pending applications that are on a waiting list. */
  waitlisted: count,
  groups: v.array(GroupSummary),
  /** Groups that have pending applications here, but no quota. */
  groupsWithoutQuota: v.array(GroupSummary),
  /** The quota to which the caller's approvals here are charged, or null if to none. */
  callerQuota: v.nullable(QuotaRecord),
});
export const AttributesRecord = v.object({ names: v.array(text) });
export const CampaignSummaryRecord = v.object({ batches: v.array(SummaryRecord) });

export const AuditRecord = v.object({
  consistent: v.boolean(),
  groups: v.array(v.object({ groupId: text, limit: count, used: count, rows: count, solr: v.nullable(count) })),
  /** The counters of the batch's and its campaign's caps that differ from their approved rows, or are over; at most 100. */
  caps: v.array(v.object({ ...CapRecord.entries, key: text, rows: count })),
});

/** The audit after a repair, and the counters that it set. Of caps it lists at most 100 for the batch and 100 for its campaign. */
export const RepairRecord = v.object({
  ...AuditRecord.entries,
  repaired: v.object({
    quotas: v.array(v.object({ groupId: text, was: count, used: count })),
    caps: v.array(v.object({ ...CapRecord.entries, key: text, was: count })),
  }),
});

export const IndexRecord = v.object({ pending: count, lagSeconds: v.number(), rebuilding: v.boolean() });

export const MeRecord = v.object({
  userId: text,
  role: v.picklist(['operator', 'reviewer']),
  operator: v.boolean(),
  reader: v.boolean(),
  submitter: v.boolean(),
  groups: v.array(v.object({ id: text, channelId: text, name: text, leaf: v.boolean() })),
  /** A member's id that is the user's in another case, and so gives them nothing. */
  similarUserId: v.optional(text),
});

export const HealthRecord = v.object({
  status: v.picklist(['ok', 'degraded']),
  database: v.literal('ok'),
  redis: v.picklist(['ok', 'down']),
  solr: v.picklist(['ok', 'down', 'off']),
  index: v.nullable(IndexRecord),
});

/** What is in the way: how many of each, and the first 10 of the batches that hold those applications and of the groups. */
export const InUseRecord = v.object({
  applications: count,
  groupsBelow: count,
  members: count,
  batches: v.array(v.object({ id: text, name: text, applications: count })),
  groups: v.array(v.object({ id: text, name: text })),
});

// Marked pure, so that a bundle of the client, which needs only the type, leaves it out.
export const ProblemRecord = /* @__PURE__ */ (() =>
  v.object({
    type: text,
    title: text,
    status: count,
    code: v.picklist(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
    detail: text,
    field: v.optional(text),
    allow: v.optional(text),
    seller: v.optional(text),
    groupId: v.optional(text),
    batchId: v.optional(text),
    groups: v.optional(v.array(v.object({ groupId: text, limit: v.number(), needed: v.number() }))),
    inUse: v.optional(InUseRecord),
    /** Every row of a load or of many quotas that is refused, by its index. The problem's own fields are those of the first. */
    refusals: v.optional(
      v.array(
        v.object({ index: count, applicationId: v.optional(text), code: text, field: v.optional(text), detail: text }),
      ),
    ),
    ...v.partial(ResultRecord).entries,
    ...remarks,
  }))();

export type HealthRecord = v.InferOutput<typeof HealthRecord>;
export type ProblemRecord = v.InferOutput<typeof ProblemRecord>;
export type ChannelRecord = v.InferOutput<typeof ChannelRecord>;
export type GroupRecord = v.InferOutput<typeof GroupRecord>;
export type CampaignRecord = v.InferOutput<typeof CampaignRecord>;
export type BatchRecord = v.InferOutput<typeof BatchRecord>;
export type BatchSettings = v.InferOutput<typeof BatchSettings>;
export type ShiftRecord = v.InferOutput<typeof ShiftRecord>;
export type InUseRecord = v.InferOutput<typeof InUseRecord>;
export type TransferRecord = v.InferOutput<typeof TransferRecord>;
export type ApplicationRecord = v.InferOutput<typeof ApplicationRecord>;
export type LoadRecord = v.InferOutput<typeof LoadRecord>;
export type DecisionRecord = v.InferOutput<typeof DecisionRecord>;
export type ChangeRecord = v.InferOutput<typeof ChangeRecord>;
export type JobRecord = v.InferOutput<typeof JobRecord>;
export type CountsRecord = v.InferOutput<typeof CountsRecord>;
export type SummaryRecord = v.InferOutput<typeof SummaryRecord>;
export type AuditRecord = v.InferOutput<typeof AuditRecord>;
export type RepairRecord = v.InferOutput<typeof RepairRecord>;
export type IndexRecord = v.InferOutput<typeof IndexRecord>;
export type MeRecord = v.InferOutput<typeof MeRecord>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

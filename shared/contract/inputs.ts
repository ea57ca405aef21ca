import * as v from 'valibot';
import { ACTIONS, STATUSES, STORED_OUTCOMES } from './command.js';
import { EVENT_TYPES } from './event-records.js';
import * as field from './fields.js';
import { id, LIMITS, name, userId } from './fields.js';
import { BatchState, ChangeRecord, ChannelKind } from './records.js';

// What callers send. An optional field that is left out stays as it is; null clears it.

export const ChannelInput = v.strictObject({ name, kind: ChannelKind });

const archived = v.optional(v.boolean());

export const GroupInput = v.strictObject({
  channelId: id,
  name,
  parentId: v.nullish(id),
  members: v.optional(v.pipe(v.array(userId), v.maxLength(LIMITS.members))),
  archived,
});

const limit = field.wholeNumber(0, LIMITS.quota);
const CampaignCaps = v.strictObject({ perSeller: v.nullish(limit), perProduct: v.nullish(limit) });

export const CampaignInput = v.strictObject({
  channelId: id,
  name,
  timeZone: v.nullish(field.timeZone),
  caps: v.nullish(CampaignCaps),
  archived,
});

export const ShiftInput = v.strictObject({
  /** The day whose batches move. Without it all do, and `to` is the new first day. */
  day: v.optional(field.date),
  to: field.date,
  /** For a campaign that has none. UTC without either. */
  timeZone: v.optional(field.timeZone),
  dryRun: v.optional(v.boolean()),
});

export const BatchInput = v.strictObject({
  /** These two are required for a new batch. */
  channelId: v.optional(id),
  name: v.optional(name),
  state: v.optional(BatchState),
  campaignId: v.nullish(id),
  startsAt: v.nullish(field.instant),
  endsAt: v.nullish(field.instant),
  closesAt: v.nullish(field.instant),
  /** Null is the default, and `[]` none. */
  reviewedFields: v.nullish(v.pipe(v.array(field.reviewedField), v.maxLength(LIMITS.attributes + 5))),
  caps: v.nullish(v.strictObject({ total: v.nullish(limit), ...CampaignCaps.entries })),
  archived,
  /** `joining` has other batches that the dry run is to count as being in the campaign already. */
  dryRun: v.optional(v.union([v.boolean(), v.strictObject({ joining: field.idList(LIMITS.jobIds) })])),
});

/** `ifLimit` is the limit that the caller saw, or null if none was stored. */
export const QuotaInput = v.strictObject({ limit, ifLimit: v.nullish(limit) });
export const QuotasInput = v.strictObject({
  quotas: v.pipe(
    v.array(v.strictObject({ batchId: id, groupId: id, ...QuotaInput.entries })),
    v.maxLength(LIMITS.quotasAtOnce),
  ),
  dryRun: v.optional(v.boolean()),
});
export const MoveInput = v.strictObject({ batchId: id, fromBatchId: v.optional(id) });
export const RejectRemainingInput = v.strictObject({
  reason: v.pipe(field.text(LIMITS.chars.reason), v.regex(/\S/, 'blank')),
});
export const TransferInput = v.strictObject({
  fromGroupId: id,
  toGroupId: id,
  amount: field.wholeNumber(1, LIMITS.quota),
});

export const ApplicationInput = v.strictObject({
  id,
  /** Required, but for a known id in a load that merges. */
  title: v.optional(field.text(LIMITS.chars.title)),
  sku: v.nullish(field.text(LIMITS.chars.name, 0)),
  seller: v.nullish(field.text(LIMITS.chars.name, 0)),
  url: v.nullish(field.webUrl),
  attributes: v.nullish(field.attributes),
  assignedGroupId: v.nullish(id),
  /** The revision that the sender saw. A row that would change an application at another one is `changed`. */
  ifRevision: v.optional(field.revision),
  // History from an older system; read only for an id that is new.
  status: v.optional(v.picklist(STATUSES)),
  chargedGroupId: v.nullish(id),
  decidedBy: v.nullish(userId),
  decidedAt: v.nullish(field.instant),
  reason: v.nullish(field.reason),
});

export const LoadInput = v.strictObject({
  applications: v.pipe(v.array(ApplicationInput), v.maxLength(LIMITS.loadedApplications)),
  merge: v.optional(v.boolean(), true),
  dryRun: v.optional(v.boolean()),
});

export const JobInput = v.strictObject({
  action: v.picklist(ACTIONS),
  applicationIds: field.idList(LIMITS.jobIds),
  revisions: v.optional(field.revisions),
  decisions: v.optional(field.decisions),
  batchId: v.optional(id),
  groupId: v.optional(id),
  waitlist: v.optional(v.boolean()),
  reason: v.nullish(field.reason),
});

export const DEFAULT_PAGE_ITEMS = 100;

const digits = v.pipe(v.string(), v.regex(/^\d+$/, 'digits'));
const paging = {
  limit: v.pipe(
    v.optional(digits, String(DEFAULT_PAGE_ITEMS)),
    v.transform(Number),
    v.minValue(1),
    v.maxValue(LIMITS.pageItems),
  ),
  cursor: v.optional(v.string()),
};
const byId = v.optional(field.idText);
const byUser = v.optional(field.text(LIMITS.chars.userId));

const yesOrNo = v.optional(v.picklist(['true', 'false']));

/** `archived=true` adds what is archived to the rest. */
export const ArchiveQuery = v.strictObject({ archived: yesOrNo });
export const DeleteQuery = v.strictObject({ dryRun: yesOrNo });
export const PageQuery = v.strictObject(paging);
export const ChannelQuery = v.strictObject({ channelId: byId, ...ArchiveQuery.entries, ...paging });
export const BatchQuery = v.strictObject({ campaignId: byId, ...ChannelQuery.entries });
export const ChangeQuery = v.strictObject({
  order: v.optional(v.picklist(['oldest', 'newest']), 'oldest'),
  batchId: byId,
  userId: byUser,
  kind: v.optional(
    v.pipe(
      v.string(),
      v.transform((kinds) => kinds.split(',')),
      v.array(ChangeRecord.entries.kind),
    ),
  ),
  ...paging,
});
export const MemberQuery = v.strictObject({
  userId: field.text(LIMITS.chars.userId),
  /** The group of the channel in which the caller saw the user, or empty for none. */
  ifGroupId: v.optional(v.union([v.literal(''), field.idText])),
});
export const QuotaQuery = v.strictObject({ ifLimit: v.optional(v.pipe(digits, v.transform(Number))) });
export const OwnerQuery = v.strictObject({ userId: byUser });
export const OwnerPageQuery = v.strictObject({ userId: byUser, ...paging });
const applicationFilters = {
  status: v.optional(v.picklist(STATUSES)),
  assignedGroupId: byId,
  seller: v.optional(name),
  decidedBy: byUser,
  waitlisted: v.optional(v.picklist(['true', 'false'])),
  q: v.optional(field.text(LIMITS.chars.search, 0)),
};
export const ApplicationQuery = v.strictObject({ ...applicationFilters, ...paging });
export const CountQuery = v.strictObject({
  campaignId: byId,
  channelId: byId,
  batchId: byId,
  ...applicationFilters,
  sku: v.optional(name),
  ids: v.optional(
    v.pipe(
      v.string(),
      v.transform((list) => list.split(',')),
      v.array(field.idText),
      v.maxLength(LIMITS.idsInQuery),
    ),
  ),
  decidable: yesOrNo,
  underGroupId: byId,
});
export const FindQuery = v.strictObject({ ...CountQuery.entries, sort: v.optional(field.sort), ...paging });
export const DecisionQuery = v.strictObject({
  batchId: byId,
  applicationId: byId,
  userId: byUser,
  outcome: v.optional(v.picklist(STORED_OUTCOMES)),
  since: v.optional(field.instant),
  ...paging,
});

export const EventQuery = v.strictObject({
  after: v.optional(v.pipe(v.string(), v.regex(/^(?:latest|\d{1,15}(?:-[\da-f]{8})?)$/, 'after'))),
  limit: paging.limit,
  channelId: byId,
  batchId: byId,
  applicationId: byId,
  type: v.optional(
    v.pipe(
      v.string(),
      v.transform((list) => list.split(',')),
      v.array(v.picklist(EVENT_TYPES)),
    ),
  ),
});

/** An SQS message from another system. The queue's policy vouches for `userId`. */
export const RequestMessage = v.strictObject({
  ...JobInput.entries,
  action: v.optional(JobInput.entries.action, 'approve'),
  requestId: id,
  userId,
});

/** An SQS message of checklock's own, which asks for a worker on a stored job. */
export const JobMessage = v.strictObject({ job: v.strictObject({ userId, requestId: id }) });

export type ChannelInput = v.InferOutput<typeof ChannelInput>;
export type GroupInput = v.InferOutput<typeof GroupInput>;
export type BatchInput = v.InferOutput<typeof BatchInput>;
export type TransferInput = v.InferOutput<typeof TransferInput>;
export type ApplicationInput = v.InferOutput<typeof ApplicationInput>;
export type LoadInput = v.InferOutput<typeof LoadInput>;
export type JobInput = v.InferOutput<typeof JobInput>;
export type ChangeQuery = v.InferOutput<typeof ChangeQuery>;
export type EventQuery = v.InferOutput<typeof EventQuery>;
export type MemberQuery = v.InferOutput<typeof MemberQuery>;
export type MoveInput = v.InferOutput<typeof MoveInput>;
export type CampaignInput = v.InferOutput<typeof CampaignInput>;
export type ShiftInput = v.InferOutput<typeof ShiftInput>;
export type ChannelQuery = v.InferOutput<typeof ChannelQuery>;
export type BatchQuery = v.InferOutput<typeof BatchQuery>;
export type QuotasInput = v.InferOutput<typeof QuotasInput>;

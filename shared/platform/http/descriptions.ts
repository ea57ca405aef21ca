import type { OperationId } from '../../contract/operations.js';

// Apart from operations.ts, so that neither the client nor the deciding functions carry this text.

const SEEN =
  'What the caller saw goes in `revision` and `batchId`, or for a list in `revisions`, by id. Ids that `revisions` leaves out are not checked.';
const RESULT =
  "A result's `quota` is null unless one was charged, refunded or exceeded. Its `cap` is the cap that refused, and for a product names an approved application that counts under it. `cause` says why anything is undecided.";
const BULK =
  'An id that is given twice is decided once. `atomic` is all or nothing, and needs all its applications to be in one batch. When it fails, `quota` and `cap` show the unchanged count. `dryRun` does not use up the key.';
const APPROVING =
  "With `groupId`, an operator approves within that group's quota, and the group can revoke the approval. With `waitlist`, what a full quota or cap would refuse goes on the waiting list.";
const REVOKING =
  "To undo only the decision that you saw, send the application's `decidedAt`, or for a list `decisions`, by id. To only take it off the waiting list, send its `waitlistedAt` there, or null for any listing.";
const DELETING =
  'A refusal is 409 `in_use`, whose `inUse` says what is in the way. Deleting what is already deleted answers 204. A retry under the same key never deletes something new that has taken the id.';
const ARCHIVED = '`archived=true` adds what is archived.';
const FILTERS =
  "`seller` and `sku` match in any spelling that caps count as one. `waitlisted=true` lists the waiting list in its order, with each entry's `waitlistPosition`. `decidedRevision` is the revision that was decided on, or null if that is not known.";
const FINDING = `${FILTERS} Every word of \`q\` must be in the id, title, SKU or seller. \`ids\` takes up to 100, with commas. \`decidable=true\` keeps those that are unassigned, or assigned to the caller's group or one below it. \`underGroupId\` keeps those that are assigned to that group or one below it, and \`assignedGroupId\` only the group's own.`;
const OWNER = "Users see their own jobs. An operator or a reader sees another's with `userId`.";

/** What the schemas cannot say, a paragraph to an entry. The rules themselves are in docs/rules.md. */
export const DESCRIPTIONS: Partial<Record<OperationId, string[]>> = {
  getMe: ["`similarUserId` is a member's id that differs from the caller's only in case, and so gives them nothing."],
  deleteChannel: [DELETING],
  putGroup: [
    '`members` replaces the whole list, and naming a user of another group in the channel is 409 `member_of_another_group`. A group below itself is 409 `group_cycle`. To archive a group that has members, send `members: []` too.',
  ],
  deleteGroup: [DELETING],
  listGroups: [ARCHIVED, 'A group that is too large for a reply has `truncated` and no `members`.'],
  getTreeEffects: [
    '`place` puts `groupId`, or without it a new group, under `parentId`, or without it at the top. `archive` and `delete` take only `groupId`. Nothing changes, and the answer does not say whether the change would be allowed.',
    "Each effect is on one group's `members`, of whom `firstMembers` names up to 20, in the open batches of `batchIds`. `removed`: they leave the channel. `blocked`: the group loses its last child, so its limit is 0 where it has no quota. `exempt`: it gets its first child, so it has no limit there, and the `waitlisted` entries of its waiting list are approved as far as caps allow. `loses` and `gains`: it ceases or comes to be above the groups that move, and so to decide for them. An archived group still counts as a child.",
  ],
  joinGroup: ['`ifGroupId` is the group of the channel in which the caller saw the user, or empty for none.'],
  putCampaign: [
    '`timeZone` is an IANA name, used only to show, import and shift times. A cap that is left out stays, null removes it, and `caps: null` removes all.',
  ],
  deleteCampaign: [DELETING],
  shiftCampaign: [
    "`to` is the campaign's new first day. With `day`, only the batches that start on that date move, to `to`. `timeZone` is for a campaign that has none, and is UTC by default. Archived batches stay. A name that ends with the batch's own start, such as `Gala 12/12 20:00`, gets the new date.",
    'The shift is all or none. It is refused with `invalid_state` if a time would be one that the clocks skip, or if a batch would start together with one that stays. Of a time that the clocks show twice, it takes the first.',
  ],
  getCampaignProgress: [
    '`groups` has a row for each group to which applications are assigned, without the groups below it, and a row with a null `groupId` for the unassigned. `waiting` counts those that are pending in an open batch and not on the waiting list, and `closed` those that are pending in a closed batch. An application waits anew when it is revoked, reopened, restored or taken off the waiting list.',
    '`pace.perHour` counts those that were approved, rejected or waitlisted in the last `pace.minutes`, and have not come back. Each deadline is tested against all that is `due` by then. `deadline` is the earliest that is at risk, or else the earliest.',
    "`reviewers` and `hours` count people's own decisions, in the campaign's time zone. They leave out refusals, approvals made by the waiting list, rejections of all that remains, withdrawals, corrections and imported history.",
  ],
  listAttributes: [
    'At most 1,000 names, in order, from the newest 1,000 applications of each batch that is not archived. `reviewedFields` takes one as `attributes.NAME`.',
  ],
  listCampaigns: [ARCHIVED],
  putBatch: [
    'A new batch needs `channelId` and `name`. `state: open` is refused with `batch_closed` while the closing time is past. `reviewedFields: null` sets the default, and `[]` reviews no field. A cap that is left out stays, null removes it, and `caps: null` removes all. `dryRun: {joining}` answers as if those batches had joined the campaign too.',
    'A change of caps or campaign holds up decisions in the batches that it bears on, and one that waits for more than 2 s gets 503. A change that takes more than 15 s itself gets 503, and changes nothing.',
  ],
  getBatch: [
    "`groups` has each stored quota, with the `pending` applications assigned to its group. `groupsWithoutQuota` has the other groups with pending applications, and `enforced` is false for those that are exempt. `uncharged` counts approvals that were charged to no quota, and `waitlisted` the pending applications that are on a waiting list. `callerQuota` is the quota to which the caller's approvals are charged, or null.",
  ],
  deleteBatch: [DELETING],
  listBatches: [ARCHIVED],
  putQuota: [
    'A limit below `used` is 409 `quota_in_use`. `ifLimit` is the limit that the caller saw, and both null and 0 match a quota that is not stored.',
  ],
  putQuotas: ["A refusal's `refusals` lists every refused quota by its index."],
  auditBatch: [
    "Each group has its counter as `used`, its approved applications as `rows`, and Solr's count. `caps` lists only counters that differ from their rows or are above their limit.",
  ],
  listChanges: [
    "A batch's changes include its quotas, transfers, loads, deletions and moves. `kind` takes one kind of change, or several with commas between them, such as `quota,quota_transfer`. A filtered page looks at 50,000 changes, so follow `next` past an empty one. An entry that is too large for a reply has `truncated` and no `members`.",
  ],
  loadApplications: [
    "Only a new application needs a `title`. `attributes` is merged into the stored one, and a null removes an attribute. With `merge: false` it replaces the stored one, and each row needs its `title`. `status`, `chargedGroupId`, `decidedBy`, `decidedAt` and `reason` are a new application's history, and are for operators only.",
    "A row that names a group from which an operator has reassigned the application leaves the assignment alone, unless its `ifRevision` is current. A move binds every sender in this way, and an operator's load binds only submitters. That ends once the sender names a third group, or the new group without `ifRevision`. A load never moves a charge.",
    'Of those `updated`, `reopened` went back to pending and `editedAfterDecision` kept their decision. `statusKept` counts existing applications whose other status was ignored, and `erased` the rows that were skipped as erased.',
    "A dry run's `counters` lets a client sum several loads. The load would add `step` to each one's `used`, `index` is the last row that takes a place there, and its key is the same in every load.",
    "A refusal's `refusals` lists every row that is refused for a reason of its own. If there is none, it lists those that a cap cannot take, or else those past a quota. A body that does not fit the schema gets 400 for its first fault alone.",
  ],
  listApplications: [FILTERS, 'Every word of `q` must be in the title, SKU or seller.'],
  findApplications: [
    FINDING,
    'They come in the order of loading, and a load that is under way shows on the first page after it commits. `sort=attributes.NAME`, or `-attributes.NAME` for descending, needs `batchId`. Ascending, texts come before numbers. Those without the attribute are always last.',
  ],
  countApplications: [FINDING],
  moveApplication: [
    "With `fromBatchId`, an application that is in neither batch is refused with `batch_mismatch`, so that a retry cannot undo another's move.",
  ],
  moveMany: [
    '`batchId` and `assignedGroupId` say where they go, and a null group unassigns. `fromBatchId`, `revisions` and `decisions` say what the caller saw.',
    BULK,
  ],
  deleteMany: ['One that is not pending, or that someone has tried to decide, is `invalid_state`.', BULK],
  restoreMany: ['One that is erased is `invalid_state`, with `erased: true`.', BULK],
  listDeals: [
    '`attributes` names those to give, with commas. Without it, a deal has none. `at` keeps the slots that run at that time, from their start until just before their end. A batch without `endsAt` never ends. A closed batch keeps its deals, and an archived one has none. The channel `checklock-doctor` is left out unless `channelId` names it.',
  ],
  approve: [APPROVING, SEEN, RESULT],
  approveMany: [APPROVING, SEEN, BULK, RESULT],
  reject: [SEEN],
  rejectMany: [SEEN, BULK],
  revoke: [REVOKING, SEEN],
  revokeMany: [REVOKING, SEEN, BULK],
  withdraw: [SEEN],
  withdrawMany: [SEEN, BULK],
  listDecisions: [
    '`since` is no way to follow changes, because a decision can commit after one with a later time. Follow the events instead.',
  ],
  listEvents: [
    "`after` is a cursor, or `latest` to start from now. An event's own cursor is its `sequence`, a hyphen and the first eight characters of its `id`. `type` takes several types, with commas. A move matches both of its batches.",
  ],
  createJob: ["The `Idempotency-Key` becomes the job's id. The other fields are those of the bulk routes."],
  rejectRemaining: ['It rejects what is pending now, also in a closed batch.'],
  eraseSeller: [
    'A dry run lists the spellings that match. `earlier` counts applications that were deleted or have another seller.',
    "Wait for the job's state `done`, because the history is erased after `decided` has reached `total`. The job also takes what is loaded for the seller while it runs. It cannot be cancelled. If it fails, retry it.",
  ],
  listJobs: [OWNER],
  getJob: [
    OWNER,
    '`batchId` is the batch that its request named, if any. `error` says in English what last held the job up, and `errorCode` says the same for a program.',
  ],
  retryJob: ["An operator's job keeps its rights only if an operator retries it."],
  getPublisher: ['`published` is the `sequence` that SNS has reached, and `lagSeconds` the age of the next event.'],
};

import * as v from 'valibot';
import { DealQuery, DealRecord } from './deals.js';
import * as deciding from './deciding-inputs.js';
import { ErasureInput, ErasureRecord } from './erasure.js';
import { EventPageRecord, PublisherRecord } from './event-records.js';
import * as input from './inputs.js';
import { operation, pageOf } from './operation.js';
import { ProgressRecord } from './progress.js';
import * as record from './records.js';
import { TreeEffectsQuery, TreeEffectsRecord } from './tree-effects.js';

const single = { keyed: true, body: deciding.SingleApproveInput, reply: record.SingleAnswerRecord };
const reasoned = { ...single, body: deciding.SingleReasonInput };
const bulk = { keyed: true, body: deciding.BulkApproveInput, reply: record.BulkAnswerRecord };
const bulkReasoned = { ...bulk, body: deciding.BulkReasonInput };
const revoking = { ...single, body: deciding.SingleRevokeInput };
const bulkRevoking = { ...bulk, body: deciding.BulkRevokeInput };
const ofJob = { query: input.OwnerQuery, reply: record.JobRecord };
const jobChange = { ...ofJob, repeatable: true };
const deleting = { keyed: true, conditional: true, query: input.DeleteQuery };
const ONE = 'one application. A refusal is a problem whose code is the outcome';
const MANY = 'many applications, each with its own outcome';

/** Served by the functions approve-single and approve-batch. */
const DECIDING = {
  approve: operation('POST /v1/applications/{id}/approve', 'user', `Approve ${ONE}`, single),
  approveMany: operation('POST /v1/applications/approve', 'user', `Approve ${MANY}`, bulk),
  reject: operation('POST /v1/applications/{id}/reject', 'user', `Reject ${ONE}`, reasoned),
  rejectMany: operation('POST /v1/applications/reject', 'user', `Reject ${MANY}`, bulkReasoned),
  revoke: operation('POST /v1/applications/{id}/revoke', 'user', `Revoke ${ONE}`, revoking),
  revokeMany: operation('POST /v1/applications/revoke', 'user', `Revoke ${MANY}`, bulkRevoking),
  withdraw: operation('POST /v1/applications/{id}/withdraw', 'user', `Withdraw ${ONE}`, reasoned),
  withdrawMany: operation('POST /v1/applications/withdraw', 'user', `Withdraw ${MANY}`, bulkReasoned),
};

/** The whole HTTP API, by operation id. To add a route, add it here, and its handler to the feature's routes.ts. */
export const OPERATIONS = {
  getMe: operation('GET /v1/me', 'user', 'The caller, their role and their groups', { reply: record.MeRecord }),
  putChannel: operation('PUT /v1/channels/{id}', 'operator', 'Create or update a channel', {
    conditional: true,
    body: input.ChannelInput,
    reply: record.ChannelRecord,
  }),
  getChannel: operation('GET /v1/channels/{id}', 'user', 'A channel', { reply: record.ChannelRecord }),
  deleteChannel: operation('DELETE /v1/channels/{id}', 'operator', 'Delete a channel without applications', deleting),
  listChannels: operation('GET /v1/channels', 'user', 'Channels, by id', {
    query: input.PageQuery,
    reply: pageOf(record.ChannelRecord),
  }),
  listAttributes: operation('GET /v1/channels/{id}/attributes', 'reader', 'The names of the attributes in use', {
    reply: record.AttributesRecord,
  }),
  putGroup: operation('PUT /v1/groups/{id}', 'operator', 'Create or update a review group', {
    conditional: true,
    body: input.GroupInput,
    reply: record.GroupRecord,
  }),
  getGroup: operation('GET /v1/groups/{id}', 'user', 'A review group', { reply: record.GroupRecord }),
  deleteGroup: operation('DELETE /v1/groups/{id}', 'operator', 'Delete a review group that is unused', deleting),
  listGroups: operation('GET /v1/groups', 'user', 'Review groups, by id', {
    query: input.ChannelQuery,
    reply: pageOf(record.GroupRecord),
  }),
  getTreeEffects: operation('GET /v1/tree-effects', 'operator', 'Whose approvals a change of the groups would affect', {
    query: TreeEffectsQuery,
    reply: TreeEffectsRecord,
  }),
  joinGroup: operation('PUT /v1/groups/{id}/members', 'operator', 'Move a user into a group', {
    conditional: true,
    query: input.MemberQuery,
    reply: record.GroupRecord,
  }),
  leaveGroup: operation('DELETE /v1/groups/{id}/members', 'operator', 'Remove a user from a group', {
    conditional: true,
    query: input.MemberQuery,
  }),
  putCampaign: operation('PUT /v1/campaigns/{id}', 'operator', 'Create or update a campaign', {
    conditional: true,
    body: input.CampaignInput,
    reply: record.CampaignRecord,
  }),
  getCampaign: operation('GET /v1/campaigns/{id}', 'catalog', 'A campaign', { reply: record.CampaignRecord }),
  deleteCampaign: operation('DELETE /v1/campaigns/{id}', 'operator', 'Delete a campaign of empty batches', deleting),
  shiftCampaign: operation('POST /v1/campaigns/{id}/shift', 'operator', 'Move a campaign, or a day, to other dates', {
    keyed: true,
    body: input.ShiftInput,
    reply: record.ShiftRecord,
  }),
  getCampaignSummary: operation(
    'GET /v1/campaigns/{id}/summary',
    'catalog',
    "A campaign's batches by time, with their counts",
    {
      query: input.ArchiveQuery,
      reply: record.CampaignSummaryRecord,
    },
  ),
  getCampaignProgress: operation(
    'GET /v1/campaigns/{id}/progress',
    'reader',
    'What waits, the pace, and who decided when',
    {
      reply: ProgressRecord,
    },
  ),
  listCampaigns: operation('GET /v1/campaigns', 'catalog', 'Campaigns, by id', {
    query: input.ChannelQuery,
    reply: pageOf(record.CampaignRecord),
  }),
  putBatch: operation('PUT /v1/batches/{id}', 'operator', 'Create, update, close or reopen a batch', {
    conditional: true,
    body: input.BatchInput,
    reply: record.BatchRecord,
  }),
  getBatch: operation('GET /v1/batches/{id}', 'catalog', 'A batch, with counts by status and by group', {
    query: input.ArchiveQuery,
    reply: record.SummaryRecord,
  }),
  deleteBatch: operation('DELETE /v1/batches/{id}', 'operator', 'Delete an empty batch', deleting),
  listBatches: operation('GET /v1/batches', 'catalog', 'Batches, by id', {
    query: input.BatchQuery,
    reply: pageOf(record.BatchRecord),
  }),
  putQuota: operation('PUT /v1/batches/{id}/quotas/{groupId}', 'operator', "Set a group's quota", {
    body: input.QuotaInput,
    reply: record.QuotaRecord,
  }),
  deleteQuota: operation('DELETE /v1/batches/{id}/quotas/{groupId}', 'operator', 'Remove a quota that is unused', {
    query: input.QuotaQuery,
  }),
  putQuotas: operation('PUT /v1/quotas', 'operator', 'Set many quotas, all or none', {
    body: input.QuotasInput,
    reply: record.SavedQuotasRecord,
  }),
  listQuotas: operation('GET /v1/batches/{id}/quotas', 'user', "A batch's quotas, by group id", {
    query: input.PageQuery,
    reply: pageOf(record.QuotaRecord),
  }),
  transferQuota: operation('POST /v1/batches/{id}/quota-transfers', 'operator', 'Move unused quota between groups', {
    keyed: true,
    body: input.TransferInput,
    reply: record.TransferRecord,
  }),
  auditBatch: operation('GET /v1/batches/{id}/audit', 'reader', "Each group's counter beside its approved rows", {
    reply: record.AuditRecord,
  }),
  repairBatch: operation('POST /v1/batches/{id}/audit', 'operator', 'Set wrong counters to their approved rows', {
    repeatable: true,
    reply: record.RepairRecord,
  }),
  listChanges: operation('GET /v1/changes', 'reader', 'Set-up and quota changes, oldest first unless asked otherwise', {
    query: input.ChangeQuery,
    reply: pageOf(record.ChangeRecord),
  }),

  loadApplications: operation('POST /v1/batches/{id}/applications', 'submitter', 'Load applications, all or none', {
    repeatable: true,
    body: input.LoadInput,
    reply: record.LoadRecord,
  }),
  listApplications: operation(
    'GET /v1/batches/{id}/applications',
    'catalog',
    "A batch's applications, in the order of loading",
    { query: input.ApplicationQuery, reply: pageOf(record.ApplicationRecord) },
  ),
  findApplications: operation('GET /v1/applications', 'catalog', 'Applications across batches', {
    query: input.FindQuery,
    reply: pageOf(record.ApplicationRecord),
  }),
  countApplications: operation('GET /v1/application-counts', 'catalog', 'Counts by status, under the same filters', {
    query: input.CountQuery,
    reply: record.CountsRecord,
  }),
  deleteApplication: operation(
    'DELETE /v1/applications/{id}',
    'operator',
    'Delete an application that was never decided',
    {},
  ),
  moveApplication: operation(
    'POST /v1/applications/{id}/move',
    'operator',
    'Move a pending application to another batch',
    {
      repeatable: true,
      body: input.MoveInput,
      reply: record.ApplicationRecord,
    },
  ),
  moveMany: operation('POST /v1/applications/move', 'operator', `Move or reassign ${MANY}`, {
    ...bulk,
    body: deciding.BulkMoveInput,
  }),
  deleteMany: operation('POST /v1/applications/delete', 'operator', `Delete ${MANY}`, bulkReasoned),
  restoreMany: operation('POST /v1/applications/restore', 'operator', `Undo the withdrawal of ${MANY}`, bulkRevoking),
  getApplication: operation('GET /v1/applications/{id}', 'catalog', 'An application', {
    reply: record.ApplicationRecord,
  }),
  listDeals: operation('GET /v1/deals', 'catalog', 'Approved applications whose slot has not ended, for a storefront', {
    query: DealQuery,
    reply: pageOf(DealRecord),
  }),

  ...DECIDING,
  listDecisions: operation('GET /v1/decisions', 'user', 'Who decided what and when, refusals included, oldest first', {
    query: input.DecisionQuery,
    reply: pageOf(record.DecisionRecord),
  }),

  listEvents: operation('GET /v1/events', 'user', 'Every change to an application or a batch, oldest first', {
    query: input.EventQuery,
    reply: EventPageRecord,
  }),
  getPublisher: operation('GET /v1/publisher', 'reader', 'How far events have been published to SNS', {
    reply: PublisherRecord,
  }),

  createJob: operation('POST /v1/jobs', 'user', 'Decide a long list in the background', {
    keyed: true,
    body: input.JobInput,
    status: 202,
    reply: record.CreatedJobRecord,
  }),
  rejectRemaining: operation(
    'POST /v1/batches/{id}/reject-remaining',
    'operator',
    'Reject all that is pending, as a job',
    {
      keyed: true,
      body: input.RejectRemainingInput,
      status: 202,
      reply: record.CreatedJobRecord,
    },
  ),
  eraseSeller: operation('POST /v1/erasures', 'operator', "Erase a seller's text everywhere, as a job", {
    keyed: true,
    body: ErasureInput,
    status: 202,
    reply: ErasureRecord,
  }),
  listJobs: operation('GET /v1/jobs', 'user', 'Jobs, newest first', {
    query: input.OwnerPageQuery,
    reply: pageOf(record.JobRecord),
  }),
  getJob: operation('GET /v1/jobs/{id}', 'user', 'A job and its progress', ofJob),
  listJobResults: operation('GET /v1/jobs/{id}/results', 'user', "A job's results, in the order given", {
    query: input.OwnerPageQuery,
    reply: pageOf(record.ResultRecord),
  }),
  retryJob: operation('POST /v1/jobs/{id}/retry', 'user', 'Let a failed job go on where it stopped', jobChange),
  cancelJob: operation('POST /v1/jobs/{id}/cancel', 'user', 'Stop a job, keeping what it decided', jobChange),

  reindex: operation('POST /v1/reindex', 'operator', "Rebuild Solr's index while the sale runs", {
    repeatable: true,
    status: 202,
    reply: record.IndexRecord,
  }),
  getIndex: operation('GET /v1/reindex', 'reader', "How far Solr's index is behind", { reply: record.IndexRecord }),
  getHealth: operation(
    'GET /health',
    'anyone',
    'Whether approvals can be served: 503 without PostgreSQL, "degraded" without Redis or Solr',
    { reply: record.HealthRecord },
  ),
  getOpenApi: operation('GET /openapi.json', 'anyone', 'This document', {
    reply: v.looseObject({ openapi: v.string() }),
  }),
};

export type Operations = typeof OPERATIONS;
export type OperationId = keyof Operations;
export type DecidingId = keyof typeof DECIDING;

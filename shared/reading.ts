import * as v from 'valibot';
import { requireApplication } from './applications/applications.js';
import { searchApplications } from './applications/search.js';
import { listDecisions } from './approvals/decisions.js';
import { STATUSES, STORED_OUTCOMES } from './contract/command.js';
import { idText, instant, LIMITS, text } from './contract/fields.js';
import * as record from './contract/records.js';
import { pageOf, paging, type Route, route } from './platform/http/route.js';
import { audit } from './setup/audit.js';
import { listBatches, readableBatch, requireBatch, summarise } from './setup/batches.js';
import { listChanges } from './setup/changes.js';
import { findSimilarUserId, listChannels, requireChannel, requireReader } from './setup/channels.js';
import { groupsOf, listGroups, requireGroup } from './setup/groups.js';
import { listQuotas } from './setup/quotas.js';

const get = { method: 'GET', access: 'user' } as const;
const id = v.optional(idText);
const userId = v.optional(text(LIMITS.chars.userId));
const Paging = v.strictObject(paging);
const ByChannel = v.strictObject({ channelId: id, ...paging });

export const READING: Route[] = [
  route({
    ...get,
    path: '/v1/me',
    summary: 'The caller, their role and their groups',
    reply: record.MeRecord,
    handle: async ({ db }, { actor }): Promise<record.MeRecord> => ({
      ...actor,
      role: actor.operator ? 'operator' : 'reviewer',
      groups: await groupsOf(db, actor.userId),
      similarUserId: await findSimilarUserId(db, actor.userId),
    }),
  }),
  route({
    ...get,
    path: '/v1/channels',
    summary: 'Channels, by id',
    query: Paging,
    reply: pageOf(record.ChannelRecord),
    handle: ({ db }, { actor, query }) => listChannels(db, actor, query),
  }),
  route({
    ...get,
    path: '/v1/groups',
    summary: 'Review groups, by id',
    query: ByChannel,
    reply: pageOf(record.GroupRecord),
    handle: ({ db }, { actor, query }) => listGroups(db, actor, query),
  }),
  route({
    ...get,
    path: '/v1/channels/{id}',
    summary: 'A channel',
    reply: record.ChannelRecord,
    async handle({ db }, { actor, params }) {
      await requireReader(db, actor, params.id);
      return requireChannel(db, params.id);
    },
  }),
  route({
    ...get,
    path: '/v1/groups/{id}',
    summary: 'A review group',
    reply: record.GroupRecord,
    async handle({ db }, { actor, params }) {
      const group = await requireGroup(db, params.id);
      await requireReader(db, actor, group.channelId);
      return group;
    },
  }),
  route({
    ...get,
    path: '/v1/batches',
    summary: 'Batches, by id',
    query: ByChannel,
    reply: pageOf(record.BatchRecord),
    handle: ({ db }, { actor, query }) => listBatches(db, actor, query),
  }),
  route({
    ...get,
    path: '/v1/batches/{id}',
    summary: 'A batch, with counts by status and by group',
    reply: record.SummaryRecord,
    handle: async ({ db }, { actor, params }) => summarise(db, await readableBatch(db, actor, params.id)),
  }),
  route({
    ...get,
    path: '/v1/batches/{id}/quotas',
    summary: "A batch's quotas, by group id",
    query: Paging,
    reply: pageOf(record.QuotaRecord),
    handle: async ({ db }, { actor, params, query }) =>
      listQuotas(db, (await readableBatch(db, actor, params.id)).id, query),
  }),
  route({
    ...get,
    path: '/v1/batches/{id}/applications',
    summary: "A batch's applications, in the order of loading",
    query: v.strictObject({
      status: v.optional(v.picklist(STATUSES)),
      assignedGroupId: id,
      seller: v.optional(text(LIMITS.chars.name)),
      decidedBy: userId,
      q: v.optional(text(LIMITS.chars.search, 0)),
      ...paging,
    }),
    reply: pageOf(record.ApplicationRecord),
    async handle(review, { actor, params, query, headers }) {
      const { page, by } = await searchApplications(
        review,
        (await readableBatch(review.db, actor, params.id)).id,
        query,
      );
      if (query.q) headers['checklock-search'] = by;
      return page;
    },
  }),
  route({
    ...get,
    path: '/v1/applications/{id}',
    summary: 'An application',
    reply: record.ApplicationRecord,
    async handle({ db }, { actor, params }) {
      const application = await requireApplication(db, params.id);
      await requireReader(db, actor, application.channelId);
      return application;
    },
  }),
  route({
    ...get,
    path: '/v1/decisions',
    summary: 'Who decided what and when, refusals included, oldest first',
    query: v.strictObject({
      batchId: id,
      applicationId: id,
      userId,
      outcome: v.optional(v.picklist(STORED_OUTCOMES)),
      since: v.optional(instant),
      ...paging,
    }),
    reply: pageOf(record.DecisionRecord),
    async handle({ db }, { actor, query }) {
      if (query.batchId) await readableBatch(db, actor, query.batchId, 'batchId');
      return listDecisions(db, actor, query);
    },
  }),
  route({
    ...get,
    path: '/v1/changes',
    summary: 'Set-up and quota changes, oldest first unless asked otherwise',
    access: 'operator',
    query: v.strictObject({ order: v.optional(v.picklist(['oldest', 'newest']), 'oldest'), ...paging }),
    reply: pageOf(record.ChangeRecord),
    handle: ({ db }, { query }) => listChanges(db, query),
  }),
  route({
    ...get,
    path: '/v1/batches/{id}/audit',
    summary: "Each group's counter beside its approved rows",
    access: 'operator',
    reply: record.AuditRecord,
    handle: async (review, { params }) => audit(review, (await requireBatch(review.db, params.id)).id),
  }),
];

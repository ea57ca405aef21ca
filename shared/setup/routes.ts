import type { Quota } from '../contract/command.js';
import { notFound } from '../contract/problem.js';
import type { Routes } from '../platform/http/route.js';
import type { Review } from '../services.js';
import { attributeNames } from './attributes.js';
import { audit } from './audit.js';
import { listBatches, readableBatch, requireBatch } from './batches.js';
import { listCampaigns, putCampaign, readableCampaign } from './campaigns.js';
import { listChanges } from './changes.js';
import { findSimilarUserId, listChannels, putChannel, requireChannel, requireReader } from './channels.js';
import { deleteSetUp } from './deleting.js';
import { groupsOf, listGroups, putGroup, requireGroup } from './groups.js';
import { joinGroup, leaveGroup } from './members.js';
import { putBatch } from './put-batch.js';
import { deleteQuota, listQuotas, putQuotas, transferQuota } from './quotas.js';
import { repairCounters } from './repair.js';
import { shiftCampaign } from './shift.js';
import { summarise } from './summary.js';
import { treeEffects } from './tree-effects.js';

export const SETUP_ROUTES = {
  getMe: async ({ db }, { actor }) => ({
    reader: false,
    submitter: false,
    ...actor,
    role: actor.operator ? 'operator' : 'reviewer',
    groups: await groupsOf(db, actor.userId),
    similarUserId: await findSimilarUserId(db, actor.userId),
  }),

  putChannel: ({ db }, { actor, params, body, expects }) => putChannel(db, actor, params.id, body, expects),
  deleteChannel: ({ db }, request) => deleteSetUp(db, 'channel', request),
  listChannels: ({ db }, { actor, query }) => listChannels(db, actor, query),
  async getChannel({ db }, { actor, params }) {
    await requireReader(db, actor, params.id);
    return requireChannel(db, params.id);
  },
  listAttributes: async ({ db }, { params }) => ({
    names: await attributeNames(db, (await requireChannel(db, params.id)).id),
  }),

  putGroup: ({ db }, { actor, params, body, expects }) => putGroup(db, actor, params.id, body, expects),
  deleteGroup: ({ db }, request) => deleteSetUp(db, 'group', request),
  listGroups: ({ db }, { actor, query }) => listGroups(db, actor, query),
  async getGroup({ db }, { actor, params }) {
    const group = await requireGroup(db, params.id);
    await requireReader(db, actor, group.channelId);
    return group;
  },
  getTreeEffects: ({ db }, { query }) => treeEffects(db, query),
  joinGroup: ({ db }, { actor, params, query, expects }) =>
    joinGroup(db, actor, { ...query, groupId: params.id, expects }),
  leaveGroup: ({ db }, { actor, params, query, expects }) =>
    leaveGroup(db, actor, { ...query, groupId: params.id, expects }),

  putCampaign: ({ db }, { actor, params, body, expects }) => putCampaign(db, actor, params.id, body, expects),
  getCampaign: ({ db }, { actor, params }) => readableCampaign(db, actor, params.id),
  async getCampaignSummary({ db }, { actor, params, query }) {
    await readableCampaign(db, actor, params.id);
    return { batches: await summarise(db, actor, 'campaign_id', params.id, query.archived === 'true') };
  },
  deleteCampaign: ({ db }, request) => deleteSetUp(db, 'campaign', request),
  shiftCampaign: ({ db }, { actor, requestId, params, body }) => shiftCampaign(db, actor, requestId, params.id, body),
  listCampaigns: ({ db }, { actor, query }) => listCampaigns(db, actor, query),

  putBatch: ({ db }, { actor, params, body, expects }) => putBatch(db, actor, params.id, body, expects),
  deleteBatch: ({ db }, request) => deleteSetUp(db, 'batch', request),
  listBatches: ({ db }, { actor, query }) => listBatches(db, actor, query),
  async getBatch({ db }, { actor, params, query }) {
    await readableBatch(db, actor, params.id);
    const [summary] = await summarise(db, actor, 'id', params.id, query.archived === 'true');
    return summary ?? Promise.reject(notFound('batch', params.id));
  },

  async putQuota({ db }, { actor, params, body }) {
    const [change] = await putQuotas(db, actor, { quotas: [{ batchId: params.id, groupId: params.groupId, ...body }] });
    return change?.after as Quota;
  },
  async putQuotas({ db }, { actor, body }) {
    const changes = await putQuotas(db, actor, body, (index, name) => `quotas[${index}].${name}`);
    const updated = changes.filter(({ before, after }) => before?.limit !== after.limit).length;
    return { updated, unchanged: changes.length - updated, dryRun: body.dryRun ?? false };
  },
  deleteQuota: ({ db }, { actor, params, query }) =>
    deleteQuota(db, actor, { batchId: params.id, groupId: params.groupId }, query.ifLimit),
  listQuotas: async ({ db }, { actor, params, query }) =>
    listQuotas(db, (await readableBatch(db, actor, params.id)).id, query),
  transferQuota: ({ db }, { actor, requestId, params, body }) => transferQuota(db, actor, requestId, params.id, body),

  auditBatch: async (review, { params }) => audit(review, await requireBatch(review.db, params.id)),
  async repairBatch(review, { actor, params }) {
    const repaired = await repairCounters(review.db, actor, params.id);
    return { ...(await audit(review, await requireBatch(review.db, params.id))), repaired };
  },
  listChanges: ({ db }, { query }) => listChanges(db, query),
} satisfies Routes<Review>;

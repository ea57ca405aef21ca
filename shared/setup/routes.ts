import type { Routes } from '../platform/http/route.js';
import type { Review } from '../services.js';
import { audit } from './audit.js';
import { listBatches, putBatch, readableBatch, requireBatch, summarise } from './batches.js';
import { listChanges } from './changes.js';
import { findSimilarUserId, listChannels, putChannel, requireChannel, requireReader } from './channels.js';
import { groupsOf, listGroups, putGroup, putMember, removeMember, requireGroup } from './groups.js';
import { listQuotas, putQuota, transferQuota } from './quotas.js';

export const SETUP_ROUTES = {
  getMe: async ({ db }, { actor }) => ({
    reader: false,
    submitter: false,
    ...actor,
    role: actor.operator ? 'operator' : 'reviewer',
    groups: await groupsOf(db, actor.userId),
    similarUserId: await findSimilarUserId(db, actor.userId),
  }),

  putChannel: ({ db }, { actor, params, body }) => putChannel(db, actor, params.id, body),
  listChannels: ({ db }, { actor, query }) => listChannels(db, actor, query),
  async getChannel({ db }, { actor, params }) {
    await requireReader(db, actor, params.id);
    return requireChannel(db, params.id);
  },

  putGroup: ({ db }, { actor, params, body }) => putGroup(db, actor, params.id, body),
  listGroups: ({ db }, { actor, query }) => listGroups(db, actor, query),
  async getGroup({ db }, { actor, params }) {
    const group = await requireGroup(db, params.id);
    await requireReader(db, actor, group.channelId);
    return group;
  },
  putMember: ({ db }, { actor, params }) => putMember(db, actor, params.id, params.userId),
  removeMember: ({ db }, { actor, params }) => removeMember(db, actor, params.id, params.userId),

  putBatch: ({ db }, { actor, params, body }) => putBatch(db, actor, params.id, body),
  listBatches: ({ db }, { actor, query }) => listBatches(db, actor, query),
  getBatch: async ({ db }, { actor, params }) => summarise(db, await readableBatch(db, actor, params.id)),

  putQuota: ({ db }, { actor, params, body }) => putQuota(db, actor, params.id, params.groupId, body.limit),
  listQuotas: async ({ db }, { actor, params, query }) =>
    listQuotas(db, (await readableBatch(db, actor, params.id)).id, query),
  transferQuota: ({ db }, { actor, requestId, params, body }) => transferQuota(db, actor, requestId, params.id, body),

  auditBatch: async (review, { params }) => audit(review, (await requireBatch(review.db, params.id)).id),
  listChanges: ({ db }, { query }) => listChanges(db, query),
} satisfies Routes<Review>;

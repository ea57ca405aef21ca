import type { Quota } from '../contract/command.js';
import type { SummaryRecord } from '../contract/records.js';
import type { Queryable } from '../platform/db/database.js';
import type { Routes } from '../platform/http/route.js';
import type { Review } from '../services.js';
import { audit } from './audit.js';
import { listBatches, readableBatch, requireBatch } from './batches.js';
import { listCampaigns, putCampaign, readableCampaign } from './campaigns.js';
import { listChanges } from './changes.js';
import { findSimilarUserId, listChannels, putChannel, requireChannel, requireReader } from './channels.js';
import { groupsOf, listGroups, putGroup, putMember, removeMember, requireGroup } from './groups.js';
import { exemptWarning } from './problems.js';
import { putBatch } from './put-batch.js';
import { exemptAmong, listQuotas, putQuotas, transferQuota } from './quotas.js';
import { summarise } from './summary.js';

/** Only a remark on a change that is made, so its failure must not cost the answer. */
async function warnings(
  db: Queryable,
  quotas: Quota[],
  language: 'en' | 'zh',
): Promise<{ groupId: string; warning: string }[]> {
  const groupIds = await exemptAmong(db, quotas).catch(() => []);
  return groupIds.map((groupId) => ({ groupId, warning: exemptWarning(groupId)[language] }));
}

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
  // API Gateway decodes a path, so a `?` or `%` in it may not arrive as it was sent.
  joinGroup: ({ db }, { actor, params, query }) => putMember(db, actor, params.id, query.userId),
  leaveGroup: ({ db }, { actor, params, query }) => removeMember(db, actor, params.id, query.userId),

  putCampaign: ({ db }, { actor, params, body }) => putCampaign(db, actor, params.id, body),
  getCampaign: ({ db }, { actor, params }) => readableCampaign(db, actor, params.id),
  async getCampaignSummary({ db }, { actor, params }) {
    await readableCampaign(db, actor, params.id);
    return { batches: await summarise(db, 'campaign_id', params.id) };
  },
  listCampaigns: ({ db }, { actor, query }) => listCampaigns(db, actor, query),

  putBatch: ({ db }, { actor, params, body }) => putBatch(db, actor, params.id, body),
  listBatches: ({ db }, { actor, query }) => listBatches(db, actor, query),
  async getBatch({ db }, { actor, params }) {
    await readableBatch(db, actor, params.id);
    return (await summarise(db, 'id', params.id))[0] as SummaryRecord;
  },

  async putQuota({ db }, { actor, params, body, language }) {
    const [change] = await putQuotas(db, actor, { quotas: [{ batchId: params.id, groupId: params.groupId, ...body }] });
    const quota = change?.after as Quota;
    return { ...quota, warning: (await warnings(db, [quota], language))[0]?.warning };
  },
  async putQuotas({ db }, { actor, body, language }) {
    const changes = await putQuotas(db, actor, body, (index, name) => `quotas[${index}].${name}`);
    const updated = changes.filter(({ before, after }) => before.limit !== after.limit).length;
    const quotas = changes.map(({ after }) => after);
    const dryRun = body.dryRun ?? false;
    return { updated, unchanged: changes.length - updated, warnings: await warnings(db, quotas, language), dryRun };
  },
  listQuotas: async ({ db }, { actor, params, query }) =>
    listQuotas(db, (await readableBatch(db, actor, params.id)).id, query),
  async transferQuota({ db }, { actor, requestId, params, body, language }) {
    const transfer = await transferQuota(db, actor, requestId, params.id, body);
    return { ...transfer, warning: (await warnings(db, [transfer.to], language))[0]?.warning };
  },

  auditBatch: async (review, { params }) => audit(review, await requireBatch(review.db, params.id)),
  listChanges: ({ db }, { query }) => listChanges(db, query),
} satisfies Routes<Review>;

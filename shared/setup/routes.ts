import { deleteApplication } from '../applications/applications.js';
import { loadApplications } from '../applications/load.js';
import { BatchInput, ChannelInput, GroupInput, LoadInput, QuotaInput, TransferInput } from '../contract/inputs.js';
import {
  BatchRecord,
  ChannelRecord,
  GroupRecord,
  LoadRecord,
  QuotaRecord,
  TransferRecord,
} from '../contract/records.js';
import { type Route, route } from '../platform/http/route.js';
import { AFTER_DECIDING_MS, AFTER_LOADING_MS, indexNow } from '../solr/indexing.js';
import { putBatch } from './batches.js';
import { putChannel } from './channels.js';
import { putGroup, putMember, removeMember } from './groups.js';
import { putQuota, transferQuota } from './quotas.js';

const access = 'operator';

export const SETTING_UP: Route[] = [
  route({
    method: 'PUT',
    path: '/v1/channels/{id}',
    summary: 'Create or update a channel',
    access,
    body: ChannelInput,
    reply: ChannelRecord,
    handle: ({ db }, { actor, params, body }) => putChannel(db, actor, params.id, body),
  }),
  route({
    method: 'PUT',
    path: '/v1/groups/{id}',
    summary: 'Create or update a review group',
    access,
    body: GroupInput,
    reply: GroupRecord,
    handle: ({ db }, { actor, params, body }) => putGroup(db, actor, params.id, body),
  }),
  route({
    method: 'PUT',
    path: '/v1/groups/{id}/members/{userId}',
    summary: 'Move a user into a group',
    access,
    reply: GroupRecord,
    handle: ({ db }, { actor, params }) => putMember(db, actor, params.id, params.userId),
  }),
  route({
    method: 'DELETE',
    path: '/v1/groups/{id}/members/{userId}',
    summary: 'Remove a user from a group',
    access,
    handle: ({ db }, { actor, params }) => removeMember(db, actor, params.id, params.userId),
  }),
  route({
    method: 'PUT',
    path: '/v1/batches/{id}',
    summary: 'Create, update, close or reopen a batch',
    access,
    body: BatchInput,
    reply: BatchRecord,
    handle: ({ db }, { actor, params, body }) => putBatch(db, actor, params.id, body),
  }),
  route({
    method: 'PUT',
    path: '/v1/batches/{id}/quotas/{groupId}',
    summary: "Set a group's quota",
    access,
    body: QuotaInput,
    reply: QuotaRecord,
    handle: ({ db }, { actor, params, body }) => putQuota(db, actor, params.id, params.groupId, body.limit),
  }),
  route({
    method: 'POST',
    path: '/v1/batches/{id}/quota-transfers',
    summary: 'Move unused quota between groups',
    access,
    keyed: true,
    body: TransferInput,
    reply: TransferRecord,
    handle: ({ db }, { actor, requestId, params, body }) => transferQuota(db, actor, requestId, params.id, body),
  }),
  route({
    method: 'POST',
    path: '/v1/batches/{id}/applications',
    summary: 'Load applications, all or none',
    access,
    body: LoadInput,
    reply: LoadRecord,
    async handle(review, { actor, params, body }) {
      const loaded = await loadApplications(review.db, actor, params.id, body);
      if (!loaded.dryRun)
        await indexNow(
          review,
          body.applications.map(({ id }) => id),
          AFTER_LOADING_MS,
        );
      return loaded;
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/applications/{id}',
    summary: 'Delete an application that was never decided',
    access,
    async handle(review, { actor, params }) {
      await deleteApplication(review.db, actor, params.id);
      await indexNow(review, [params.id], AFTER_DECIDING_MS);
    },
  }),
];

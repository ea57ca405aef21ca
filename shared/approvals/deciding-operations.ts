import * as v from 'valibot';
import { ACTIONS } from '../contract/command.js';
import { ResultRecord } from '../contract/records.js';
import type { Operation } from '../platform/http/route.js';
import { bulkBody, singleBody } from './deciding-routes.js';

const remarks = {
  replayed: v.optional(v.literal(true)),
  dryRun: v.optional(v.literal(true)),
  requestId: v.optional(v.string()),
  cause: v.optional(v.string()),
  similarUserId: v.optional(v.string()),
};

/** What approve-single and approve-batch serve. */
export const DECIDING: Operation[] = ACTIONS.flatMap((action): Operation[] => {
  const common = { method: 'POST', access: 'user', keyed: true } as const;
  const verb = action.charAt(0).toUpperCase() + action.slice(1);
  return [
    {
      ...common,
      path: `/v1/applications/{id}/${action}`,
      summary: `${verb} one application. A refusal is a problem whose code is the outcome`,
      body: action === 'approve' ? undefined : singleBody(action),
      reply: v.object({ ...ResultRecord.entries, ...remarks }),
    },
    {
      ...common,
      path: `/v1/applications/${action}`,
      summary: `${verb} many applications, each with its own outcome`,
      body: bulkBody(action),
      reply: v.object({ results: v.array(ResultRecord), ...remarks }),
    },
  ];
});

import * as v from 'valibot';
import { id } from './fields.js';
import { count, text } from './record-fields.js';

export const TreeEffectsQuery = v.strictObject({
  action: v.picklist(['place', 'archive', 'delete']),
  groupId: v.optional(id),
  parentId: v.optional(id),
});

export const TreeEffectsRecord = v.object({
  effects: v.array(
    v.object({
      groupId: text,
      effect: v.picklist(['removed', 'blocked', 'exempt', 'loses', 'gains']),
      members: count,
      firstMembers: v.array(text),
      batchIds: v.array(text),
      waitlisted: count,
    }),
  ),
});

export type TreeEffectsQuery = v.InferOutput<typeof TreeEffectsQuery>;
export type TreeEffectsRecord = v.InferOutput<typeof TreeEffectsRecord>;

import * as v from 'valibot';
import { idList, LIMITS, reason } from './fields.js';

// Apart from inputs.ts, so that the deciding functions load no other schema.

export const ReasonInput = v.strictObject({ reason: v.nullish(reason) });
export const BulkInput = v.strictObject({
  applicationIds: idList(LIMITS.bulkIds),
  atomic: v.optional(v.boolean()),
  dryRun: v.optional(v.boolean()),
});
export const BulkReasonInput = v.strictObject({ ...BulkInput.entries, ...ReasonInput.entries });

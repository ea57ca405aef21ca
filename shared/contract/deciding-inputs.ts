import * as v from 'valibot';
import type { Command } from './command.js';
import { id, idList, LIMITS, reason, revision, revisions } from './fields.js';
import { fieldProblem } from './problem.js';

// Apart from inputs.ts, so that the deciding functions load no other schema.

const why = { reason: v.nullish(reason) };

export const SingleInput = v.strictObject({ revision: v.optional(revision), batchId: v.optional(id) });
export const SingleReasonInput = v.strictObject({ ...SingleInput.entries, ...why });
export const BulkInput = v.strictObject({
  applicationIds: idList(LIMITS.bulkIds),
  revisions: v.optional(revisions),
  batchId: v.optional(id),
  atomic: v.optional(v.boolean()),
  dryRun: v.optional(v.boolean()),
});
export const BulkReasonInput = v.strictObject({ ...BulkInput.entries, ...why });

/**
 * What a request says its caller saw, for its fingerprint: nothing if it says nothing, so that older fingerprints still
 * match. Refuses a revision for an id that is not listed, since a slip there would leave the real one unprotected.
 */
export function seenBy({
  applicationIds,
  revisions,
  batchId,
}: Pick<Command, 'applicationIds' | 'revisions' | 'batchId'>): unknown[] {
  const listed = new Set(applicationIds);
  const named = Object.entries(revisions ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const stray = named.find(([id]) => !listed.has(id));
  if (stray) {
    throw fieldProblem('invalid_request', `revisions.${stray[0]}`, {
      en: 'is not among applicationIds.',
      zh: '不在 applicationIds 之中。',
    });
  }
  return named.length > 0 || batchId ? [named, batchId ?? null] : [];
}

import { LIMITS } from '../../../shared/contract/fields.js';
import { ApiError, type ApplicationRecord, type Client } from '../../api/index.js';
import type { Scope, Target } from './importing.js';

export type Stored = Pick<
  ApplicationRecord,
  'batchId' | 'revision' | 'title' | 'sku' | 'seller' | 'url' | 'assignedGroupId' | 'attributes'
>;
export type Known = Map<string, Stored>;

/** Adds the applications under a filter, or those of them that are `wanted`. */
export async function addKnown(
  api: Client,
  known: Known,
  query: Target | { channelId: string },
  wanted?: Set<string>,
): Promise<Known> {
  for await (const each of api.list('findApplications', { query })) {
    const { id, batchId, revision, title, sku, seller, url, assignedGroupId, attributes } = each;
    if (wanted?.has(id) === false) continue;
    known.set(id, { batchId, revision, title, sku, seller, url, assignedGroupId, attributes });
  }
  return known;
}

/** The ids that were ever deleted from the channel, or undefined for a submitter, who may not read the log. */
export async function readDeleted(api: Client, channelId: string): Promise<Set<string> | undefined> {
  const ids = new Set<string>();
  try {
    for await (const { items } of api.events({ channelId, type: 'application.deleted' }))
      for (const { subject } of items) ids.add(subject);
    return ids;
  } catch (error) {
    if (!(error instanceof ApiError && error.problem?.code === 'forbidden')) throw error;
  }
}

/** Adds those of the rows that are elsewhere in the channel. That list is long, so a trial first says if there are any. */
export async function addMoved(api: Client, known: Known, scope: Scope, rows: { id: string }[]): Promise<void> {
  const batches = [...scope.batches.values()];
  const batch = batches.find(({ state }) => state === 'open') ?? batches[0];
  const unknown = rows.map(({ id }) => id).filter((id) => !known.has(id));
  for (let start = 0; batch && start < unknown.length; start += LIMITS.loadedApplications) {
    const applications = unknown.slice(start, start + LIMITS.loadedApplications).map((id) => ({ id, title: '-' }));
    const answer = await api
      .call('loadApplications', { id: batch.id, body: { applications, dryRun: true } })
      .catch((error) => {
        if (!(error instanceof ApiError && error.problem?.refusals)) throw error;
      });
    if (answer?.created === applications.length) continue;
    await addKnown(api, known, { channelId: scope.channelId }, new Set(unknown));
    return;
  }
}

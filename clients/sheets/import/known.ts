import { LIMITS } from '../../../shared/contract/fields.js';
import { ApiError, type ApplicationRecord, type Client } from '../../api/index.js';
import type { Scope, Target } from './importing.js';
import { ONLY_IF_NEW, tryLoads } from './loads.js';

export type Stored = Pick<
  ApplicationRecord,
  'batchId' | 'status' | 'revision' | 'title' | 'sku' | 'seller' | 'url' | 'assignedGroupId' | 'attributes'
> & { waits?: boolean };
type Row = { line: number; id: string; revision?: number; values: { assignedGroupId?: unknown } };
export type Known = Map<string, Stored>;

/** Adds the applications under a filter, or those of them that are `wanted`. */
export async function addKnown(
  api: Client,
  known: Known,
  query: Target | { channelId: string },
  wanted?: Set<string>,
): Promise<Known> {
  for await (const each of api.list('findApplications', { query })) {
    const { id, batchId, status, revision, title, sku, seller, url, assignedGroupId, attributes } = each;
    if (wanted?.has(id) === false) continue;
    known.set(id, {
      batchId,
      status,
      revision,
      title,
      sku,
      seller,
      url,
      assignedGroupId,
      attributes,
      waits: !!each.waitlistedAt,
    });
  }
  return known;
}

/** The ids that were ever deleted from the channel. */
export async function readDeleted(api: Client, channelId: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for await (const { items } of api.events({ channelId, type: 'application.deleted' }))
    for (const { subject } of items) ids.add(subject);
  return ids;
}

/** The lines of those rows, none of them stored, whose ids are erased. A load refuses any other for want of a title. */
export async function findErased(
  api: Client,
  rows: { line: number; batchId: string; given: Row }[],
): Promise<Set<number>> {
  const bare = rows.map(({ line, batchId, given }) => ({ line, batchId, application: { id: given.id } }));
  const refused = new Set((await tryLoads(api, bare, {})).refusals.map(({ row }) => row));
  return new Set(rows.flatMap(({ line }) => (refused.has(line) ? [] : line)));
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

/**
 * A row that still has the group from which an operator reassigned it takes the stored one. Only the API knows which
 * those are: they are the rows whose group alone would change nothing.
 */
export async function keepReassignments(api: Client, known: Known, rows: Row[]): Promise<void> {
  const differing = rows.flatMap(({ line, id, revision, values }) => {
    const [before, { assignedGroupId }] = [known.get(id), values];
    if (
      !before ||
      revision === before.revision ||
      [undefined, before.assignedGroupId].includes(assignedGroupId as string)
    )
      return [];
    return {
      line,
      values,
      before,
      batchId: before.batchId,
      application: { id, assignedGroupId, ifRevision: ONLY_IF_NEW },
    };
  });
  const wouldChange = new Set((await tryLoads(api, differing, {})).refusals.map(({ row }) => row));
  for (const { line, values, before } of differing)
    if (!wouldChange.has(line)) values.assignedGroupId = before.assignedGroupId;
}

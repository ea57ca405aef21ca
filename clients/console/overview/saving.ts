import { LIMITS } from '../../../shared/contract/fields.js';
import type { Client } from '../../api/index.js';

const MAX_STEM_CHARS = 58;

/** An id from a name, which none of `taken` has: a PUT under a known id would overwrite. */
export function freeId(name: string, fallback: string, taken: { id: string }[]): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g);
  const stem = words?.join('-').slice(0, MAX_STEM_CHARS) ?? fallback;
  const ids = new Set(taken.map(({ id }) => id));
  let id = stem;
  for (let count = 2; ids.has(id); count++) id = `${stem}-${count}`;
  return id;
}

/** Each batch gets all of the source's limits or none, so one that has any needs no second try. */
export async function copyQuotas(api: Client, sourceId: string, batchIds: string[]): Promise<void> {
  const source = await api.all('listQuotas', { id: sourceId });
  if (source.length === 0) return;
  const step = Math.max(1, Math.floor(LIMITS.quotasAtOnce / source.length));
  for (let from = 0; from < batchIds.length; from += step) {
    const quotas = batchIds
      .slice(from, from + step)
      .flatMap((batchId) => source.map(({ groupId, limit }) => ({ batchId, groupId, limit, ifLimit: 0 })));
    await api.call('putQuotas', { body: { quotas } });
  }
}

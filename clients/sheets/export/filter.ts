import type { Status } from '../../../shared/contract/command.js';
import type { Client, Input } from '../../api/index.js';

/** Any filter of `GET /v1/applications`. */
export type Filter = Omit<NonNullable<Input<'findApplications'>['query']>, 'limit' | 'cursor'>;

export interface Selection {
  ids: string[];
  counts: Partial<Record<Status, number>>;
}

/** What a withdrawal by filter takes. The counts are of these very ids, so what arrives later is not withdrawn unseen. */
export async function selectToWithdraw(api: Client, query: Filter): Promise<Selection> {
  const { ids, counts }: Selection = { ids: [], counts: {} };
  for await (const { id, status } of api.list('findApplications', { query })) {
    if (status === 'withdrawn') continue;
    ids.push(id);
    counts[status] = (counts[status] ?? 0) + 1;
  }
  return { ids, counts };
}

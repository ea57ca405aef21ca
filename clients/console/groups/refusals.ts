import { LIMITS } from '../../../shared/contract/fields.js';
import { ApiError } from '../../api/index.js';
import { useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { groupLabels } from './label.js';
import { groupTexts } from './texts.js';

/** The id stands in for what the page does not know. */
export const nameIn = (list: { id: string; name: string }[], id: unknown): string =>
  list.find((item) => item.id === id)?.name ?? String(id);

/** For `.catch`: the API's refusals speak of ids and of its own fields, and these say the same with names. */
export function useRefusals({ groups }: Pick<World, 'groups'>): (error: unknown) => never {
  const t = useTexts(groupTexts);
  function wordsFor({ code, quota, field }: NonNullable<ApiError['problem']>): string | undefined {
    const group = groupLabels(groups)(quota?.groupId ?? '');
    if (code === 'quota_changed') return quota ? t.quotaChanged(group, quota.limit) : t.quotaRemoved;
    if (code === 'quota_in_use' && quota) return t.quotaInUse(group, quota.used, quota.limit);
    if (code === 'group_cycle') return t.belowItself;
    if (code === 'not_found') return t.deletedSince;
    if (code === 'invalid_request' && field === 'amount') return t.overTheMost(LIMITS.quota);
  }
  return (error) => {
    if (error instanceof ApiError && error.problem) {
      error.message = wordsFor(error.problem) ?? error.message.replace(/^[\w.[\]]+(: |：)/, '');
    }
    throw error;
  };
}

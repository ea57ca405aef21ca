import { ApiError } from '../../api/index.js';
import { useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { groupTexts } from './texts.js';

/** The id stands in for what the page does not know. */
export const nameIn = (list: { id: string; name: string }[], id: unknown): string =>
  list.find((item) => item.id === id)?.name ?? String(id);

/** For `.catch`: the API's refusals speak of ids, and these say the same with names. */
export function useRefusals({ groups }: Pick<World, 'groups'>): (error: unknown) => never {
  const t = useTexts(groupTexts);
  return (error) => {
    if (error instanceof ApiError && error.problem) {
      const { code, quota, groupId } = error.problem;
      const group = nameIn(groups, quota?.groupId ?? groupId);
      if (code === 'quota_changed' && quota) error.message = t.quotaChanged(group, quota.limit);
      if (code === 'quota_in_use' && quota) error.message = t.quotaInUse(group, quota.used, quota.limit);
    }
    throw error;
  };
}

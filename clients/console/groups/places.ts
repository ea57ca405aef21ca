import { useState } from 'preact/hooks';
import type { GroupRecord } from '../../api/index.js';
import { conflictTexts } from '../language/conflict.js';
import { explaining } from '../state/seen.js';
import { useSession, useTexts } from '../state/session.js';
import { groupLabels } from './label.js';
import { useRefusals } from './refusals.js';
import type { Branch } from './tree.js';

export interface Places {
  /** The group in which the user was when the dialog opened, or when a refusal last named it. */
  of(userId: string): GroupRecord | undefined;
  labelOf(groupId: string): string;
  /** For one change and its retries. */
  mover(group: GroupRecord): (operation: 'joinGroup' | 'leaveGroup', userId: string) => Promise<void>;
}

export function usePlaces(branches: Branch[]): Places {
  const { api } = useSession();
  const t = useTexts(conflictTexts);
  const known = branches.map(({ group }) => group);
  const inWords = useRefusals({ groups: known });
  const [places] = useState(
    () =>
      new Map<string, GroupRecord | undefined>(branches.flatMap(({ group }) => group.members.map((id) => [id, group]))),
  );

  async function explain(userId: string, channelId: string): Promise<string> {
    const groups = await api.all('listGroups', { query: { channelId } });
    // Whoever is in some group, but in no list, is in one that is too large to list.
    const now =
      groups.find(({ members }) => members.includes(userId)) ??
      groups.find(({ id, truncated }) => truncated && id !== places.get(userId)?.id);
    places.set(userId, now);
    return t.placedSince(userId, now && groupLabels(groups)(now.id));
  }

  function mover({ id, channelId, etag }: GroupRecord): ReturnType<Places['mover']> {
    const tried = new Set<string>();
    return async (operation, userId) => {
      const ifGroupId = operation === 'leaveGroup' ? id : (places.get(userId)?.id ?? '');
      // A colleague may have put the user back after a try whose reply was lost. Only the group's etag shows that,
      // and a first try goes without it, so that changes to other members are not in its way.
      const input = { id, query: { userId, ifGroupId }, etag: tried.has(userId) ? etag : undefined };
      tried.add(userId);
      const refuse = explaining(() => explain(userId, channelId));
      if (operation === 'leaveGroup') return void (await api.call(operation, input).catch(refuse));
      const joined = await api.call(operation, input).catch(refuse).catch(inWords);
      places.set(userId, joined);
      etag = joined.etag;
    };
  }
  return { of: (userId) => places.get(userId), labelOf: groupLabels(known), mover };
}

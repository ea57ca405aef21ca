import type { GroupRecord } from '../../api/index.js';

type Named = Pick<GroupRecord, 'id' | 'name' | 'parentId' | 'channelId'>;

/** Text as it is compared: whatever its case, and whether it was typed in full or half width. */
export const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/**
 * Names a group so that no other in its channel reads the same: by its name, with as much of its path as that takes,
 * or else with its id. A group that is not among `groups` goes by its id.
 */
export function groupLabels(groups: Named[]): (groupId: string) => string {
  const byId = new Map(groups.map((group) => [group.id, group]));
  function path({ name, parentId }: Named, steps: number): string {
    const parent = steps > 0 && parentId !== null && byId.get(parentId);
    return parent ? `${path(parent, steps - 1)} › ${name}` : name;
  }
  const keyOf = ({ channelId, name }: Named): string => `${channelId} ${folded(name)}`;
  const namesakes = new Map<string, Named[]>();
  for (const group of groups) namesakes.set(keyOf(group), [...(namesakes.get(keyOf(group)) ?? []), group]);

  return (groupId) => {
    const group = byId.get(groupId);
    if (!group) return groupId;
    const others = namesakes.get(keyOf(group))?.filter((other) => other !== group) ?? [];
    for (let steps = 0; ; steps++) {
      const label = path(group, steps);
      if (others.every((other) => folded(path(other, steps)) !== folded(label))) return label;
      if (steps > 0 && label === path(group, steps - 1)) return `${group.name} (${groupId})`;
    }
  };
}

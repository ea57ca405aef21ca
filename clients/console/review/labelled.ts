import type { GroupRecord } from '../../api/index.js';
import { groupLabels } from '../groups/label.js';
import type { World } from '../state/world.js';

/** The groups under names that tell namesakes apart, so that whatever shows one needs no more than its record. */
export function labelled(groups: GroupRecord[], all = groups): GroupRecord[] {
  const labelOf = groupLabels(all);
  return groups.map((group) => ({ ...group, name: labelOf(group.id) }));
}

export const withLabels = (world: World): World => ({
  ...world,
  groups: labelled(world.groups, world.all.groups),
  all: { ...world.all, groups: labelled(world.all.groups) },
});

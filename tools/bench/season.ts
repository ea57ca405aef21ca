import type { Client } from '../../clients/api/index.js';

export const SEASON = 'year-end';

const channelId = 'flash-deals';
const DIVISIONS = [
  'Appliances',
  'Beauty',
  'Books',
  'Electronics',
  'Fashion',
  'Groceries',
  'Home',
  'Pets',
  'Sports',
  'Toys',
];
const TEAMS = [
  ...['accessories', 'brands', 'bundles', 'clearance', 'cross-border', 'essentials', 'gifts', 'imports'],
  ...['mall', 'new sellers', 'outlet', 'premium', 'seasonal', '跨境電商與品牌旗艦館聯合審核小組（北區第二組）'],
];
const SLOTS = 72;
const SLOT_MS = 2 * 3_600_000;
const TAIPEI_MS = 8 * 3_600_000;

/** Six days of twelve slots, and ten divisions of fourteen groups. Each has a quota in each slot, and up to six applications. */
export async function loadSeason(operator: Client): Promise<void> {
  await operator.call('putChannel', { id: channelId, body: { name: 'Flash Deals', kind: 'flash_sale' } });
  const groupIds: string[] = [];
  for (const division of DIVISIONS) {
    await operator.call('putGroup', { id: division, body: { channelId, name: division } });
    for (const [index, team] of TEAMS.entries()) {
      const id = `${division}-${index}`;
      await operator.call('putGroup', {
        id,
        body: { channelId, name: `${division} ${team}`, parentId: division, members: [id] },
      });
      groupIds.push(id);
    }
  }
  await operator.call('putCampaign', {
    id: SEASON,
    body: { channelId, name: 'Year-end sale', timeZone: 'Asia/Taipei' },
  });

  // A fixed sequence, so that every run loads the same season.
  let seed = 1;
  const upTo = (most: number): number => {
    seed = (seed * 48_271) % (2 ** 31 - 1);
    return seed % (most + 1);
  };
  const first = Date.parse(`${new Date().getUTCFullYear() + 1}-12-07T00:00:00+08:00`);
  const at = (slot: number, offsetMs = 0): string => new Date(first + slot * SLOT_MS + offsetMs).toISOString();
  for (let slot = 0; slot < SLOTS; slot++) {
    const id = `${SEASON}-${slot}`;
    const name = `Year-end sale ${at(slot, TAIPEI_MS).slice(5, 16).replace('T', ' ')}`;
    await operator.call('putBatch', {
      id,
      body: { channelId, campaignId: SEASON, name, startsAt: at(slot), endsAt: at(slot + 1) },
    });
    const quotas = groupIds.map((groupId) => ({ batchId: id, groupId, limit: 2 + upTo(2) }));
    await operator.call('putQuotas', { body: { quotas } });
    const applications = quotas.flatMap(({ groupId, limit }) => {
      const approved = upTo(11) === 0 ? limit : upTo(limit - 1);
      return Array.from({ length: upTo(19) === 0 ? approved : limit + upTo(2) }, (_, index) => ({
        id: `${id}-${groupId}-${index}`,
        title: `Deal ${index + 1} of ${groupId}`,
        assignedGroupId: groupId,
        ...(index < approved && { status: 'approved' as const, chargedGroupId: groupId }),
      }));
    });
    await operator.call('loadApplications', { id, body: { applications } });
  }
}

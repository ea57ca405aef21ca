import type { BatchRecord } from '../../api/index.js';
import type { Params } from './view.js';
import type { Level, Place, World } from './world.js';

const firstOpen = (batches: BatchRecord[]): BatchRecord | undefined =>
  batches.find(({ state }) => state === 'open') ?? batches[0];

/** The narrowest part of the address decides, since a batch is in only one campaign and a campaign in one channel. */
export function placeOf({ channels, campaigns, batches }: World, params: Params): Place {
  const find = <Item extends { id: string }>(items: Item[], id?: string | null): Item | undefined =>
    items.find((item) => item.id === id);
  const around = (channelId?: string, campaignId: string | null = null, batch?: BatchRecord): Place => ({
    channel: find(channels, channelId),
    campaign: find(campaigns, campaignId),
    batch: batch ?? firstOpen(batches.filter((one) => one.channelId === channelId && one.campaignId === campaignId)),
  });

  const asked = (['batch', 'campaign', 'channel'] as const).find((level) => params[level]);
  const batch = asked ? find(batches, params.batch) : firstOpen(batches);
  if (batch) return around(batch.channelId, batch.campaignId, batch);

  const campaign = asked ? find(campaigns, params.campaign) : campaigns[0];
  const channel = asked ? find(channels, params.channel) : channels[0];
  // A campaign that has gone gives way to its channel's next.
  const shown = campaign ?? campaigns.find(({ channelId }) => params.campaign && channelId === channel?.id);
  const isFound = !asked || { batch, campaign, channel }[asked];
  return {
    ...around(shown?.channelId ?? channel?.id, shown?.id),
    missing: isFound ? undefined : { level: asked, id: params[asked] as string },
  };
}

/** The address of a place. All three parts are in it, so that one is left to go by if the narrowest is deleted. */
export const paramsOf = ({ channel, campaign, batch }: Place): Record<Level, string> => ({
  channel: channel?.id ?? '',
  campaign: campaign?.id ?? '',
  batch: batch?.id ?? '',
});

/** For `go`: to this place alone, without what belongs to the last one. */
export const towards = (level: Level, id: string): Params => ({
  ...{ channel: '', campaign: '', batch: '', page: '', open: '' },
  ...(level !== 'batch' && { day: '', find: '', only: '', group: '' }),
  [level]: id,
});

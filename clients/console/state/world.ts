import type { BatchRecord, CampaignRecord, ChannelRecord, GroupRecord, MeRecord } from '../../api/index.js';
import { type Read, useAll, useRead } from './queries.js';

const BATCH_POLL_MS = 5_000;
const POLL_MS = 30_000;
const { compare } = new Intl.Collator(undefined, { numeric: true });

/** The set-up that the user may read. */
export interface World {
  me: MeRecord;
  channels: ChannelRecord[];
  campaigns: CampaignRecord[];
  batches: BatchRecord[];
  groups: GroupRecord[];
}

/** One batch, with what surrounds it. */
export interface Sale {
  me: MeRecord;
  batch: BatchRecord;
  channel: ChannelRecord | undefined;
  campaign: CampaignRecord | undefined;
  /** Those of the batch's channel. */
  groups: GroupRecord[];
  batches: BatchRecord[];
}

/** `sale` is the batch in the address. It is missing only if there is no batch at all. */
export interface ViewProps {
  world: World;
  sale: Sale | undefined;
}

/** When reviewing ends, if ever. */
export const deadlineOf = ({ closesAt, endsAt }: Pick<BatchRecord, 'closesAt' | 'endsAt'>): string | null =>
  closesAt ?? endsAt;

export function useWorld(): { world: World | undefined; reads: Read<unknown>[] } {
  const me = useRead('getMe', {}, { pollMs: POLL_MS });
  const channels = useAll('listChannels', {}, { pollMs: POLL_MS });
  const campaigns = useAll('listCampaigns', {}, { pollMs: POLL_MS });
  const groups = useAll('listGroups', {}, { pollMs: POLL_MS });
  const batches = useAll('listBatches', {}, { pollMs: BATCH_POLL_MS });
  const world = me.data &&
    channels.data &&
    campaigns.data &&
    groups.data &&
    batches.data && {
      me: me.data,
      channels: channels.data,
      campaigns: campaigns.data,
      groups: groups.data.toSorted((a, b) => compare(a.name, b.name)),
      batches: batches.data.toSorted((a, b) => (a.startsAt ?? '').localeCompare(b.startsAt ?? '')),
    };
  return { world, reads: [me, channels, campaigns, groups, batches] };
}

export function saleOf({ me, channels, campaigns, groups, batches }: World, batch: BatchRecord): Sale {
  const channel = channels.find(({ id }) => id === batch.channelId);
  return {
    me,
    batch,
    channel,
    campaign: campaigns.find(({ id }) => id === batch.campaignId),
    groups: groups.filter(({ channelId }) => channelId === batch.channelId),
    batches: batches.filter(({ channelId }) => channelId === batch.channelId),
  };
}

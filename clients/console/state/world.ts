import { useRef } from 'preact/hooks';
import type { BatchRecord, CampaignRecord, ChannelRecord, GroupRecord, MeRecord } from '../../api/index.js';
import { type Read, useAll, useRead } from './queries.js';
import { useView } from './view.js';

const BATCH_POLL_MS = 5_000;
const POLL_MS = 30_000;
const { compare } = new Intl.Collator(undefined, { numeric: true });

export const WITH_ARCHIVED = { query: { archived: 'true' } } as const;

/** The set-up that the user may read. What is archived is in it only while the address has `archived`. */
export interface World {
  me: MeRecord;
  channels: ChannelRecord[];
  campaigns: CampaignRecord[];
  batches: BatchRecord[];
  groups: GroupRecord[];
  /** Archived or not, for their names and ids. */
  all: Pick<World, 'campaigns' | 'groups'>;
}

export type Level = 'channel' | 'campaign' | 'batch';

/** Where the user is, in every view. Without a campaign, it is among the channel's batches that are in none. */
export interface Place {
  channel?: ChannelRecord;
  campaign?: CampaignRecord;
  batch?: BatchRecord;
  /** What the address names and the user cannot see. The place is then the part of the address that is left, if any. */
  missing?: { level: Level; id: string };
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

/** `sale` is the place's batch, if it has one. */
export interface ViewProps {
  world: World;
  place: Place;
  sale: Sale | undefined;
}

/** When reviewing ends, if ever. */
export const deadlineOf = ({ closesAt, endsAt }: Pick<BatchRecord, 'closesAt' | 'endsAt'>): string | null =>
  closesAt ?? endsAt;

export function useWorld(): { world: World | undefined; reads: Read<unknown>[] } {
  const { archived: wanted } = useView().params;
  const shown = ({ archived }: { archived: boolean }): boolean => Boolean(wanted) || !archived;
  const me = useRead('getMe', {}, { pollMs: POLL_MS });
  const channels = useAll('listChannels', {}, { pollMs: POLL_MS });
  const campaigns = useAll('listCampaigns', WITH_ARCHIVED, { pollMs: POLL_MS });
  const groups = useAll('listGroups', WITH_ARCHIVED, { pollMs: POLL_MS });
  // Past seasons have many batches, so they are read only on request. Meanwhile the page keeps those that it has.
  const batches = useAll('listBatches', wanted ? WITH_ARCHIVED : {}, { pollMs: BATCH_POLL_MS });
  const latest = useRef(batches.data);
  latest.current = batches.data ?? latest.current;
  const world = me.data &&
    channels.data &&
    campaigns.data &&
    groups.data &&
    latest.current && {
      me: me.data,
      channels: channels.data,
      campaigns: campaigns.data.filter(shown),
      groups: groups.data.filter(shown).sort((a, b) => compare(a.name, b.name)),
      batches: latest.current.filter(shown).sort((a, b) => (a.startsAt ?? '').localeCompare(b.startsAt ?? '')),
      all: { campaigns: campaigns.data, groups: groups.data },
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

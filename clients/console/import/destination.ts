import type { ImportKind, ImportTask } from '../sheets/worker.js';
import { useView } from '../state/view.js';
import type { ViewProps } from '../state/world.js';
import { type Draft, edit } from './import-state.js';

type Into = ImportTask['into'];

export const INTO: Record<ImportKind, Into['type'][]> = {
  applications: ['campaign', 'batch'],
  quotas: ['campaign', 'batch'],
  groups: ['channel'],
  batches: ['campaign'],
};

export interface Place extends Into {
  name: string;
  channelId: string;
  campaignId: string | null;
}

export const isSame = (a: Into, b: Into | undefined): boolean => a.type === b?.type && a.id === b.id;

/** Where the draft goes. That is within the campaign on view, so choosing a place in another brings that one on view. */
export function useDestination(
  { world, sale }: ViewProps,
  draft: Draft,
): { places: Place[]; into: Place | undefined; choose(place: Place): void } {
  const { params, go } = useView();
  const { campaigns, batches, channels } = world;
  // As the Overview reads the address.
  const loose = channels.find(({ id }) => id === params.channel);
  const campaign = loose
    ? undefined
    : (campaigns.find(({ id }) => id === params.campaign) ?? (sale ? sale.campaign : campaigns[0]));
  const channelId = loose?.id ?? (campaign ?? sale?.batch)?.channelId;

  const lists = {
    campaign: campaigns.map(({ id, name, channelId }) => ({ id, name, channelId, campaignId: id })),
    batch: batches.map(({ id, name, channelId, campaignId }) => ({ id, name, channelId, campaignId })),
    channel: channels.map(({ id, name }) => {
      const within = [campaign, ...campaigns].find((each) => each?.channelId === id);
      return { id, name, channelId: id, campaignId: within?.id ?? null };
    }),
  };
  const places = INTO[draft.kind].flatMap((type) => lists[type].map((place): Place => ({ type, ...place })));
  const inChannel = places.filter((place) => place.channelId === channelId);
  const onView = inChannel.filter(
    ({ type, campaignId }) => type === 'channel' || campaignId === (campaign?.id ?? null),
  );
  const into =
    onView.find((place) => isSame(place, draft.into)) ??
    onView.find(({ type, id }) => type !== 'batch' || id === sale?.batch.id) ??
    onView[0] ??
    inChannel[0] ??
    places[0];

  function choose(place: Place): void {
    const { type, id, channelId, campaignId } = place;
    edit({ into: place, choices: undefined });
    const around = [sale?.batch, ...batches].find(
      (batch) => batch?.channelId === channelId && batch.campaignId === campaignId,
    );
    const batch = type === 'batch' ? id : (around?.id ?? params.batch);
    go({ campaign: campaignId ?? '', channel: campaignId ? '' : channelId, batch }, { replace: true });
  }
  return { places, into, choose };
}

import type { ImportKind, ImportTask } from '../sheets/worker.js';
import { batchLabel } from '../state/batch-label.js';
import { useTexts } from '../state/session.js';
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

export interface Destination extends Into {
  name: string;
}

export const isSame = (a: Into, b: Into | undefined): boolean => a.type === b?.type && a.id === b.id;

/** Where the draft goes, which is always within the place on view. */
export function useDestination(
  { world, place: { channel, campaign, batch } }: Omit<ViewProps, 'sale'>,
  draft: Draft,
): { places: Destination[]; into: Destination | undefined; choose(into: Destination): void } {
  const { go } = useView();
  const { locale } = useTexts();
  const lists = {
    channel: channel ? [channel] : [],
    campaign: campaign ? [campaign] : [],
    batch: world.batches
      .filter(({ channelId, campaignId }) => channelId === channel?.id && campaignId === (campaign?.id ?? null))
      .map((one) => ({ id: one.id, name: batchLabel(one, world.campaigns, locale) })),
  };
  const places = INTO[draft.kind].flatMap((type) => lists[type].map(({ id, name }) => ({ type, id, name })));
  // Whoever has chosen a batch, and then gone to another in any view, imports into that one.
  const isChosen = ({ type, id }: Into): boolean => type === 'batch' && id === batch?.id;
  const wantsBatch = !campaign || (draft.into?.type === 'batch' && lists.batch.some(({ id }) => id === draft.into?.id));
  const into = (wantsBatch && places.find(isChosen)) || places[0];

  function choose(chosen: Destination): void {
    edit({ into: chosen, choices: undefined });
    if (chosen.type === 'batch') go({ batch: chosen.id }, { replace: true });
  }
  return { places, into, choose };
}

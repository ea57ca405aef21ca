import type { JSX } from 'preact';
import type { BatchRecord } from '../../api/index.js';
import { Time } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import type { World } from '../state/world.js';

export function Slot({ batch, world }: { batch: BatchRecord; world: World }): JSX.Element {
  const t = useTexts();
  const timeZone = world.campaigns.find(({ id }) => id === batch.campaignId)?.timeZone ?? undefined;
  return (
    <>
      <bdi>{batch.name}</bdi> {batch.state === 'closed' && <span class="badge">{t.batchState.closed}</span>}
      {batch.startsAt && (
        <small>
          <Time iso={batch.startsAt} timeZone={timeZone} />
        </small>
      )}
    </>
  );
}

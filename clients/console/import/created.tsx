import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ApplicationRecord } from '../../api/index.js';
import { OrderFound } from '../find/order-buttons.js';
import { Button } from '../parts/basics.js';
import { tickOf } from '../review/use-selection.js';
import type { ImportTask } from '../sheets/worker.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { CreatedList } from './created-list.js';
import { importTexts } from './texts.js';

/** The way back from a wrong import: the applications that it created, and no others. */
export function Created({
  ids,
  into,
  world,
}: {
  ids: string[];
  into: ImportTask['into'];
  world: World;
}): JSX.Element | null {
  const { api } = useSession();
  const t = useTexts(importTexts);
  const [open, setOpen] = useState(false);
  const batch = into.type === 'batch' ? world.batches.find(({ id }) => id === into.id) : undefined;
  const channelId = (batch ?? world.campaigns.find(({ id }) => id === into.id))?.channelId;
  if (!channelId) return null;

  const place = { channelId, campaignId: batch ? batch.campaignId : into.id, batchId: batch?.id };
  const query = batch ? { batchId: batch.id } : { campaignId: into.id };
  async function find(): Promise<ApplicationRecord[]> {
    const created = new Set(ids);
    return (await api.all('findApplications', { query })).filter(({ id }) => created.has(id));
  }
  return (
    <>
      <div class="created">
        <span>{t.wrongImport}</span>
        {(['move', 'delete'] as const).map((verb) => (
          <OrderFound key={verb} verb={verb} world={world} place={place} find={find} tick={(row) => tickOf(row, world)}>
            {t.actions[verb]}
          </OrderFound>
        ))}
        <Button kind="quiet" onClick={() => setOpen(!open)}>
          {open ? t.closeList : t.openList}
        </Button>
      </div>
      {open && <CreatedList ids={ids} world={world} />}
    </>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import type { BatchRecord, GroupRecord, MeRecord } from '../../../shared/contract/records.js';
import { Empty, Waiting } from '../parts/basics.js';
import { CopyToken } from '../parts/copy-token.js';
import { useSession } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import { useLoad } from '../state/use-load.js';
import { Audit } from './audit.js';
import { Quotas } from './quotas.js';
import { Review } from './review.js';

const POLL_MS = 30_000;

export interface Sale {
  me: MeRecord;
  batch: BatchRecord;
  /** Those of the batch's channel. */
  groups: GroupRecord[];
  flashSale: boolean;
}

export function Workspace({ brand, settings }: { brand: ComponentChildren; settings: ComponentChildren }): JSX.Element {
  const { api, t } = useSession();
  const [batchId, setBatchId] = useKept('batch', '', localStorage);
  const [wantedTab, setTab] = useKept<keyof typeof t.tabs>('tab', 'review');
  const world = useLoad(
    () =>
      Promise.all([
        api.call('getMe'),
        api.all('listChannels', {}),
        api.all('listBatches', {}),
        api.all('listGroups', {}),
      ]),
    [],
    POLL_MS,
  );
  const [me, channels = [], batches = [], groups = []] = world.data ?? [];
  const batch = batches.find(({ id }) => id === batchId) ?? batches.find(({ state }) => state === 'open') ?? batches[0];
  // Once a batch is shown, a poll must not swap it for another.
  if (batch && batch.id !== batchId) setBatchId(batch.id);
  const tab = me?.operator ? wantedTab : 'review';
  const sale = me &&
    batch && {
      me,
      batch,
      groups: groups.filter(({ channelId }) => channelId === batch.channelId),
      flashSale: channels.some(({ id, kind }) => id === batch.channelId && kind === 'flash_sale'),
    };

  return (
    <>
      <header class="top">
        {brand}
        {batch && (
          <select aria-label={t.batch} value={batch.id} onChange={(event) => setBatchId(event.currentTarget.value)}>
            {channels.map((channel) => (
              <optgroup key={channel.id} label={channel.name}>
                {batches
                  .filter(({ channelId }) => channelId === channel.id)
                  .map(({ id, name, state }) => (
                    <option key={id} value={id}>
                      {state === 'open' ? name : `${name} (${t.batchState.closed})`}
                    </option>
                  ))}
              </optgroup>
            ))}
          </select>
        )}
        {sale?.me.operator && (
          <nav class="segments" aria-label={t.sections}>
            {(Object.keys(t.tabs) as (typeof tab)[]).map((name) => (
              <button key={name} type="button" aria-pressed={tab === name} onClick={() => setTab(name)}>
                {t.tabs[name]}
              </button>
            ))}
          </nav>
        )}
        <span class="user">
          <bdi>{me?.userId}</bdi> {me?.operator && <span class="badge">{t.operator}</span>}
        </span>
        {me?.operator && <CopyToken />}
        {settings}
      </header>
      <main key={batch?.id}>
        {!world.data && <Waiting loaded={world} />}
        {world.data && !sale && <Empty title={t.noBatches}>{t.noBatchesHint}</Empty>}
        {batch?.state === 'closed' && <p class="notice">{t.closedHint}</p>}
        {sale && tab === 'review' && <Review sale={sale} onBatchChanged={world.reload} />}
        {sale && tab === 'quotas' && <Quotas sale={sale} onBatchChanged={world.reload} />}
        {sale && tab === 'audit' && <Audit sale={sale} />}
      </main>
    </>
  );
}

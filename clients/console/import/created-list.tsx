import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { SlotById } from '../find/slot.js';
import { Pager } from '../parts/pager.js';
import { ReadState } from '../parts/read-state.js';
import { ApplicationTable } from '../review/application-table.js';
import { HistoryDialog } from '../review/history-dialog.js';
import { labelled } from '../review/labelled.js';
import { reviewTexts } from '../review/texts.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { World } from '../state/world.js';

const PAGE_SIZE = 50;

/** These applications as they are at present. No filter of Search stands for an import, so they are read by id. */
export function CreatedList({ ids, world }: { ids: string[]; world: World }): JSX.Element {
  const t = useTexts(reviewTexts);
  const { params, go } = useView();
  const [page, turnTo] = useState(1);
  const onPage = ids.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const read = useRead('findApplications', { query: { ids: onPage.join(), limit: PAGE_SIZE } });
  const rows = read.data?.items.map((first) => ({ first, now: first, entry: undefined }));
  const around = { me: world.me, groups: labelled(world.all.groups), batches: world.batches };
  return (
    <div class="found">
      <ReadState reads={[read]} />
      {rows && (
        <ApplicationTable
          rows={rows}
          sale={around}
          columns={['price', 'stock']}
          selection={undefined}
          slotOf={({ batchId }) => <SlotById id={batchId} world={world} />}
          sorts={false}
        />
      )}
      <Pager
        previous={page > 1 ? () => turnTo(page - 1) : undefined}
        next={page * PAGE_SIZE < ids.length ? () => turnTo(page + 1) : undefined}
        page={t.page(page)}
      />
      {params.open && (
        <HistoryDialog
          id={params.open}
          sale={around}
          campaigns={world.all.campaigns}
          onClose={() => go({ open: '' }, { replace: true })}
        />
      )}
    </div>
  );
}

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangeRecord } from '../../api/index.js';
import { groupLabels } from '../groups/label.js';
import { Empty } from '../parts/basics.js';
import { options } from '../parts/fields.js';
import { CursorPager } from '../parts/pager.js';
import { ReadState } from '../parts/read-state.js';
import { batchLabel } from '../state/batch-label.js';
import { useAll, useLoaded, useRead } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { type Sale, WITH_ARCHIVED, type World } from '../state/world.js';
import { ChangeEntry, type Names } from './change-entry.js';
import { Counters } from './counters.js';
import { auditTexts } from './texts.js';

const PAGE_ROWS = 20;
const OF_NO_BATCH: (string | undefined)[] = ['erasure', 'channel', 'group', 'member', 'campaign'];

type Filter = Partial<Record<'kind' | 'userId' | 'batchId', string>>;

export function Audit({ world, sale }: { world: World; sale: Sale }): JSX.Element {
  const t = useTexts(auditTexts);
  const { params, go } = useView();
  const kinds = Object.keys(t.changeKinds) as ChangeRecord['kind'][];
  const kind = kinds.find((name) => name === params.kind);
  const everywhere = params.scope === 'all' || OF_NO_BATCH.includes(kind);
  const wanted = kind === 'quota' ? 'quota,quota_transfer' : kind;
  const filter = { kind: wanted, userId: params.by, batchId: everywhere ? undefined : sale.batch.id };
  return (
    <>
      <Counters sale={sale} />
      <section class="card padded">
        <h2>{t.changes}</h2>
        <div class="change-filters">
          <label>
            {t.scope}
            <select
              value={everywhere ? 'all' : ''}
              disabled={OF_NO_BATCH.includes(kind)}
              onChange={(event) => go({ scope: event.currentTarget.value })}
            >
              <option value="">{t.thisBatch}</option>
              <option value="all">{t.everywhere}</option>
            </select>
          </label>
          <label>
            {t.kind}
            <select value={kind ?? ''} onChange={(event) => go({ kind: event.currentTarget.value })}>
              <option value="">{t.all}</option>
              {options(t.changeKinds)}
            </select>
          </label>
          <UserFilter key={params.by} />
        </div>
        <Changes
          key={JSON.stringify(filter)}
          world={world}
          filter={filter}
          timeZone={sale.campaign?.timeZone ?? undefined}
        />
      </section>
    </>
  );
}

/** The API matches a whole name, so the filter applies on Enter or on leaving the field. */
function UserFilter(): JSX.Element {
  const t = useTexts(auditTexts);
  const { params, go } = useView();
  return (
    <label>
      {t.by}
      <input
        placeholder={t.byHint}
        defaultValue={params.by}
        onChange={(event) => go({ by: event.currentTarget.value.trim() })}
      />
    </label>
  );
}

function Changes({
  world,
  filter,
  timeZone,
}: {
  world: World;
  filter: Filter;
  timeZone: string | undefined;
}): JSX.Element {
  const t = useTexts(auditTexts);
  const { api } = useSession();
  const { go } = useView();
  const [cursors, setCursors] = useState<string[]>([]);
  const changes = useLoaded(['changes', filter, cursors.at(-1)], async (signal) => {
    const items: ChangeRecord[] = [];
    // Under a filter, the API's pages may be short or empty before the end.
    for (let cursor = cursors.at(-1); ; ) {
      const query = { ...filter, order: 'newest' as const, limit: PAGE_ROWS - items.length, cursor };
      const page = await api.call('listChanges', { query, signal });
      if (items.push(...page.items) === PAGE_ROWS || !page.next) return { items, next: page.next };
      cursor = page.next;
    }
  });
  const { items, next } = changes.data ?? {};
  const ids = items?.flatMap(({ kind, after, subjectId }) => (kind === 'application' && after ? subjectId : [])).join();
  const moved = useRead('findApplications', { query: { ids } }, { enabled: Boolean(ids) });
  const batches = useAll('listBatches', WITH_ARCHIVED);
  // What was deleted has its name in the page's own entries.
  function withLogged<Item extends { id: string }>(known: Item[], wanted: ChangeRecord['kind']): Item[] {
    const logged = (items ?? []).flatMap(({ kind, before, after }) =>
      kind === wanted ? [(after ?? before) as Item] : [],
    );
    return [...new Map([...logged.reverse(), ...known].map((item) => [item.id, item])).values()];
  }
  const groups = withLogged(world.all.groups, 'group');
  const groupLabel = groupLabels(groups);
  const campaigns = withLogged(world.all.campaigns, 'campaign');
  const names: Names = {
    channels: withLogged(world.channels, 'channel'),
    groups: groups.map(({ id }) => ({ id, name: groupLabel(id) })),
    campaigns,
    batches: withLogged(batches.data ?? world.batches, 'batch').map((batch) => ({
      id: batch.id,
      name: batchLabel(batch, campaigns, t.locale),
    })),
  };

  return (
    <>
      <ReadState reads={[changes]} others={[moved, batches]} />
      {items?.length === 0 && <Empty title={t.noChanges} />}
      <ol class="change-log">
        {items?.map((change, index) => (
          <ChangeEntry
            key={index}
            change={change}
            names={names}
            applications={moved.data?.items ?? []}
            timeZone={timeZone}
            onUser={(by) => go({ by })}
          />
        ))}
      </ol>
      <CursorPager cursors={cursors} next={next} onTurn={setCursors} />
    </>
  );
}

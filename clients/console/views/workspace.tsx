import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { MeRecord } from '../../api/index.js';
import { Empty } from '../parts/basics.js';
import { BatchHeading } from '../parts/batch-heading.js';
import { CopyToken } from '../parts/copy-token.js';
import { Dock } from '../parts/dock.js';
import { Notices } from '../parts/notices.js';
import { ReadState } from '../parts/read-state.js';
import { RequestNotes } from '../review/request-notes.js';
import { RequestsContext, useRequestState } from '../review/use-requests.js';
import { useTexts } from '../state/session.js';
import { hrefOf, useView } from '../state/view.js';
import { type Sale, saleOf, useWorld, type World } from '../state/world.js';
import { Audit } from './audit.js';
import { Jobs } from './jobs.js';
import { Quotas } from './quotas.js';
import { Review } from './review.js';

/** `everyone` also sees it who is neither an operator nor a reader. */
const VIEWS: Record<
  'review' | 'quotas' | 'audit' | 'jobs',
  { Shown(props: { sale: Sale }): JSX.Element; everyone?: true }
> = {
  review: { Shown: Review, everyone: true },
  quotas: { Shown: Quotas },
  audit: { Shown: Audit },
  jobs: { Shown: Jobs, everyone: true },
};
type ViewName = keyof typeof VIEWS;

const namesFor = (me: MeRecord): ViewName[] =>
  (Object.keys(VIEWS) as ViewName[]).filter((name) => VIEWS[name].everyone || me.operator || me.reader);

export function Workspace({ brand, settings }: { brand: ComponentChildren; settings: ComponentChildren }): JSX.Element {
  const t = useTexts();
  const { params } = useView();
  const { world, reads } = useWorld();
  const me = world?.me;
  const names = me ? namesFor(me) : [];
  const shown = names.find((name) => name === params.view) ?? 'review';
  return (
    <>
      <header class="top">
        {brand}
        <nav aria-label={t.sections}>
          {names.map((name) => (
            <a
              key={name}
              href={hrefOf({ view: name, batch: params.batch })}
              aria-current={name === shown ? 'page' : undefined}
            >
              {t.tabs[name]}
            </a>
          ))}
        </nav>
        <span class="user">
          <bdi>{me?.userId}</bdi>{' '}
          {(me?.operator || me?.reader) && <span class="badge">{me.operator ? t.operator : t.reader}</span>}
        </span>
        {me?.operator && <CopyToken />}
        {settings}
      </header>
      <main>
        <ReadState reads={reads} />
        {world && <Main world={world} shown={shown} />}
      </main>
    </>
  );
}

function Main({ world, shown }: { world: World; shown: ViewName }): JSX.Element {
  const t = useTexts();
  const { params, go } = useView();
  const { me, batches } = world;
  const batch =
    batches.find(({ id }) => id === params.batch) ?? batches.find(({ state }) => state === 'open') ?? batches[0];
  // Once a batch is shown, a poll must not swap it for another.
  useEffect(() => {
    if (batch && batch.id !== params.batch) go({ batch: batch.id }, { replace: true });
  }, [batch?.id, params.batch]);

  const { Shown } = VIEWS[shown];
  const sale = batch && saleOf(world, batch);
  return (
    <RequestsContext.Provider value={useRequestState(me.userId)}>
      {!sale && <Empty title={t.noBatches}>{me.similarUserId ? t.otherCase(me.similarUserId) : t.noBatchesHint}</Empty>}
      {sale && shown !== 'jobs' && <BatchHeading world={world} sale={sale} />}
      {batch?.state === 'closed' && shown === 'review' && <p class="notice">{t.closedHint}</p>}
      {sale && <Shown key={sale.batch.id} sale={sale} />}
      <Dock>
        <RequestNotes />
        <Notices />
      </Dock>
    </RequestsContext.Provider>
  );
}

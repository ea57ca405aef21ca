import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Empty } from '../parts/basics.js';
import { BatchHeading } from '../parts/batch-heading.js';
import { CopyToken } from '../parts/copy-token.js';
import { Notices } from '../parts/notices.js';
import { ReadState } from '../parts/read-state.js';
import { useTexts } from '../state/session.js';
import { hrefOf, useView } from '../state/view.js';
import { saleOf, useWorld } from '../state/world.js';
import { Audit } from './audit.js';
import { Quotas } from './quotas.js';
import { Review } from './review.js';

const VIEWS = { review: Review, quotas: Quotas, audit: Audit };
type ViewName = keyof typeof VIEWS;

export function Workspace({ brand, settings }: { brand: ComponentChildren; settings: ComponentChildren }): JSX.Element {
  const t = useTexts();
  const { params, go } = useView();
  const { world, reads } = useWorld();
  const { me, batches = [] } = world ?? {};
  const batch =
    batches.find(({ id }) => id === params.batch) ?? batches.find(({ state }) => state === 'open') ?? batches[0];
  // Once a batch is shown, a poll must not swap it for another.
  useEffect(() => {
    if (batch && batch.id !== params.batch) go({ batch: batch.id }, { replace: true });
  }, [batch?.id, params.batch]);

  const names = me?.operator || me?.reader ? (Object.keys(VIEWS) as ViewName[]) : [];
  const shown = names.find((name) => name === params.view) ?? 'review';
  const Shown = VIEWS[shown];
  const sale = world && batch && saleOf(world, batch);
  return (
    <>
      <header class="top">
        {brand}
        {names.length > 0 && (
          <nav aria-label={t.sections}>
            {names.map((name) => (
              <a
                key={name}
                href={hrefOf({ view: name, batch: batch?.id })}
                aria-current={name === shown ? 'page' : undefined}
              >
                {t.tabs[name]}
              </a>
            ))}
          </nav>
        )}
        <span class="user">
          <bdi>{me?.userId}</bdi>{' '}
          {names.length > 0 && <span class="badge">{me?.operator ? t.operator : t.reader}</span>}
        </span>
        {me?.operator && <CopyToken />}
        {settings}
      </header>
      <main>
        <ReadState reads={reads} />
        {world && !sale && (
          <Empty title={t.noBatches}>{me?.similarUserId ? t.otherCase(me.similarUserId) : t.noBatchesHint}</Empty>
        )}
        {world && sale && <BatchHeading world={world} sale={sale} />}
        {batch?.state === 'closed' && <p class="notice">{t.closedHint}</p>}
        {sale && <Shown key={sale.batch.id} sale={sale} />}
        <Notices />
      </main>
    </>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ImportNote } from '../import/import-note.js';
import { Empty } from '../parts/basics.js';
import { Dock } from '../parts/dock.js';
import { Menu } from '../parts/menu.js';
import { ReadState } from '../parts/read-state.js';
import { RequestNotes } from '../review/request-notes.js';
import { RequestsContext, useRequestState } from '../review/use-requests.js';
import { paramsOf, placeOf } from '../state/place.js';
import { useLoaded } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { hrefOf, useView } from '../state/view.js';
import { saleOf, useWorld, type ViewProps, type World } from '../state/world.js';
import { BatchHeading } from './batch-heading.js';
import { CopyToken } from './copy-token.js';
import { Notices } from './notices.js';
import { PlacePicker } from './place-picker.js';
import { placeTexts } from './texts.js';
import { VIEWS, type ViewEntry, type ViewName, viewsFor } from './views.js';

export function Workspace({
  brand,
  settings,
  signOut,
}: Record<'brand' | 'settings' | 'signOut', ComponentChildren>): JSX.Element {
  const t = useTexts();
  const { params } = useView();
  const { world, reads } = useWorld();
  const me = world?.me;
  // What has gone is left behind with the view that missed it.
  const place = world && placeOf(world, params);
  const { channel, campaign, batch } = place?.channel && place.missing ? paramsOf(place) : params;
  const names = me ? viewsFor(me) : [];
  const shown = names.find((name) => name === params.view) ?? names[0] ?? 'review';
  return (
    <>
      <header class="top">
        {brand}
        <nav aria-label={t.sections}>
          {names.map((name) => (
            <a
              key={name}
              class="tab"
              href={hrefOf({ view: name, channel, campaign, batch, archived: params.archived })}
              aria-current={name === shown ? 'page' : undefined}
            >
              {t.tabs[name]}
            </a>
          ))}
        </nav>
        {settings}
        <Menu kind="user" name={<bdi>{me?.userId}</bdi>}>
          <p>
            <bdi>{me?.userId}</bdi>{' '}
            {(me?.operator || me?.reader) && <span class="badge">{me.operator ? t.operator : t.reader}</span>}
          </p>
          {me?.operator && <CopyToken />}
          {signOut}
        </Menu>
      </header>
      <main>
        <ReadState reads={reads} />
        {world && <Main world={world} shown={shown} />}
      </main>
    </>
  );
}

function Main({ world, shown }: { world: World; shown: ViewName }): JSX.Element {
  const t = useTexts(placeTexts);
  const { params, go } = useView();
  const { me, channels } = world;
  const { of, load }: ViewEntry = VIEWS[shown];
  const place = placeOf(world, params);
  const { channel, batch, missing } = place;
  // Nobody is shown another batch in place of the one that they asked for. A view of a campaign loses nothing with one.
  const lost = channels.length > 0 && (of === 'batch' || !channel) ? missing : undefined;
  const address = paramsOf(place);
  // Once a place is shown, a poll must not swap it for another.
  const strays = !missing && Object.entries(address).some(([level, id]) => id !== (params[level] ?? ''));
  useEffect(() => {
    if (strays) go(address, { replace: true });
  }, [strays, address.channel, address.campaign, address.batch]);

  const code = useLoaded(
    ['view', shown],
    () => (load() as Promise<unknown>).catch(() => Promise.reject(new Error(t.noCode))),
    { once: true },
  );
  const Shown = code.data as ((props: ViewProps) => JSX.Element) | undefined;
  const sale = batch && !lost ? saleOf(world, batch) : undefined;

  function empty(): JSX.Element | undefined {
    if (of && lost) return <Empty title={t.missing[lost.level](lost.id)}>{t.missingHint}</Empty>;
    if (of !== 'batch' || sale) return;
    if (world.batches.length > 0) return <Empty title={t.noBatchHere}>{t.noBatchHereHint}</Empty>;
    return <Empty title={t.noBatches}>{me.similarUserId ? t.otherCase(me.similarUserId) : t.noBatchesHint}</Empty>;
  }
  return (
    <RequestsContext.Provider value={useRequestState(me.userId)}>
      {of && channels.length > 0 && <PlacePicker world={world} place={lost ? {} : place} level={of} />}
      {of === 'batch' && sale && <BatchHeading sale={sale} />}
      {sale?.batch.state === 'closed' && shown === 'review' && <p class="notice">{t.closedHint}</p>}
      <ReadState reads={[code]} />
      {empty() ?? (Shown && <Shown key={of === 'batch' && batch?.id} world={world} place={place} sale={sale} />)}
      <Dock>
        <RequestNotes />
        {shown !== 'import' && <ImportNote />}
        <Notices />
      </Dock>
    </RequestsContext.Provider>
  );
}

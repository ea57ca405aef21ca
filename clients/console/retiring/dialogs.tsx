import type { ComponentProps, JSX } from 'preact';
import { ApiError } from '../../api/index.js';
import { type Archivable, DELETE, type Deletion, type Kind, previewDeletion, setArchived } from '../../api/retiring.js';
import { groupLabels } from '../groups/label.js';
import { TreeDialog } from '../groups/tree-dialog.js';
import { Unlisted } from '../groups/unlisted.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { ReadState } from '../parts/read-state.js';
import { isRefused } from '../state/changes.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { World } from '../state/world.js';
import { retiringTexts } from './texts.js';

const MAX_NAMES = 20;

/** What was asked for, with the record as it was then. A group comes with its `world`, and a slot with `when`. */
export type Retiring = { world?: World; when?: string } & (
  | { act: 'delete'; kind: Kind; thing: { id: string; name: string; channelId?: string } }
  | { act: 'archive'; kind: Exclude<Kind, 'channel'>; thing: Archivable; pending?: number }
);

type Props<Act> = Extract<Retiring, { act: Act }> & { onClose(): void };

const dated = (name: string, when?: string): string => (when ? `${name} · ${when}` : name);

export function RetiringDialog(props: Retiring & { onClose(): void }): JSX.Element {
  return props.act === 'delete' ? <DeleteDialog {...props} /> : <ArchiveDialog {...props} />;
}

export function ShowArchived(): JSX.Element {
  const t = useTexts(retiringTexts);
  const { params, go } = useView();
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={Boolean(params.archived)}
        onChange={({ currentTarget }) => go({ archived: currentTarget.checked ? 'true' : '' })}
      />
      {t.showArchived}
    </label>
  );
}

/** With a `world` it is a group's, whose going or coming changes the tree. */
function Frame({
  world,
  query,
  ...props
}: Omit<ComponentProps<typeof TreeDialog>, 'world'> & { world?: World }): JSX.Element {
  return world ? <TreeDialog {...props} world={world} query={query} /> : <ChangeDialog {...props} />;
}

function Along({ along }: { along: Partial<Deletion['along']> }): JSX.Element {
  const t = useTexts(retiringTexts);
  const parts = Object.entries(along).filter(([, names]) => names.length > 0);
  return (
    <>
      {parts.map(([part, names]) => (
        <p key={part}>
          <strong>{t.along[part as keyof typeof along](names.length)}</strong>{' '}
          <bdi>{names.slice(0, MAX_NAMES).join(', ')}</bdi> {names[MAX_NAMES] && t.andMore(names.length - MAX_NAMES)}
        </p>
      ))}
    </>
  );
}

function DeleteDialog({ kind, thing: { id, name, channelId }, world, when, onClose }: Props<'delete'>): JSX.Element {
  const t = useTexts(retiringTexts);
  const { api } = useSession();
  // Read once, so that what is confirmed is what was shown.
  const preview = useLoaded(['deletion', kind, id], () => previewDeletion(api, kind, id), { once: true });
  const { data, error } = preview;
  const title = t.removeOf(world ? groupLabels(world.all.groups)(id) : dated(data?.name ?? name, when));
  const send = async (key: string): Promise<undefined> =>
    void (await api.call(DELETE[kind], { id, key, etag: data?.etag }));
  const problem = error instanceof ApiError && isRefused(error) ? error.problem : undefined;
  return (
    <Frame
      world={error ? undefined : world}
      query={{ action: 'delete', groupId: id }}
      title={title}
      verb={t.removeForGood}
      danger
      disabled={!data}
      changeOf={() => ({ what: title, send })}
      onClose={onClose}
    >
      {problem ? (
        <p class="notice" role="alert">
          {problem.detail} {problem.inUse?.applications ? t.inUseHint : ''}
        </p>
      ) : (
        <ReadState reads={[preview]} />
      )}
      {data && (
        <>
          {!world && <Along along={data.along} />}
          {kind === 'group' && (
            <Unlisted channelId={channelId} goes={({ waitlistGroupId }) => waitlistGroupId === id} />
          )}
          <p>{t.final}</p>
        </>
      )}
    </Frame>
  );
}

/** Brings back what is archived already. */
function ArchiveDialog({ kind, thing, pending = 0, world, when, onClose }: Props<'archive'>): JSX.Element {
  const t = useTexts(retiringTexts);
  const { api } = useSession();
  const { id, archived } = thing;
  const name = world ? groupLabels(world.all.groups)(id) : dated(thing.name, when);
  const parentId = ('parentId' in thing && thing.parentId) || undefined;
  const title = (archived ? t.bringBackOf : t.archiveOf)(name);
  const send = async (): Promise<undefined> => void (await setArchived(api, thing, !archived));
  return (
    <Frame
      world={world}
      query={archived ? { action: 'place', groupId: id, parentId } : { action: 'archive', groupId: id }}
      title={title}
      verb={archived ? t.bringBack : t.archive}
      changeOf={() => ({ what: title, send })}
      onClose={onClose}
    >
      <p>{archived ? t.bringBackHint[kind] : `${t.archiveHint[kind]} ${t.wayBack}`}</p>
      {!archived && pending > 0 && <p>{t.stillPending(pending)}</p>}
      {!archived && kind !== 'group' && <Unlisted {...{ [`${kind}Id`]: id }} />}
      {'members' in thing && !archived && (
        <Unlisted
          channelId={thing.channelId}
          goes={({ waitlistGroupId, waitlistedBy }) =>
            waitlistGroupId === thing.id && (thing.truncated || thing.members.includes(waitlistedBy ?? ''))
          }
        />
      )}
    </Frame>
  );
}

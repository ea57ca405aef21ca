import type { JSX } from 'preact';
import type { TreeEffectsQuery, TreeEffectsRecord } from '../../../shared/contract/tree-effects.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import type { FormProps } from '../parts/dialog.js';
import { ReadState } from '../parts/read-state.js';
import type { Change } from '../state/changes.js';
import { startOf } from '../state/clock.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { effectTexts } from './effect-texts.js';
import { groupLabels } from './label.js';
import { useRefusals } from './refusals.js';

const SLOTS_UNFOLDED = 3;

interface Props extends FormProps {
  world: World;
  query: TreeEffectsQuery;
  changeOf(form: FormData): Change;
}

/** A change of the tree, which says first whose approvals it affects, and asks again if that has ceased to be true. */
export function TreeDialog({ world, query, changeOf, children, ...props }: Props): JSX.Element {
  const t = useTexts(effectTexts);
  const { api } = useSession();
  const refuse = useRefusals(world.all);
  const load = (): Promise<TreeEffectsRecord> => api.call('getTreeEffects', { query }).catch(refuse);
  const read = useLoaded(['getTreeEffects', query], load, { once: true });
  const effects = read.data?.effects;

  function checked(form: FormData): Change {
    const { what, send } = changeOf(form);
    // A try whose reply was lost may have changed the tree itself, so only the first is checked.
    let tried = false;
    async function sendIfAsShown(key: string): Promise<string | undefined> {
      if (!tried && JSON.stringify((await load()).effects) !== JSON.stringify(effects)) {
        await read.refetch();
        throw new Error(t.changed);
      }
      tried = true;
      return send(key).catch(refuse);
    }
    return { what, send: sendIfAsShown };
  }

  return (
    <ChangeDialog {...props} disabled={props.disabled || !effects} changeOf={checked}>
      {children}
      <div class="effects" aria-live="polite">
        <ReadState reads={[read]} />
        {effects?.length === 0 && <p class="muted">{t.none}</p>}
        {effects?.map((one) => (
          <Effect key={one.effect + one.groupId} world={world} {...one} />
        ))}
      </div>
    </ChangeDialog>
  );
}

function Effect(props: { world: World } & TreeEffectsRecord['effects'][number]): JSX.Element {
  const { world, groupId, effect, members, firstMembers, batchIds, waitlisted } = props;
  const t = useTexts(effectTexts);
  const more = members - firstMembers.length;
  const slots = batchIds.map((id) => {
    const batch = world.batches.find((other) => other.id === id);
    const campaign = world.all.campaigns.find((other) => other.id === batch?.campaignId);
    const where = [campaign?.name, batch && startOf(batch, campaign?.timeZone, t.locale)].filter(Boolean);
    return (
      <li key={id}>
        <bdi>{batch?.name ?? id}</bdi> <small>{where.join(' · ')}</small>
      </li>
    );
  });
  return (
    <div class={effect === 'gains' || slots.length === 0 ? 'effect' : 'effect grave'}>
      <strong>{t.effects[effect](groupLabels(world.all.groups)(groupId))}</strong>
      <p>
        <bdi>{members === 0 ? t.noMembers : firstMembers.join(', ')}</bdi> {more > 0 && t.andMore(more)}
      </p>
      {waitlisted > 0 && <p>{t.released(waitlisted)}</p>}
      {slots.length === 0 ? (
        <p>{t.noSlot}</p>
      ) : (
        <details open={slots.length <= SLOTS_UNFOLDED}>
          <summary>{t.inSlots(slots.length)}</summary>
          <ul>{slots}</ul>
        </details>
      )}
    </div>
  );
}

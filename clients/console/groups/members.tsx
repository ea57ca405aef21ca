import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../shared/contract/fields.js';
import { unlessNotFound } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import type { Change } from '../state/changes.js';
import { useTexts } from '../state/session.js';
import { usePlaces } from './places.js';
import { groupTexts } from './texts.js';
import { type Branch, groupOptions } from './tree.js';
import { Unlisted } from './unlisted.js';

const MAX_LISTED = 200;
/** Each is a request of its own. */
const MAX_PASTED = 500;

interface Props {
  branches: Branch[];
  branch: Branch;
}
type DialogProps = Props & { userId: string; onClose(): void };

/** Every change names one member, so that it leaves a colleague's changes to the others alone. */
export function Members({
  editable,
  found,
  ...props
}: Props & { editable: boolean; found(userId: string): boolean }): JSX.Element {
  const t = useTexts(groupTexts);
  const [open, setOpen] = useState<{ Form(props: DialogProps): JSX.Element; userId: string }>();
  const { members, truncated } = props.branch.group;
  const listed = members.toSorted((a, b) => Number(found(b)) - Number(found(a))).slice(0, MAX_LISTED);
  return (
    <>
      <header>
        <h3>{truncated ? t.members : t.memberCount(members.length)}</h3>
        {editable && <Button onClick={() => setOpen({ Form: AddMembers, userId: '' })}>{t.addMembers}</Button>}
      </header>
      {members.length === 0 && <p class="muted">{truncated ? t.tooManyToList : t.noMembers}</p>}
      <ul class="members">
        {listed.map((userId) => (
          <li key={userId}>
            <bdi>{found(userId) ? <mark>{userId}</mark> : userId}</bdi>
            {editable && (
              <>
                <Button kind="quiet" label={t.moveOf(userId)} onClick={() => setOpen({ Form: MoveMember, userId })}>
                  {t.move}
                </Button>
                <Button kind="quiet" label={t.removeOf(userId)} onClick={() => setOpen({ Form: RemoveMember, userId })}>
                  {t.remove}
                </Button>
              </>
            )}
          </li>
        ))}
      </ul>
      {members.length > MAX_LISTED && <p class="muted">{t.moreMembers(members.length - MAX_LISTED)}</p>}
      {open && <open.Form {...props} userId={open.userId} onClose={() => setOpen(undefined)} />}
    </>
  );
}

/** A reviewer's entries are all on the list of the group that they leave. */
function TheirEntries({ channelId, from }: { channelId: string; from: Map<unknown, string> }): JSX.Element {
  return (
    <Unlisted channelId={channelId} goes={(entry) => from.get(entry.waitlistedBy) === (entry.waitlistGroupId ?? '')} />
  );
}

function AddMembers({ branches, branch: { group, label }, onClose }: DialogProps): JSX.Element {
  const t = useTexts(groupTexts);
  const places = usePlaces(branches);
  const [text, setText] = useState('');
  const userIds = [...new Set(text.split(/[\n\t,;，、；]/).map((part) => part.trim()))].filter(Boolean);
  const invalid = userIds.find((userId) => [...userId].length > LIMITS.chars.userId || /^\.\.?$/.test(userId));
  const fault = userIds.length > MAX_PASTED ? t.tooManyPasted(MAX_PASTED) : invalid && t.notAUser(invalid.slice(0, 40));
  const leaving = userIds.flatMap((userId) => {
    const from = places.of(userId);
    return from && from.id !== group.id ? { userId, from } : [];
  });

  function changeOf(): Change {
    const move = places.mover(group);
    let added = 0;
    async function send(): Promise<string> {
      for (const userId of userIds.slice(added)) {
        await move('joinGroup', userId).catch((error: Error) => {
          error.message = `${t.stoppedAt(userId, added)} ${error.message}`;
          throw error;
        });
        added++;
      }
      return t.membersAdded(added, label);
    }
    return { what: t.addTo(userIds.length, label), send };
  }

  return (
    <ChangeDialog
      title={t.addMembersTo(label)}
      verb={userIds.length > 0 ? t.addCount(userIds.length) : t.add}
      disabled={userIds.length === 0 || Boolean(fault)}
      changeOf={changeOf}
      onClose={onClose}
    >
      <label>
        {t.userIds}
        <textarea rows={6} spellcheck={false} value={text} onInput={(event) => setText(event.currentTarget.value)} />
        <small>{t.userIdsHint}</small>
      </label>
      {fault && <p class="outcome refused">{fault}</p>}
      {leaving.length > 0 && (
        <>
          <p class="notice">{leaving.map(({ userId, from }) => t.leaves(userId, places.labelOf(from.id))).join(' ')}</p>
          <TheirEntries
            channelId={group.channelId}
            from={new Map(leaving.map(({ userId, from }) => [userId, from.id]))}
          />
        </>
      )}
    </ChangeDialog>
  );
}

function MoveMember({ branches, branch, userId, onClose }: DialogProps): JSX.Element {
  const t = useTexts(groupTexts);
  const places = usePlaces(branches);
  function changeOf(form: FormData): Change {
    const { group, label } = branches.find((other) => other.group.id === form.get('to')) as Branch;
    const move = places.mover(group);
    return { what: t.moveTo(userId, label), send: () => move('joinGroup', userId).then(() => undefined) };
  }
  return (
    <ChangeDialog title={t.moveOf(userId)} verb={t.move} changeOf={changeOf} onClose={onClose}>
      <label>
        {t.toGroup}
        <select name="to" required>
          <option value="" />
          {groupOptions(branches.filter((other) => other !== branch && !other.group.archived))}
        </select>
      </label>
      <TheirEntries channelId={branch.group.channelId} from={new Map([[userId, branch.group.id]])} />
    </ChangeDialog>
  );
}

function RemoveMember({ branches, branch: { group, label }, userId, onClose }: DialogProps): JSX.Element {
  const t = useTexts(groupTexts);
  const places = usePlaces(branches);
  const what = t.removeFrom(userId, label);
  function changeOf(): Change {
    const move = places.mover(group);
    async function send(): Promise<string> {
      await move('leaveGroup', userId).catch(unlessNotFound);
      return t.removed(userId, label);
    }
    return { what, send };
  }
  return (
    <ChangeDialog title={what} verb={t.remove} danger changeOf={changeOf} onClose={onClose}>
      <p>{t.removeHint}</p>
      <TheirEntries channelId={group.channelId} from={new Map([[userId, group.id]])} />
    </ChangeDialog>
  );
}

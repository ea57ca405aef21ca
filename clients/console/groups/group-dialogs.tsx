import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ChangeDialog } from '../parts/change-dialog.js';
import { NameField } from '../parts/fields.js';
import type { Change } from '../state/changes.js';
import { explaining, useSeen } from '../state/seen.js';
import { useSession, useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { World } from '../state/world.js';
import { useRefusals } from './refusals.js';
import { groupTexts } from './texts.js';
import { type Branch, groupOptions } from './tree.js';
import { TreeDialog } from './tree-dialog.js';

export interface GroupProps {
  world: World;
  branches: Branch[];
  branch: Branch;
  onClose(): void;
}

function ParentField(props: { branches: Branch[]; value: string; onChange(id: string): void }): JSX.Element {
  const t = useTexts(groupTexts);
  return (
    <label>
      {t.parent}
      <select name="parent" value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        <option value="">{t.topLevel}</option>
        {groupOptions(props.branches.filter(({ group }) => !group.archived || group.id === props.value))}
      </select>
    </label>
  );
}

export function AddGroup(props: Omit<GroupProps, 'branch'> & { channelId: string; parentId: string }): JSX.Element {
  const { world, branches, channelId, onClose } = props;
  const [parentId, setParentId] = useState(props.parentId);
  const t = useTexts(groupTexts);
  const { api } = useSession();
  const { go } = useView();
  const [name, setName] = useState('');
  const [typedId, setTypedId] = useState<string>();
  const [suffix] = useState(() => crypto.randomUUID().slice(0, 6));
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ['group'];
  const stem = words.join('-').slice(0, 50);
  // As on opening: a poll must not turn a colleague's new group into a reason to make a second one.
  const [known] = useState(world.all.groups);
  const needsSuffix = /[^ -~]/.test(name) || known.some((group) => group.id === stem);
  const id = typedId ?? (name && (needsSuffix ? `${stem}-${suffix}` : stem));

  function changeOf(): Change {
    const body = { channelId, name: name.trim(), parentId: parentId || null };
    async function send(): Promise<string> {
      await api
        .call('putGroup', { id, etag: null, body })
        .catch(explaining(async () => t.idTaken((await api.call('getGroup', { id })).name)));
      go({ group: id }, { replace: true });
      return t.groupAdded(body.name);
    }
    return { what: `${t.addGroup}: ${body.name}`, send };
  }

  return (
    <TreeDialog
      world={world}
      query={{ action: 'place', parentId: parentId || undefined }}
      title={t.addGroup}
      verb={t.add}
      changeOf={changeOf}
      onClose={onClose}
    >
      <NameField onName={setName} />
      <ParentField branches={branches} value={parentId} onChange={setParentId} />
      <label>
        {t.code}
        <input
          required
          title={t.codeRule}
          pattern="(?!\.\.?$)[A-Za-z0-9._\-]{1,64}"
          value={id}
          onInput={(event) => setTypedId(event.currentTarget.value)}
        />
        <small>{t.codeHint}</small>
      </label>
    </TreeDialog>
  );
}

export function RenameGroup({ world, branch: { group, label }, onClose }: GroupProps): JSX.Element {
  const refuse = useRefusals(world);
  const t = useTexts(groupTexts);
  const { api } = useSession();
  const [first] = useState(group.name);
  const [name, setName] = useState(first);
  const body = { channelId: group.channelId, name: name.trim() };
  const write = useSeen('getGroup', [group]);
  const send = async (): Promise<undefined> =>
    void (await write(group.id, ({ id, etag }) => api.call('putGroup', { id, etag, body })).catch(refuse));
  const changeOf = (): Change => ({ what: t.renameTo(label, body.name), send });
  return (
    <ChangeDialog
      title={t.renameOf(label)}
      verb={t.save}
      disabled={body.name === first}
      changeOf={changeOf}
      onClose={onClose}
    >
      <NameField value={first} onName={setName} />
    </ChangeDialog>
  );
}

export function MoveGroup({ world, branches, branch: { group, label, below }, onClose }: GroupProps): JSX.Element {
  const t = useTexts(groupTexts);
  const { api } = useSession();
  const write = useSeen('getGroup', [group]);
  const [parentId, setParentId] = useState(group.parentId ?? '');
  const places = branches.filter((other) => other.group !== group && !below.includes(other.group));

  function changeOf(): Change {
    const parent = places.find((place) => place.group.id === parentId);
    async function send(): Promise<undefined> {
      await write(group.id, ({ id, etag, channelId, name }) =>
        api.call('putGroup', { id, etag, body: { channelId, name, parentId: parentId || null } }),
      );
    }
    return { what: t.moveTo(label, parent?.label ?? t.topLevel), send };
  }

  return (
    <TreeDialog
      world={world}
      query={{ action: 'place', groupId: group.id, parentId: parentId || undefined }}
      title={t.moveOf(label)}
      verb={t.move}
      changeOf={changeOf}
      onClose={onClose}
    >
      <ParentField branches={places} value={parentId} onChange={setParentId} />
      {below.length > 0 && <p class="muted">{t.movesAlong(below.length)}</p>}
    </TreeDialog>
  );
}

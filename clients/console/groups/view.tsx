import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChannelRecord } from '../../api/index.js';
import { Button, Empty } from '../parts/basics.js';
import { type Retiring, RetiringDialog, ShowArchived } from '../retiring/dialogs.js';
import { retiringTexts } from '../retiring/texts.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import type { ViewProps, World } from '../state/world.js';
import { AddGroup, MoveGroup, RenameGroup } from './group-dialogs.js';
import { Members } from './members.js';
import { groupTexts } from './texts.js';
import { TreeBar, Twig, useTree } from './tree.js';

export function Groups({ world, place: { channel } }: ViewProps): JSX.Element {
  const t = useTexts(groupTexts);
  if (!channel) return <Empty title={t.noChannel}>{t.noChannelHint}</Empty>;
  return (
    <>
      <header class="heading">
        <div>
          <h2>{t.reviewGroups}</h2>
        </div>
        <ShowArchived />
      </header>
      <ChannelGroups key={channel.id} world={world} channel={channel} />
    </>
  );
}

function ChannelGroups({ world, channel }: { world: World; channel: ChannelRecord }): JSX.Element {
  const t = useTexts(groupTexts);
  const verbs = useTexts(retiringTexts);
  const { params, href } = useView();
  const groups = world.groups.filter(({ channelId }) => channelId === channel.id);
  const tree = useTree(groups, params.group);
  const { branches, shown, finds } = tree;
  const branch = branches.find(({ group }) => group.id === params.group);
  const [open, setOpen] = useState<'add' | 'addBelow' | 'rename' | 'move'>();
  const [retiring, retire] = useState<Retiring>();
  const editable = world.me.operator;
  const common = { world, branches, onClose: () => setOpen(undefined) };

  return (
    <div class="group-panes">
      <section class="card" aria-label={t.reviewGroups}>
        <TreeBar tree={tree}>
          {editable && (
            <Button kind="primary" onClick={() => setOpen('add')}>
              {t.addGroup}
            </Button>
          )}
        </TreeBar>
        {shown.length === 0 && <Empty title={groups.length === 0 ? t.noGroups : t.noMatch} />}
        <ul class="group-tree">
          {shown.map((one) => {
            const { id, members, truncated, archived } = one.group;
            const found = members.find(finds);
            return (
              <li key={id}>
                <Twig tree={tree} branch={one}>
                  <a href={href({ group: id })} aria-current={one === branch}>
                    <bdi class={one.below.length > 0 ? 'parent' : undefined}>{one.name}</bdi>{' '}
                    {found && <mark>{found}</mark>}
                    <small>{archived ? t.archived : !truncated && t.memberCount(members.length)}</small>
                  </a>
                </Twig>
              </li>
            );
          })}
        </ul>
      </section>
      {branch ? (
        <section key={branch.group.id} class="card padded group-detail" aria-label={branch.label}>
          <div>
            <small>{branch.above.map(({ name }) => name).join(' › ')}</small>
            <h2>{branch.group.name}</h2>
            <small>
              {t.code} <code>{branch.group.id}</code>
            </small>
          </div>
          <p>{branch.group.needsQuota ? t.chargedHint : t.exemptHint}</p>
          {editable && (
            <div class="group-verbs">
              <Button onClick={() => setOpen('rename')}>{t.rename}</Button>
              <Button onClick={() => setOpen('move')}>{t.moveGroup}</Button>
              {!branch.group.archived && <Button onClick={() => setOpen('addBelow')}>{t.addBelow}</Button>}
              <Button onClick={() => retire({ act: 'archive', kind: 'group', thing: branch.group, world })}>
                {branch.group.archived ? verbs.bringBack : verbs.archive}
              </Button>
              <Button onClick={() => retire({ act: 'delete', kind: 'group', thing: branch.group, world })}>
                {verbs.remove}
              </Button>
            </div>
          )}
          <Members branches={branches} branch={branch} editable={editable && !branch.group.archived} found={finds} />
          {open === 'rename' && <RenameGroup {...common} branch={branch} />}
          {open === 'move' && <MoveGroup {...common} branch={branch} />}
        </section>
      ) : (
        <div class="card">
          <Empty title={groups.length === 0 ? t.firstGroupHint : t.chooseGroup} />
        </div>
      )}
      {retiring && <RetiringDialog {...retiring} onClose={() => retire(undefined)} />}
      {(open === 'add' || open === 'addBelow') && (
        <AddGroup {...common} channelId={channel.id} parentId={(open === 'addBelow' && branch?.group.id) || ''} />
      )}
    </div>
  );
}

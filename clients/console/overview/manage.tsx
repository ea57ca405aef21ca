import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignRecord, ChannelRecord, SummaryRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { NameField } from '../parts/fields.js';
import { Menu } from '../parts/menu.js';
import { type Retiring, RetiringDialog } from '../retiring/dialogs.js';
import { retiringTexts } from '../retiring/texts.js';
import { useSession, useTexts } from '../state/session.js';
import { ShiftDialog } from './shift-dialog.js';

/** Each item is its text and what it does. */
export function ActionMenu({ name, items }: { name: string; items: [string, () => void][] }): JSX.Element {
  return (
    <Menu name={name}>
      {items.map(([text, act]) => (
        <Button key={text} onClick={act}>
          {text}
        </Button>
      ))}
    </Menu>
  );
}

/** Shifts, archives or deletes the campaign, and renames or deletes its channel. `show` is given the dialog. */
export function ManageMenu(props: {
  channel: ChannelRecord;
  campaign: CampaignRecord | undefined;
  slots: SummaryRecord[];
  timeZone: string;
  show(dialog: (onClose: () => void) => JSX.Element): void;
}): JSX.Element {
  const { channel, campaign, slots, timeZone, show } = props;
  const t = useTexts(retiringTexts);
  const retire = (asked: Retiring) => () => show((onClose) => <RetiringDialog {...asked} onClose={onClose} />);
  const items: [string, () => void][] = [];
  if (campaign) {
    const live = slots.filter(({ archived, startsAt }) => startsAt && !archived);
    const shift = { campaign, slots: live, timeZone };
    const pending = slots.reduce((sum, { counts }) => sum + counts.pending, 0);
    if (live.length > 0)
      items.push([t.managing.shift, () => show((onClose) => <ShiftDialog {...shift} onClose={onClose} />)]);
    items.push(
      [
        t.managing[campaign.archived ? 'bringBack' : 'archive'],
        retire({ act: 'archive', kind: 'campaign', thing: campaign, pending }),
      ],
      [t.managing.removeCampaign, retire({ act: 'delete', kind: 'campaign', thing: campaign })],
    );
  }
  items.push(
    [t.managing.renameChannel, () => show((onClose) => <RenameChannel channel={channel} onClose={onClose} />)],
    [t.managing.removeChannel, retire({ act: 'delete', kind: 'channel', thing: channel })],
  );
  return <ActionMenu name={t.manage} items={items} />;
}

function RenameChannel({ channel, onClose }: { channel: ChannelRecord; onClose(): void }): JSX.Element {
  const t = useTexts(retiringTexts);
  const { api } = useSession();
  const { id, etag, kind } = channel;
  const [name, setName] = useState(channel.name);
  const title = t.renameOf(channel.name);
  const send = async (): Promise<undefined> =>
    void (await api.call('putChannel', { id, etag, body: { kind, name: name.trim() } }));
  return (
    <ChangeDialog
      title={title}
      verb={t.save}
      disabled={name.trim() === channel.name}
      changeOf={() => ({ what: title, send })}
      onClose={onClose}
    >
      <NameField value={channel.name} onName={setName} />
    </ChangeDialog>
  );
}

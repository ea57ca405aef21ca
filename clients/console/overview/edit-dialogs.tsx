import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { BatchRecord, CampaignRecord } from '../../api/index.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { overviewTexts } from '../text/overview.js';
import { BROWSER_ZONE, localOf, momentOf } from './clock.js';
import {
  CapFields,
  changedCaps,
  changedReviewed,
  eachInTurn,
  FormDialog,
  NameField,
  QuotaSource,
  ReviewedFields,
  type Values,
  ZoneField,
} from './form.js';
import { copyQuotas, freeId } from './saving.js';

// Each dialog keeps the record as it was on opening, and sends only what differs from that.

export function ChannelDialog(props: { onSaved(id: string): Promise<void>; onClose(): void }): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const id = useRef<string>(undefined);
  async function save({ name = '', kind }: Values): Promise<undefined> {
    id.current ??= freeId(name, 'channel', await api.all('listChannels', {}));
    const body = { name: name.trim(), kind: kind as keyof typeof t.kinds };
    await props.onSaved((await api.call('putChannel', { id: id.current, body })).id);
  }
  return (
    <FormDialog title={t.newChannel} verb={t.createChannel} save={save} onClose={props.onClose}>
      <p class="muted">{t.steps.channel.hint}</p>
      <NameField />
      <label>
        {t.kind}
        <select name="kind">
          {Object.entries(t.kinds).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

export function CampaignDialog(props: {
  campaign: CampaignRecord;
  slots: BatchRecord[];
  onClose(): void;
}): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const [{ campaign, slots }] = useState(props);
  const { id, channelId } = campaign;
  const zone = campaign.timeZone ?? BROWSER_ZONE;
  const common = (slots[0]?.reviewedFields ?? []).filter((field) =>
    slots.every(({ reviewedFields }) => reviewedFields.includes(field)),
  );
  const alike = slots.every(({ reviewedFields }) => reviewedFields.length === common.length);

  async function save(values: Values): Promise<undefined> {
    // The API needs a name, and the one from before might undo a colleague's renaming.
    const name = values.name === campaign.name ? (await api.call('getCampaign', { id })).name : (values.name ?? '');
    const timeZone = values.timeZone === campaign.timeZone ? undefined : values.timeZone;
    await api.call('putCampaign', {
      id,
      body: { channelId, name, timeZone, caps: changedCaps(values, campaign.caps) },
    });
    const reviewedFields = slots.length > 0 && changedReviewed(values, common);
    if (reviewedFields)
      await eachInTurn(slots, (slot) => api.call('putBatch', { id: slot.id, body: { reviewedFields } }), t.stoppedAt);
  }
  return (
    <FormDialog title={t.edit(campaign.name)} verb={t.save} save={save} onClose={props.onClose}>
      <div class="fields">
        <NameField value={campaign.name} />
        <ZoneField value={zone} />
      </div>
      <small>{t.zoneHint}</small>
      <CapFields caps={campaign.caps} legend={t.campaignCaps} />
      {slots.length > 0 && <ReviewedFields chosen={common} note={t.forAllSlots(slots.length, alike)} />}
    </FormDialog>
  );
}

const TIMES = ['startsAt', 'endsAt', 'closesAt'] as const;
const NO_CAPS = { total: null, perSeller: null, perProduct: null };

/** Edits `batch`, or adds one. */
export function BatchDialog(props: {
  world: World;
  channelId: string;
  campaignId: string | undefined;
  timeZone: string;
  batch?: BatchRecord;
  onClose(): void;
}): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const { world } = props;
  const [{ batch, channelId, campaignId = '', timeZone }] = useState(props);
  const id = useRef(batch?.id);
  const { caps = NO_CAPS, reviewedFields = [] } = batch ?? {};
  const shown = (time: (typeof TIMES)[number]): string => localOf(batch?.[time] ?? null, timeZone);

  async function save(values: Values): Promise<undefined> {
    const { name = '', source } = values;
    const times = TIMES.filter((time) => values[time] !== shown(time)).map((time) => [
      time,
      values[time] ? momentOf(values[time], timeZone, t.unclearTime) : null,
    ]);
    const body = {
      ...(Object.fromEntries(times) as Partial<Pick<BatchRecord, (typeof TIMES)[number]>>),
      channelId,
      name: name === batch?.name ? undefined : name.trim(),
      campaignId: batch && values.campaignId === campaignId ? undefined : values.campaignId || null,
      caps: changedCaps(values, caps),
      reviewedFields: changedReviewed(values, reviewedFields),
    };
    id.current ??= freeId(name, 'batch', await api.all('listBatches', {}));
    await api.call('putBatch', { id: id.current, body });
    if (source) await copyQuotas(api, source, [id.current]);
  }
  const inChannel = (other: { channelId: string }): boolean => other.channelId === channelId;
  return (
    <FormDialog title={batch ? t.edit(batch.name) : t.addBatch} verb={t.save} save={save} onClose={props.onClose}>
      <div class="fields">
        <NameField value={batch?.name} />
        <label>
          {t.campaign}
          <select name="campaignId">
            <option value="">{t.noCampaign}</option>
            {world.campaigns.filter(inChannel).map((other) => (
              <option key={other.id} value={other.id} selected={other.id === campaignId}>
                {other.name}
              </option>
            ))}
          </select>
        </label>
      </div>
      <div class="fields times">
        {TIMES.map((time) => (
          <label key={time}>
            {t[time]}
            <input type="datetime-local" name={time} defaultValue={shown(time)} />
          </label>
        ))}
      </div>
      <small>
        {t.timesIn(timeZone)} {batch?.state === 'closed' && t.deadlineReopens}
      </small>
      {!batch && <QuotaSource batches={world.batches.filter(inChannel)} />}
      <CapFields caps={caps} legend={t.batchCaps} />
      <ReviewedFields chosen={reviewedFields} />
    </FormDialog>
  );
}

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BatchRecord, CampaignRecord } from '../../api/index.js';
import { NameField, options } from '../parts/fields.js';
import { BROWSER_ZONE, localOf, momentOf } from '../state/clock.js';
import { campaignReviewed, sharedReviewed } from '../state/reviewed.js';
import { useSeen } from '../state/seen.js';
import { useSession, useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { CapFields, changedCaps, eachInTurn, QuotaSource, SaveDialog, type Values, ZoneField } from './form.js';
import { changedReviewed, chosenReviewed, ReviewedFields } from './reviewed-fields.js';
import { copyQuotas, useCreate } from './saving.js';
import { overviewTexts } from './texts.js';

// Each dialog keeps the record as it was on opening, and sends only what differs from that.

export function ChannelDialog(props: {
  world: World;
  onSaved(id: string): Promise<void>;
  onClose(): void;
}): JSX.Element {
  const { api } = useSession();
  const t = useTexts(overviewTexts);
  const create = useCreate('channel', props.world.channels);
  async function save({ name = '', kind }: Values): Promise<undefined> {
    const body = { name: name.trim(), kind: kind as keyof typeof t.kinds };
    await props.onSaved(await create(name, (target) => api.call('putChannel', { ...target, body })));
  }
  return (
    <SaveDialog title={t.newChannel} verb={t.createChannel} save={save} onClose={props.onClose}>
      <p class="muted">{t.steps.channel.hint}</p>
      <NameField />
      <label>
        {t.kind}
        <select name="kind">{options(t.kinds)}</select>
      </label>
    </SaveDialog>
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
  const writeCampaign = useSeen('getCampaign', [campaign]);
  const writeSlot = useSeen('getBatch', slots, zone);
  const common = sharedReviewed(slots);
  const [replacing, setReplacing] = useState(false);

  async function save(values: Values, keepInput: () => void): Promise<undefined> {
    const name = values.name === campaign.name ? undefined : values.name;
    const timeZone = values.timeZone === (campaign.timeZone ?? '') ? undefined : values.timeZone;
    const caps = changedCaps(values, campaign.caps);
    if (name || timeZone || caps) {
      await writeCampaign(id, (seen) =>
        api.call('putCampaign', { id, etag: seen.etag, body: { channelId, name: name ?? seen.name, timeZone, caps } }),
      );
      keepInput();
    }
    const reviewedFields = common ? changedReviewed(values, common) : replacing && chosenReviewed(values);
    if (!reviewedFields) return;
    const put = ({ id, etag }: BatchRecord): Promise<void> =>
      api.call('putBatch', { id, etag, body: { reviewedFields } }).then(keepInput);
    await eachInTurn(slots, (slot) => writeSlot(slot.id, put), t.stoppedAt);
  }
  return (
    <SaveDialog title={t.edit(campaign.name)} verb={t.save} save={save} onClose={props.onClose}>
      <div class="fields">
        <NameField value={campaign.name} />
        <ZoneField value={campaign.timeZone ?? ''} />
      </div>
      <small>{t.zoneHint}</small>
      <CapFields caps={campaign.caps} legend={t.campaignCaps} />
      {slots.length > 0 && !common && (
        <label class="check">
          <input type="checkbox" onChange={({ currentTarget }) => setReplacing(currentTarget.checked)} />
          {t.makeAlike}
        </label>
      )}
      {(common || replacing) && (
        <ReviewedFields
          channelId={channelId}
          chosen={campaignReviewed(slots)}
          note={`${common ? '' : t.startsWithAll} ${t.forAllSlots(slots.length)}`}
        />
      )}
    </SaveDialog>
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
  const create = useCreate('batch', world.batches);
  const write = useSeen('getBatch', batch ? [batch] : [], timeZone);
  const [joining, setJoining] = useState(campaignId);
  const {
    caps = NO_CAPS,
    reviewedFields = campaignReviewed(world.batches.filter((one) => one.campaignId === joining)),
  } = batch ?? {};
  const shown = (time: (typeof TIMES)[number]): string => localOf(batch?.[time] ?? null, timeZone);

  async function save(values: Values, keepInput: () => void): Promise<undefined> {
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
      reviewedFields: batch ? changedReviewed(values, reviewedFields) : chosenReviewed(values),
    };
    if (batch) return void (await write(batch.id, ({ id, etag }) => api.call('putBatch', { id, etag, body })));
    const id = await create(name, (target) => api.call('putBatch', { ...target, body }));
    keepInput();
    if (source) await copyQuotas(api, source, [id]);
  }
  const inChannel = (other: { channelId: string }): boolean => other.channelId === channelId;
  return (
    <SaveDialog title={batch ? t.edit(batch.name) : t.addBatch} verb={t.save} save={save} onClose={props.onClose}>
      <div class="fields">
        <NameField value={batch?.name} />
        <label>
          {t.campaign}
          <select name="campaignId" onChange={({ currentTarget }) => setJoining(currentTarget.value)}>
            <option value="">{t.noCampaign}</option>
            {options(world.campaigns.filter(inChannel), joining)}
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
        {t.timesIn(timeZone)} {t.noDeadline} {batch?.state === 'closed' && t.deadlineReopens}
      </small>
      {!batch && <QuotaSource world={world} channelId={channelId} />}
      <CapFields caps={caps} legend={t.batchCaps} />
      <ReviewedFields key={batch ? '' : joining} channelId={channelId} chosen={reviewedFields} />
    </SaveDialog>
  );
}

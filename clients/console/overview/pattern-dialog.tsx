import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { DEFAULT_REVIEWED_FIELDS, LIMITS } from '../../../shared/contract/fields.js';
import { slotSuffix } from '../../../shared/contract/zones.js';
import type { BatchRecord, CampaignRecord } from '../../api/index.js';
import { conflictTexts } from '../language/conflict.js';
import { NameField, options } from '../parts/fields.js';
import { isRefused } from '../state/changes.js';
import { BROWSER_ZONE, dayName, isPast, localOf } from '../state/clock.js';
import { campaignReviewed, sharedReviewed } from '../state/reviewed.js';
import { explaining } from '../state/seen.js';
import { useSession, useTexts } from '../state/session.js';
import { deadlineOf, WITH_ARCHIVED, type World } from '../state/world.js';
import { CapFields, changedCaps, eachInTurn, QuotaSource, SaveDialog, type Values, ZoneField } from './form.js';
import { type Planned, planSlots } from './pattern.js';
import { chosenReviewed, ReviewedFields } from './reviewed-fields.js';
import { copyQuotas, freeId, useCreate } from './saving.js';
import { overviewTexts } from './texts.js';

const NO_CAPS = { perSeller: null, perProduct: null };
const HOURS = { inputMode: 'decimal', pattern: '[0-9]{1,4}([.][0-9]{1,2})?', required: true } as const;
/** Leaves room in a slot's name for " 12/12 20:00". */
const MAX_STEM_CHARS = LIMITS.chars.name - 12;

/** Creates a campaign with its slots, or adds slots to `campaign`. A start time that has a slot gets no second one. */
export function PatternDialog(props: {
  world: World;
  channelId: string;
  campaign?: CampaignRecord;
  onSaved(campaignId: string): Promise<void>;
  onClose(): void;
}): JSX.Element {
  const { world, campaign } = props;
  const { api } = useSession();
  const t = { ...useTexts(conflictTexts), ...useTexts(overviewTexts) };
  const create = useCreate('campaign', world.all.campaigns);
  const [typed, setTyped] = useState<Values>({ deadline: 'before' });
  const ownId = useRef(campaign?.id);
  const channelId = typed.channelId ?? props.channelId;
  // An operator may be far from the shop, whose other campaigns know its clocks.
  const [usualZone] = useState(
    world.all.campaigns.findLast((other) => other.channelId === channelId && other.timeZone)?.timeZone ?? BROWSER_ZONE,
  );
  const timeZone = typed.timeZone ?? (campaign ? (campaign.timeZone ?? BROWSER_ZONE) : usualZone);
  const known = world.batches.filter(({ campaignId, archived }) => campaignId === campaign?.id && !archived);
  const [before] = useState(known);
  const reviewed = campaignReviewed(before);
  const unusual = !sharedReviewed([{ reviewedFields: reviewed }, { reviewedFields: DEFAULT_REVIEWED_FIELDS }]);

  let plan: Planned[] = [];
  let fault = '';
  try {
    plan = planSlots(typed, timeZone, t);
  } catch (error) {
    fault = (error as Error).message;
  }

  async function saveCampaign(name: string, values: Values): Promise<string> {
    const campaigns = await api.all('listCampaigns', {});
    const twin = campaigns.find((other) => other.channelId === channelId && other.name === name);
    if (twin && twin.id !== ownId.current) throw new Error(t.campaignExists(name));
    const caps = { ...NO_CAPS, ...changedCaps(values, NO_CAPS) };
    return create(name, async (target) => {
      // From here on a campaign of this name may be this dialog's own, even if no reply comes.
      ownId.current = target.id;
      await api.call('putCampaign', { ...target, body: { channelId, name, timeZone, caps } }).catch((error) => {
        if (isRefused(error)) ownId.current = undefined;
        throw error;
      });
    });
  }

  async function save(values: Values, keepInput: () => void): Promise<string> {
    const name = campaign?.name ?? values.name?.trim() ?? '';
    const campaignId = campaign?.id ?? (await saveCampaign(name, values));
    if (!campaign) keepInput();
    const [taken, summary] = await Promise.all([
      api.all('listBatches', WITH_ARCHIVED),
      api.call('getCampaignSummary', { id: campaignId }),
    ]);
    const stem = [...name].slice(0, MAX_STEM_CHARS).join('');
    const slots = plan.map(({ local, ...times }) => {
      const there = summary.batches.find((batch) => startsWith(batch, times));
      const id =
        there?.id ?? freeId(`${campaignId.slice(0, 40)} ${local.replace('T', ' ').replace(':', '')}`, 'slot', taken);
      return { id, there, times, name: stem + slotSuffix(local) };
    });
    const shared = { channelId, campaignId, reviewedFields: chosenReviewed(values) };
    await eachInTurn(
      slots.filter(({ there }) => !there),
      ({ id, name, times }) =>
        api.call('putBatch', { id, etag: null, body: { ...shared, name, ...times } }).then(
          keepInput,
          explaining(async () => `${t.createdSince(name)} ${t.keepSlot}`),
        ),
      t.stoppedAt,
    );
    const bare = slots.filter(({ there }) => !there?.groups.length).map(({ id }) => id);
    if (values.source) await copyQuotas(api, values.source, bare);
    await props.onSaved(campaignId);
    const kept = plan.filter((slot) => before.some((batch) => startsWith(batch, slot))).length;
    return t.slotsReady(name, slots.length - kept, kept);
  }

  return (
    <SaveDialog
      title={campaign ? t.addSlotsTo(campaign.name) : t.newCampaign}
      verb={campaign ? t.addSlots : t.createCampaign}
      disabled={fault !== ''}
      save={save}
      onInput={setTyped}
      onClose={props.onClose}
    >
      {!campaign && (
        <>
          <div class="fields">
            <NameField max={MAX_STEM_CHARS} />
            <ZoneField value={usualZone} />
          </div>
          <label>
            {t.channel}
            <select name="channelId">{options(world.channels, channelId)}</select>
          </label>
        </>
      )}
      <div class="fields">
        <label>
          {t.firstDay}
          <input type="date" name="first" max="9999-12-31" required />
        </label>
        <label>
          {t.lastDay}
          <input type="date" name="last" max="9999-12-31" />
        </label>
        <label>
          {t.length}
          <input {...HOURS} name="length" pattern={`(?![0.]*$)${HOURS.pattern}`} defaultValue="2" />
        </label>
      </div>
      <label>
        {t.hours}
        <input name="hours" required pattern=".*\p{Nd}.*" autoComplete="off" placeholder="00:00, 12:00, 20:00" />
      </label>
      <div class="fields">
        <label>
          {t.deadline}
          <select name="deadline">{options(t.deadlines)}</select>
        </label>
        {typed.deadline === 'before' && (
          <label>
            {t.hoursBefore}
            <input {...HOURS} name="before" defaultValue="24" />
          </label>
        )}
        {typed.deadline === 'fixed' && (
          <label>
            {t.closesAt}
            <input type="datetime-local" name="closesAt" required />
          </label>
        )}
      </div>
      <QuotaSource key={channelId} world={world} channelId={channelId} />
      <details open={unusual}>
        <summary>{campaign ? t.reviewedFields : t.capsAndFields}</summary>
        {!campaign && <CapFields caps={NO_CAPS} legend={t.campaignCaps} />}
        <ReviewedFields channelId={channelId} chosen={reviewed} />
      </details>
      <div class="preview" aria-live="polite">
        {fault ? (
          <span class="outcome refused">{fault}</span>
        ) : (
          <Preview plan={plan} known={known} timeZone={timeZone} />
        )}
      </div>
    </SaveDialog>
  );
}

const startsWith = (batch: { startsAt: string | null }, { startsAt }: { startsAt: string }): boolean =>
  Date.parse(batch.startsAt ?? '') === Date.parse(startsAt);

/** The slots that will be created. Those that are there already are shown with the times that they have, and keep. */
function Preview({ plan, known, timeZone }: { plan: Planned[]; known: BatchRecord[]; timeZone: string }): JSX.Element {
  const t = useTexts(overviewTexts);
  if (plan.length === 0) return <span class="muted">{t.previewHint}</span>;
  const fresh = plan.filter((slot) => !known.some((batch) => startsWith(batch, slot)));
  const kept = known.filter((batch) => plan.some((slot) => startsWith(batch, slot)));
  const late = fresh.filter((slot) => isPast(deadlineOf(slot))).length;

  function byDay(slots: Pick<BatchRecord, 'startsAt' | 'endsAt'>[]): JSX.Element[] {
    const days = new Map<string, string[]>();
    for (const { startsAt, endsAt } of slots) {
      const [day = '', from] = localOf(startsAt, timeZone).split('T');
      const span = [from, localOf(endsAt, timeZone).slice(11)].filter(Boolean).join('–');
      days.set(day, [...(days.get(day) ?? []), span]);
    }
    return [...days.keys()].sort().map((day) => (
      <small key={day}>
        <b>{dayName(day, t.locale)}</b> {days.get(day)?.sort().join(', ')}
      </small>
    ));
  }
  const [first] = fresh;
  const days = byDay(fresh);
  return (
    <>
      <strong>{first ? t.preview(fresh.length, days.length, timeZone) : t.noNewSlot}</strong>
      {first && <span>{t.firstDeadline(localOf(deadlineOf(first), timeZone).replace('T', ' '))}</span>}
      {late > 0 && <span class="outcome open">{t.bornClosed(late)}</span>}
      {days}
      {kept.length > 0 && <span class="outcome open">{t.slotsKept(kept.length)}</span>}
      {byDay(kept)}
    </>
  );
}

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BatchRecord, CampaignRecord } from '../../api/index.js';
import { ChangeDialog } from '../parts/change-dialog.js';
import { retiringTexts } from '../retiring/texts.js';
import { dayName, localOf } from '../state/clock.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import { inFormWords } from './refusals.js';
import { overviewTexts } from './texts.js';

/** `slots` are those that can move. */
export function ShiftDialog(props: {
  campaign: CampaignRecord;
  slots: BatchRecord[];
  timeZone: string;
  onClose(): void;
}): JSX.Element {
  const { campaign, slots, timeZone, onClose } = props;
  const t = useTexts(retiringTexts);
  const words = useTexts(overviewTexts);
  const refuse = (error: Error): Promise<never> => Promise.reject(inFormWords(error, words));
  const { api } = useSession();
  const [day, setDay] = useState('');
  const [to, setTo] = useState('');
  const days = [...new Set(slots.map(({ startsAt }) => localOf(startsAt, timeZone).slice(0, 10)))];
  const { id } = campaign;
  const body = { day: day || undefined, to, timeZone };
  const { data, error } = useLoaded(
    ['shift', id, body],
    (signal) => api.call('shiftCampaign', { id, body: { ...body, dryRun: true }, signal }).catch(refuse),
    // While a year is being typed, the field holds dates such as 0020-12-12.
    { enabled: to >= '1000', once: true },
  );
  const title = t.shiftOf(campaign.name);
  const send = async (key: string): Promise<undefined> =>
    void (await api.call('shiftCampaign', { id, body, key }).catch(refuse));
  const shown = (iso: string | null): string => localOf(iso, timeZone).replace('T', ' ');

  return (
    <ChangeDialog
      title={title}
      verb={t.shiftVerb}
      disabled={!data?.days}
      changeOf={() => ({ what: title, send })}
      onClose={onClose}
    >
      <label>
        {t.shiftWhat}
        <select value={day} onChange={({ currentTarget }) => setDay(currentTarget.value)}>
          <option value="">{t.wholeCampaign}</option>
          {days.map((one) => (
            <option key={one} value={one}>
              {dayName(one, t.locale)}
            </option>
          ))}
        </select>
      </label>
      <label>
        {day ? t.newDay : t.newFirstDay}
        <input type="date" max="9999-12-31" required onInput={({ currentTarget }) => setTo(currentTarget.value)} />
      </label>
      <small>{t.shiftHint}</small>
      <div aria-live="polite">
        {error && <p class="outcome refused">{error.message}</p>}
        {data && <strong>{data.days === 0 ? t.alreadyThere : t.shiftPreview(data.batches.length, data.days)}</strong>}
      </div>
      <ul class="affected">
        {data?.batches.map(({ before, after }) => (
          <li key={after.id}>
            <span>
              <bdi>{after.name}</bdi>{' '}
              {before.state !== after.state && <span class="outcome open">{t.becomes[after.state]}</span>}
            </span>
            <small>{shown(after.startsAt)}</small>
          </li>
        ))}
      </ul>
    </ChangeDialog>
  );
}

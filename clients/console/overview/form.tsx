import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { ApiError, type BatchRecord } from '../../api/index.js';
import { FormDialog, type FormProps } from '../parts/dialog.js';
import { options, WHOLE_NUMBER } from '../parts/fields.js';
import { change, useNotices } from '../state/changes.js';
import { startOf } from '../state/clock.js';
import { useTexts } from '../state/session.js';
import type { World } from '../state/world.js';
import { inFormWords } from './refusals.js';
import { overviewTexts } from './texts.js';

export type Values = Record<string, string>;
const valuesOf = (form: FormData): Values => Object.fromEntries(form) as Values;

/**
 * Stays open, with its input, until `save` has succeeded. `save` must be safe to run again. Once a try has broken off,
 * or has called `keepInput` after storing a part, the input is frozen: `save` sends what differs from before.
 */
export function SaveDialog(
  props: FormProps & {
    save(values: Values, keepInput: () => void): Promise<string | undefined>;
    onInput?(values: Values): void;
  },
): JSX.Element {
  const t = useTexts(overviewTexts);
  const notices = useNotices();
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState('');
  const [frozen, setFrozen] = useState(false);
  const lastTry = useRef('');

  async function submit(form: FormData): Promise<void> {
    if (busy) return;
    // This try takes the place of the last, and takes over its doubt.
    const last = notices.findLast(({ what, state }) => what === lastTry.current && state !== 'working');
    const inDoubt = last?.state === 'unknown';
    last?.dismiss();
    const values = valuesOf(form);
    lastTry.current =
      values.name && !props.title.includes(values.name) ? `${props.title}: ${values.name}` : props.title;
    setBusy(true);
    setFault('');
    // The notices are behind the dialog, so the cause is shown here too.
    const send = (): Promise<string | undefined> =>
      props
        .save(values, () => setFrozen(true))
        .catch((error: Error) => {
          const brokenOff = error instanceof ApiError && !error.refused;
          const unknown = brokenOff && (inDoubt || error.mayHaveApplied);
          if (brokenOff) setFrozen(true);
          setFault(unknown ? t.maybeDone : `${inDoubt ? t.earlierTry : ''} ${inFormWords(error, t).message}`);
          throw error;
        });
    const done = await change({ what: lastTry.current, send }, inDoubt);
    setBusy(false);
    if (done) props.onClose();
  }

  return (
    <FormDialog
      {...props}
      kind="plan-form"
      busy={busy}
      begun={frozen}
      disabled={busy || props.disabled}
      onSubmit={submit}
      onInput={(form) => props.onInput?.(valuesOf(form))}
    >
      <div class="input" inert={frozen || busy}>
        {props.children}
      </div>
      {fault && (
        <p class="notice" role="alert">
          {fault}
        </p>
      )}
    </FormDialog>
  );
}

/** Throws an error that says how far a change of many slots came, and keeps what `change` needs to know of it. */
export async function eachInTurn<Item extends { name: string }>(
  items: Item[],
  act: (item: Item) => Promise<unknown>,
  stoppedAt: (name: string, done: number, all: number) => string,
): Promise<void> {
  for (const [done, item] of items.entries()) {
    await act(item).catch((error: Error) => {
      if (items.length > 1) error.message = `${stoppedAt(item.name, done, items.length)} ${error.message}`;
      throw error;
    });
  }
}

/** An empty `value` is a campaign that has no zone, and keeps none unless one is chosen. */
export function ZoneField({ value }: { value: string }): JSX.Element {
  const t = useTexts(overviewTexts);
  return (
    <label>
      {t.timeZone}
      <select name="timeZone">
        {[...new Set([value, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort().map((zone) => (
          <option key={zone} value={zone} selected={zone === value}>
            {zone.replaceAll('_', ' ') || t.noZone}
          </option>
        ))}
      </select>
    </label>
  );
}

export function QuotaSource({ world, channelId }: { world: World; channelId: string }): JSX.Element | null {
  const t = useTexts(overviewTexts);
  const batches = world.batches.filter((batch) => batch.channelId === channelId);
  if (batches.length === 0) return null;
  return (
    <label>
      {t.copyQuotas}
      <select name="source">
        <option value="">{t.copyNone}</option>
        {[...new Set(batches.map(({ campaignId }) => campaignId))].map((id) => {
          const campaign = world.all.campaigns.find((one) => one.id === id);
          const dated = (batch: BatchRecord): string =>
            [startOf(batch, campaign?.timeZone, t.locale), batch.name].filter(Boolean).join(' · ');
          const own = batches.filter(({ campaignId }) => campaignId === id);
          return (
            <optgroup key={id} label={campaign?.name ?? t.looseBatches}>
              {options(own.map((batch) => ({ id: batch.id, name: dated(batch) })))}
            </optgroup>
          );
        })}
      </select>
    </label>
  );
}

type Caps = Partial<BatchRecord['caps']>;
const capNames = (caps: Caps): (keyof Caps)[] => Object.keys(caps) as (keyof Caps)[];

export function CapFields({ caps, legend }: { caps: Caps; legend: string }): JSX.Element {
  const t = useTexts(overviewTexts);
  return (
    <fieldset>
      <legend>{legend}</legend>
      {capNames(caps).map((cap) => (
        <label key={cap}>
          {t.caps[cap]}
          <input {...WHOLE_NUMBER} name={cap} placeholder={t.noCap} defaultValue={String(caps[cap] ?? '')} />
        </label>
      ))}
    </fieldset>
  );
}

export function changedCaps(values: Values, before: Caps): Caps | undefined {
  const changed = capNames(before)
    .map((cap) => [cap, values[cap] ? Number(values[cap]) : null] as const)
    .filter(([cap, limit]) => limit !== before[cap]);
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

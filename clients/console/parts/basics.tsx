import type { ComponentChildren, JSX } from 'preact';
import { useTexts } from '../state/session.js';

type Children = { children?: ComponentChildren };

/** `label` names it for a screen reader, where many rows have a button with the same text. */
export function Button(
  props: Children & { onClick?(event: MouseEvent): void; kind?: string; label?: string; disabled?: boolean },
): JSX.Element {
  const { kind, label, ...rest } = props;
  return <button type={props.onClick ? 'button' : 'submit'} class={kind} aria-label={label} {...rest} />;
}

export function Empty({ title, children }: Children & { title: string }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** `scale` is what the full width stands for, and `coming` is drawn after the part that is used. */
export function Bar(props: {
  label: string;
  value: number;
  max: number;
  scale?: number;
  coming?: number;
}): JSX.Element {
  const { label, value, max, scale = max, coming = 0 } = props;
  const share = (part: number, whole: number): { width: string } => ({
    width: `${whole === 0 ? 0 : (part / whole) * 100}%`,
  });
  return (
    <div
      class={value >= max ? 'bar full' : 'bar'}
      style={scale === max ? undefined : share(max, scale)}
      role="img"
      aria-label={label}
    >
      <span style={share(value, max)} />
      <span class="coming" style={share(Math.min(coming, max - value), max)} />
    </div>
  );
}

export const figure = (value: string | number | null | undefined, locale: string): string =>
  value?.toLocaleString(locale, { maximumFractionDigits: 20 }) ?? '–';

/** A moment or a span. In a campaign's `timeZone`, which may not be the reader's, the zone is named. */
export function Time({ iso, until, timeZone }: { iso: string; until?: string | null; timeZone?: string }): JSX.Element {
  const t = useTexts();
  const format = new Intl.DateTimeFormat(t.locale, {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZone,
    timeZoneName: 'short',
  });
  return (
    <time dateTime={iso}>
      {until ? format.formatRange(new Date(iso), new Date(until)) : format.format(new Date(iso))}
    </time>
  );
}

/** For `onSubmit`: the page must not navigate. */
export function submitting(act: (form: FormData) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    act(new FormData(event.currentTarget as HTMLFormElement));
  };
}

/** Ignores the second half of a double click, which may land here after the first has changed the page. */
export function Dismiss({ onClick }: { onClick(): void }): JSX.Element {
  const t = useTexts();
  return (
    <Button kind="quiet" onClick={({ detail }) => detail < 2 && onClick()}>
      {t.dismiss}
    </Button>
  );
}

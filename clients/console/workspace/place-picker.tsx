import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Empty } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { slotTime } from '../state/clock.js';
import { towards } from '../state/place.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { type Props, useMatches } from './place-rows.js';
import { placeTexts } from './texts.js';

const MAX_ROWS = 700;

export function PlacePicker({ world, place, level }: Props): JSX.Element {
  const t = useTexts(placeTexts);
  const [open, setOpen] = useState(false);
  const { channel, campaign, batch } = place;
  const trail = [
    channel?.name,
    level !== 'channel' && campaign?.name,
    level === 'batch' && batch && (slotTime(batch, campaign, t.locale) || batch.name),
  ].filter(Boolean);
  return (
    <div class="place">
      <button type="button" class="unfolds" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {(trail.length > 0 ? trail : [t.choose[level]]).map((part, index) => (
          <bdi key={index}>{part}</bdi>
        ))}
      </button>
      {open && <Choices {...{ world, place, level }} onClose={() => setOpen(false)} />}
    </div>
  );
}

function Choices({ onClose, ...props }: Props & { onClose(): void }): JSX.Element {
  const { place, level } = props;
  const t = useTexts(placeTexts);
  const { href } = useView();
  const [search, setSearch] = useState('');
  const box = useRef<HTMLDivElement>(null);
  const { rows, best } = useMatches(props, search);
  const here = (['batch', 'campaign', 'channel'] as const).find(
    (each, at, levels) => at >= levels.indexOf(level) && place[each],
  );
  useEffect(() => box.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }), []);

  function onKeyDown(event: KeyboardEvent): void {
    const stops = [...(box.current?.querySelectorAll<HTMLElement>('input, a') ?? [])];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || (event.key === 'Enter' && at === 0))) return;
    event.preventDefault();
    if (step) stops[at + step]?.focus();
    else if (best) stops[rows.indexOf(best) + 1]?.click();
  }

  return (
    <Dialog title={t.choose[level]} onClose={onClose}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the field and the links in it */}
      <div class="places" ref={box} onKeyDown={onKeyDown}>
        <input
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <ul>
          {rows.slice(0, MAX_ROWS).map((row) => (
            <li key={`${row.level}/${row.id}`}>
              <a
                href={href({
                  ...towards(row.level, row.id),
                  ...(row.channelId !== place.channel?.id && { group: '' }),
                })}
                class={`of-${row.level}`}
                aria-current={row.level === here && row.id === place[row.level]?.id}
                onClick={onClose}
              >
                <bdi>{row.name}</bdi> {row.badge && <span class="badge">{row.badge}</span>} <small>{row.when}</small>
              </a>
            </li>
          ))}
        </ul>
        {rows.length > MAX_ROWS && <p class="muted">{t.narrow}</p>}
        {rows.length === 0 && (
          <Empty title={t.noPlace}>
            <Button onClick={() => setSearch('')}>{t.all}</Button>
          </Empty>
        )}
      </div>
    </Dialog>
  );
}

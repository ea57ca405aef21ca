import { type ComponentChildren, createContext, createPortal, type JSX } from 'preact';
import { useContext, useId, useLayoutEffect, useState } from 'preact/hooks';
import { n, translated } from '../language/translated.js';
import { useTexts } from '../state/session.js';

const texts = translated(
  {
    unfold: (count: number) => `Show all ${n(count)} notices`,
    fold: 'Show only the latest',
    troubles: (count: number) => `${n(count)} ${count === 1 ? 'needs' : 'need'} attention`,
  },
  {
    unfold: (count) => `顯示全部 ${n(count)} 則通知`,
    fold: '只顯示最新的通知',
    troubles: (count) => `${n(count)} 則需要處理`,
  },
);

/** How many notes a wide screen shows unfolded. A narrow one shows one. */
const ROOM = 3;

/** `trouble` is whatever was refused, has failed or is not known. */
export type Standing = 'working' | 'done' | 'trouble';

/** The one that changed last comes first. */
type Entries = { id: string; standing: Standing }[];

const NotesContext = createContext<[Entries, (update: (all: Entries) => Entries) => void]>(undefined as never);

/** The strip at the foot of every view: notes on what was sent, and under them the view's own buttons. */
export function Dock({ children }: { children: ComponentChildren }): JSX.Element {
  const t = useTexts(texts);
  const [entries, setEntries] = useState<Entries>([]);
  const [unfolded, setUnfolded] = useState(false);
  const several = entries.length > 1;
  useLayoutEffect(() => setUnfolded(false), [several]);
  const troubles = entries.filter(({ standing }) => standing === 'trouble').length;
  // The region stays in the page, so that screen readers announce what comes into it.
  return (
    <div class="dock" ref={publishHeight}>
      {several && (
        <button
          type="button"
          class={entries.length > ROOM ? 'all-notes' : 'all-notes few'}
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? t.fold : t.unfold(entries.length)}{' '}
          {troubles > 0 && <span class="badge rejected">{t.troubles(troubles)}</span>}
        </button>
      )}
      <div role="status" class={unfolded ? 'notes' : 'notes folded'}>
        <NotesContext.Provider value={[entries, setEntries]}>{children}</NotesContext.Provider>
      </div>
      <div ref={attach} />
    </div>
  );
}

/** One note of the dock. If it is done, it calls `onGiveWay` once the user begins something else. */
export function Note(props: { standing: Standing; onGiveWay?(): void; children: ComponentChildren }): JSX.Element {
  const { standing, onGiveWay, children } = props;
  const id = useId();
  const [entries, setEntries] = useContext(NotesContext);
  useLayoutEffect(() => {
    setEntries((all) => [{ id, standing }, ...all]);
    return () => setEntries((all) => all.filter((entry) => entry.id !== id));
  }, [standing]);
  const age = entries.findIndex((entry) => entry.id === id);
  const outdated =
    entries[age]?.standing === 'done' && entries.slice(0, age).some((newer) => newer.standing === 'working');
  useLayoutEffect(() => void (outdated && onGiveWay?.()), [outdated]);
  return (
    <div class="progress" data-standing={standing} data-age={age >= ROOM ? 'old' : age > 0 ? 'recent' : undefined}>
      {children}
    </div>
  );
}

/** Keeps its height in `--dock-height`, for whatever must stay clear of it. */
function publishHeight(dock: HTMLDivElement | null): (() => void) | undefined {
  if (!dock) return;
  const { style } = document.documentElement;
  const observer = new ResizeObserver(() => style.setProperty('--dock-height', `${dock.offsetHeight}px`));
  observer.observe(dock);
  return () => observer.disconnect();
}

const viewsSlot = document.createElement('div');
const attach = (slot: HTMLElement | null): void => slot?.append(viewsSlot);

export const InDock = ({ children }: { children: JSX.Element }): JSX.Element => createPortal(children, viewsSlot);

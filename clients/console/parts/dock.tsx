import { type ComponentChildren, createPortal, type JSX } from 'preact';

/** The strip at the foot of every view: notes on what was sent, and under them the view's own buttons. */
export function Dock({ children }: { children: ComponentChildren }): JSX.Element {
  // The region stays in the page, so that screen readers announce what comes into it.
  return (
    <div class="dock" ref={publishHeight}>
      <div role="status" class="notes">
        {children}
      </div>
      <div ref={attach} />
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

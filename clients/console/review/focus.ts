import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';

const GAP_PX = 8;

/** Puts the focus back on the row that last had it. */
export function focusList(): void {
  (
    document.querySelector<HTMLElement>('.applications [data-last]') ??
    document.querySelector<HTMLElement>('.applications input') ??
    document.querySelector<HTMLElement>('.filters input')
  )?.focus({ preventScroll: true });
}

/** Gives a function to call on leaving `page` for another. That one's first row gets the focus when it has come. */
export function useFocusOnArrival(page: unknown): () => void {
  const leaving = useRef(false);
  useLayoutEffect(() => {
    if (!page || !leaving.current) return;
    leaving.current = false;
    // The user has gone on to something else meanwhile.
    if (document.activeElement?.matches('[type=search], select, dialog *')) return;
    const first = document.querySelector<HTMLElement>('.applications tbody :is(input, button)');
    (first ?? document.querySelector<HTMLElement>('.filters input'))?.focus({ preventScroll: true });
    const top = document.querySelector('.filters')?.getBoundingClientRect().top ?? 0;
    scrollBy(0, Math.min(0, top - edges().top));
    showFocusedRow();
  }, [page]);
  return () => {
    leaving.current = true;
  };
}

/** The part of the window that neither the meter nor the dock covers. */
function edges(): { top: number; bottom: number } {
  const meter = document.querySelector('div.meter')?.clientHeight ?? 0;
  const dock = document.querySelector('.dock')?.getBoundingClientRect().top ?? innerHeight;
  return { top: meter + GAP_PX, bottom: Math.min(dock, innerHeight) - GAP_PX };
}

/** Only for the keyboard: a row must not move under a pointer. Of a row that is too tall, the top is shown. */
function showFocusedRow(): void {
  const row = document.querySelector('.applications tbody tr:has(:focus-visible)')?.getBoundingClientRect();
  if (!row) return;
  const { top, bottom } = edges();
  scrollBy(0, Math.min(row.top - top, Math.max(0, row.bottom - bottom)));
}

/** The browser takes a row under the dock for visible, and the dock grows with every note. */
export function useRowInSight(body: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const observer = new ResizeObserver(showFocusedRow);
    observer.observe(document.querySelector('.dock') as Element);
    // After the browser's own scrolling.
    body.current?.addEventListener('focusin', () => requestAnimationFrame(showFocusedRow));
    return () => observer.disconnect();
  }, []);
}

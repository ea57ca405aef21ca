import type { ComponentChildren, JSX } from 'preact';
import { useTexts } from '../state/session.js';
import { Button } from './basics.js';

interface Props {
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
  /** Goes between the buttons, and `children` before them. */
  page?: string;
  children?: ComponentChildren;
}

export function Pager({ previous, next, page, children }: Props): JSX.Element {
  const t = useTexts();
  return (
    <div class="pager">
      {children}
      <Button disabled={!previous} onClick={() => previous?.()}>
        {t.previous}
      </Button>
      {page}
      <Button disabled={!next} onClick={() => next?.()}>
        {t.next}
      </Button>
    </div>
  );
}

/** For a list that keeps the `cursors` that led to its page. A single page has no pager. */
export function CursorPager(props: {
  cursors: string[];
  next?: string | null;
  onTurn(cursors: string[]): void;
}): JSX.Element | null {
  const { cursors, next, onTurn } = props;
  const back = cursors.length > 0 ? () => onTurn(cursors.slice(0, -1)) : undefined;
  const forth = next ? () => onTurn([...cursors, next]) : undefined;
  return back || forth ? <Pager previous={back} next={forth} /> : null;
}

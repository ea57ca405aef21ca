import type { ComponentChildren, JSX } from 'preact';
import { Button } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import { reviewTexts } from './texts.js';
import type { Rows } from './use-rows.js';

export function Pager({
  rows: { number, previous, next },
  children,
}: {
  rows: Rows;
  children?: ComponentChildren;
}): JSX.Element {
  const t = useTexts(reviewTexts);
  return (
    <div class="pager">
      {children}
      <Button disabled={!previous} onClick={() => previous?.()}>
        {t.previous}
      </Button>
      {t.page(number)}
      <Button disabled={!next} onClick={() => next?.()}>
        {t.next}
      </Button>
    </div>
  );
}

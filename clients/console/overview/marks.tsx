import type { JSX } from 'preact';
import { n } from '../language/translated.js';
import { useTexts } from '../state/session.js';
import { MARKS, type Mark, marksOf, type Tally } from './tally.js';
import { overviewTexts } from './texts.js';

type Texts = typeof overviewTexts.en;

/** What each of the tally's marks says, such as "3 unfilled". */
export function markTexts(tally: Tally, t: Texts): [Mark, string][] {
  const { extra, unfilled, surelyUnfilled } = tally;
  const range = surelyUnfilled < unfilled ? `${n(surelyUnfilled)}–${n(unfilled)}` : n(unfilled);
  const figures = { full: '', extra: n(extra), unfilled: range };
  return marksOf(tally).map((mark) => [mark, t.marks[mark].said(figures[mark])]);
}

export function Marks({ said }: { said: [Mark, string][] }): JSX.Element {
  return (
    <span class="marks">
      {said.map(([mark, text]) => (
        <small key={mark} data-mark={mark}>
          {text}
        </small>
      ))}
    </span>
  );
}

/** The key to the marks, whose buttons also keep only the groups that have one. */
export function Legend({ only, onChoose }: { only: string; onChoose(mark: string): void }): JSX.Element {
  const t = useTexts(overviewTexts);
  return (
    <fieldset class="legend" aria-label={t.showOnly}>
      {MARKS.map((mark) => (
        <button
          key={mark}
          type="button"
          data-mark={mark}
          aria-pressed={mark === only}
          onClick={() => onChoose(mark === only ? '' : mark)}
        >
          <b>{t.marks[mark].name}</b> <small>{t.marks[mark].means}</small>
        </button>
      ))}
    </fieldset>
  );
}

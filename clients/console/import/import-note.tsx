import type { JSX } from 'preact';
import { Dismiss } from '../parts/basics.js';
import { Note } from '../parts/dock.js';
import { sheetTexts } from '../sheets/texts.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { dismissImport, useImport } from './import-state.js';

const TONES = { storing: 'same', stored: 'done', stopped: 'refused' };
const STANDINGS = { storing: 'working', stored: 'done', stopped: 'trouble' } as const;

/** Follows an import from the other views. It never gives way, since its report holds the way back. */
export function ImportNote(): JSX.Element | null {
  const t = useTexts(sheetTexts);
  const { href } = useView();
  const { run, unfinished } = useImport();
  const real = run?.dryRun ? undefined : run;
  if (!real && !unfinished) return null;
  const state = !real || real.failure ? 'stopped' : real.result ? 'stored' : 'storing';
  return (
    <Note standing={STANDINGS[state]}>
      <div class="said">
        <strong>{real?.what ?? unfinished}</strong>
        <span class={`outcome ${TONES[state]}`}>{t.importStates[state]}</span>
      </div>
      <div class="replies">
        <a href={href({ view: 'import' })}>{t.showImport}</a>
        {state !== 'storing' && <Dismiss onClick={dismissImport} />}
      </div>
    </Note>
  );
}

import type { JSX } from 'preact';
import { useNotices } from '../state/changes.js';
import { useTexts } from '../state/session.js';
import { Button, Dismiss } from './basics.js';

const TONES = { working: 'same', done: 'done', refused: 'refused', failed: 'refused', unknown: 'open' };

/** What became of each change. One that failed stays, in every view, until it is retried or dismissed. */
export function Notices(): JSX.Element {
  const t = useTexts();
  const verdicts = { working: t.working, done: '', refused: t.notDone, failed: t.notDone, unknown: t.maybeDone };
  return (
    <>
      {useNotices().map(({ id, what, state, message, retry, dismiss }) => (
        <div key={id} class="progress">
          {!(state === 'done' && message) && <strong>{what}</strong>}
          <span class={`outcome ${TONES[state]}`}>
            {verdicts[state]} {state !== 'unknown' && (message ?? (state === 'done' && '✓'))}
          </span>
          {(state === 'failed' || state === 'unknown') && (
            <Button kind="primary" onClick={retry}>
              {t.retry}
            </Button>
          )}
          {state !== 'working' && <Dismiss onClick={dismiss} />}
        </div>
      ))}
    </>
  );
}

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button, Dismiss } from '../parts/basics.js';
import { BatchLink } from '../parts/batch-link.js';
import { Note } from '../parts/dock.js';
import { useNotices } from '../state/changes.js';
import { useTexts } from '../state/session.js';

const TONES = { working: 'same', done: 'done', refused: 'refused', failed: 'refused', unknown: 'open' };

/** What became of each change. One that failed stays, in every view, until it is retried or dismissed. */
export function Notices(): JSX.Element {
  const t = useTexts();
  const notices = useNotices();
  const unsettled = notices.some(({ state }) => state === 'working' || state === 'unknown');
  // A reload would cut a change short, or lose the key under which it is safe to try again.
  useEffect(() => {
    const ask = (event: Event): void => event.preventDefault();
    if (unsettled) addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [unsettled]);
  const verdicts = { working: t.working, done: '', refused: t.notDone, failed: t.notDone, unknown: t.maybeDone };
  return (
    <>
      {notices.map(({ id, what, batchId, state, message, final, retry, dismiss }) => (
        <Note key={id} standing={state === 'working' || state === 'done' ? state : 'trouble'} onGiveWay={dismiss}>
          <div class="said">
            {batchId && <BatchLink id={batchId} />}
            {!(state === 'done' && message) && <strong>{what}</strong>}
            <span class={`outcome ${TONES[state]}`}>
              {state === 'unknown' && final ? t.earlierTry : verdicts[state]}{' '}
              {(state !== 'unknown' || final) && (message ?? (state === 'done' && '✓'))}
            </span>
          </div>
          <div class="replies">
            {(state === 'failed' || state === 'unknown') && !final && (
              <Button kind="primary" onClick={retry}>
                {t.retry}
              </Button>
            )}
            {state !== 'working' && <Dismiss onClick={dismiss} />}
          </div>
        </Note>
      ))}
    </>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Action } from '../../../shared/contract/command.js';
import { useTexts } from '../state/session.js';
import { reviewTexts } from '../text/review.js';
import { Button, Dialog, submitting } from './basics.js';
import { limitLength } from './limit-length.js';

const MAX_REASON_CHARS = 1_000;

interface Props {
  count: number;
  /** How many of them are not on the page. */
  elsewhere: number;
  forecast: string | undefined;
  disabled: boolean;
  children: ComponentChildren;
  onAct(action: Action, reason?: string): void;
}

export function ActionBar({ count, elsewhere, forecast, disabled, children, onAct }: Props): JSX.Element {
  const t = useTexts(reviewTexts);
  const [asking, setAsking] = useState<'reject' | 'revoke'>();
  const close = (): void => setAsking(undefined);
  function undo(): void {
    close();
    onAct('revoke');
  }
  const reject = submitting((form) => {
    close();
    onAct('reject', String(form.get('reason')));
  });

  return (
    <section class="actions" aria-label={t.selection}>
      <strong>{t.selected(count)}</strong>
      <span class="forecast" aria-live="polite">
        {forecast}
      </span>
      {elsewhere > 0 && <span class="muted">{t.elsewhere(elsewhere)}</span>}
      {children}
      <span class="verbs">
        <Button disabled={disabled} onClick={() => (count > 1 || elsewhere > 0 ? setAsking('revoke') : undo())}>
          {t.actions.revoke}
        </Button>
        <Button disabled={disabled} onClick={() => setAsking('reject')}>
          {t.actions.reject}
        </Button>
        <Button kind="primary" disabled={disabled} onClick={() => onAct('approve')}>
          {t.actions.approve}
        </Button>
      </span>
      {asking === 'revoke' && (
        <Dialog title={t.undoTitle(count)} onClose={close}>
          <p>{t.undoHint}</p>
          <footer>
            <Button onClick={close}>{t.cancel}</Button>
            <Button kind="danger" onClick={undo}>
              {t.actions.revoke}
            </Button>
          </footer>
        </Dialog>
      )}
      {asking === 'reject' && (
        <Dialog title={t.rejectTitle(count)} onClose={close}>
          <form onSubmit={reject}>
            <label>
              {t.reason}
              <textarea
                name="reason"
                required
                rows={3}
                onInput={(event) => limitLength(event.currentTarget, MAX_REASON_CHARS)}
              />
            </label>
            <footer>
              <Button onClick={close}>{t.cancel}</Button>
              <Button kind="danger">{t.actions.reject}</Button>
            </footer>
          </form>
        </Dialog>
      )}
    </section>
  );
}

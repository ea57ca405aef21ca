import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Action } from '../../../shared/contract/command.js';
import { Button } from '../parts/basics.js';
import { FormDialog } from '../parts/dialog.js';
import { ReasonField } from '../parts/reason-field.js';
import { useTexts } from '../state/session.js';
import { useKept } from '../state/use-kept.js';
import type { Sale } from '../state/world.js';
import { reviewTexts } from './texts.js';
import { Successors } from './undo.js';
import { useRequests } from './use-requests.js';
import type { Tick } from './use-selection.js';
import { WaitingAmong } from './waiting-parts.js';

interface Props {
  sale: Sale;
  ticks: Tick[];
  /** How many of them are not on the page. */
  elsewhere: number;
  /** Goes after the forecast. */
  unfit: ComponentChildren;
  forecast: ComponentChildren;
  /** The button that approves with the waiting list, if some have no room. */
  listing: ComponentChildren;
  /** Tells apart the users and batches of one tab. */
  name: string;
  disabled: boolean;
  children: ComponentChildren;
  /** Takes the place of the plain button. */
  approve?: ComponentChildren;
  onAct(action: Action, reason?: string): void;
}

export function ActionBar({
  sale,
  ticks,
  elsewhere,
  unfit,
  forecast,
  listing,
  name,
  disabled,
  children,
  approve,
  onAct,
}: Props): JSX.Element {
  const t = useTexts(reviewTexts);
  const { reasonFor } = useRequests();
  const count = ticks.length;
  // Kept, so that an expired sign-in loses no words.
  const [{ asking, reason }, setDraft] = useKept<{ asking?: 'reject' | 'revoke'; reason: string }>(`draft.${name}`, {
    reason: '',
  });
  // One row is undone unasked if nothing waits for its place. The dialog holds the selection still until that is known.
  const [unasked, setUnasked] = useState(false);
  const close = (): void => setDraft({ reason: '' });
  function undo(): void {
    close();
    onAct('revoke');
  }
  function askToUndo(): void {
    setUnasked(count === 1 && elsewhere === 0);
    setDraft({ asking: 'revoke', reason });
  }
  function reject(): void {
    close();
    onAct('reject', reason.trim());
  }

  return (
    <section class="actions" aria-label={t.selection}>
      <strong>{t.selected(count)}</strong>
      <div class="outlook">
        <span class="forecast" aria-live="polite">
          {forecast}
        </span>{' '}
        {unfit}
      </div>
      {elsewhere > 0 && <span class="muted">{t.elsewhere(elsewhere)}</span>}
      {children}
      <span class="verbs">
        {/* First, since it comes late and must not push Approve from under the pointer. */}
        {listing}
        <Button disabled={disabled} onClick={askToUndo}>
          {t.actions.revoke}
        </Button>
        <Button
          disabled={disabled}
          onClick={() => setDraft({ asking: 'reject', reason: reasonFor('reject', ticks) ?? '' })}
        >
          {t.actions.reject}
        </Button>
        {approve || (
          <Button kind="primary" disabled={disabled} onClick={() => onAct('approve')}>
            {t.actions.approve}
          </Button>
        )}
      </span>
      {asking === 'revoke' && (
        <FormDialog title={t.undoTitle(count)} verb={t.actions.revoke} danger onSubmit={undo} onClose={close}>
          <p>{t.undoHint}</p>
          <Successors sale={sale} ticks={ticks} onNone={unasked ? undo : undefined} />
          <WaitingAmong sale={sale} ticks={ticks} own />
        </FormDialog>
      )}
      {asking === 'reject' && (
        <FormDialog title={t.rejectTitle(count)} verb={t.actions.reject} danger onSubmit={reject} onClose={close}>
          <WaitingAmong sale={sale} ticks={ticks} />
          <ReasonField
            outcome="rejected"
            required
            draft={reason}
            onDraft={(text) => setDraft({ asking, reason: text })}
          />
        </FormDialog>
      )}
    </section>
  );
}

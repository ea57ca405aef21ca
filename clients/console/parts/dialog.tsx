import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useReducer, useRef } from 'preact/hooks';
import { useTexts } from '../state/session.js';
import { Button, submitting } from './basics.js';
import { Unread } from './read-state.js';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal, which traps the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const t = useTexts();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // Unless what the dialog did has put the focus somewhere.
    return () => void setTimeout(() => document.activeElement === document.body && opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <Button kind="quiet corner" label={t.close} onClick={onClose}>
        ✕
      </Button>
    </dialog>
  );
}

export interface FormProps extends DialogProps {
  /** The text of the button that confirms. While it is false, the form has no buttons. */
  verb: string | false;
  danger?: boolean;
  disabled?: boolean;
}

interface FrameProps extends FormProps {
  kind?: string;
  busy?: boolean;
  /** Something may be stored already, so that leaving cancels nothing. */
  begun?: boolean;
  onSubmit(form: FormData): void;
  onInput?(form: FormData): void;
}

/** The frame of every dialog that asks before it acts. */
export function FormDialog(props: FrameProps): JSX.Element {
  const { title, verb, danger, disabled, kind, busy, begun, onSubmit, onInput, onClose, children } = props;
  const t = useTexts();
  const [unread, count] = useReducer((sum: number, change: number) => sum + change, 0);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        class={kind}
        onSubmit={submitting(onSubmit)}
        onInput={(event) => onInput?.(new FormData(event.currentTarget))}
      >
        <Unread.Provider value={count}>{children}</Unread.Provider>
        {verb && (
          <footer>
            <Button onClick={onClose}>{busy || begun ? t.close : t.cancel}</Button>
            <Button kind={danger ? 'danger' : 'primary'} disabled={disabled || unread > 0}>
              {busy ? t.working : verb}
            </Button>
          </footer>
        )}
      </form>
    </Dialog>
  );
}

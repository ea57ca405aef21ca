import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button, Dialog, submitting } from '../parts/basics.js';
import { type Change, change, isRefused } from '../state/changes.js';
import { useTexts } from '../state/session.js';

interface Props {
  title: string;
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  changeOf(form: FormData): Change;
  onClose(): void;
  children: ComponentChildren;
}

/**
 * A form that sends one change. A refusal keeps it open, with its input. Any other failure closes it, so that the way
 * to try again is the notice's button, which never acts twice.
 */
export function ChangeDialog({ title, verb, danger, disabled, changeOf, onClose, children }: Props): JSX.Element {
  const t = useTexts();
  const form = useRef<HTMLFormElement>(null);
  const sending = useRef(false);
  const [state, setState] = useState<{ busy?: boolean; refusal?: string }>({});

  async function submit(data: FormData): Promise<void> {
    if (sending.current) return;
    sending.current = true;
    setState({ busy: true });
    const { what, send } = changeOf(data);
    let refusal: string | undefined;
    const note = (error: Error): never => {
      if (isRefused(error)) refusal = error.message;
      throw error;
    };
    await change({ what, send: (key) => send(key).catch(note) });
    // The user may have left this dialog for another.
    if (!form.current) return;
    if (refusal === undefined) return onClose();
    sending.current = false;
    setState({ refusal });
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form ref={form} class="change-form" onSubmit={submitting(submit)}>
        {children}
        {state.refusal && (
          <p class="outcome refused" role="alert">
            {state.refusal}
          </p>
        )}
        <footer>
          <Button onClick={onClose}>{state.busy ? t.close : t.cancel}</Button>
          <Button kind={danger ? 'danger' : 'primary'} disabled={disabled}>
            {state.busy ? t.working : verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

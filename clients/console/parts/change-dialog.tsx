import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Change, change, isRefused } from '../state/changes.js';
import { FormDialog, type FormProps } from './dialog.js';

/**
 * A form that sends one change. A refusal keeps it open, with its input. Any other failure closes it, so that the way
 * to try again is the notice's button, which never acts twice.
 */
export function ChangeDialog({ changeOf, ...props }: FormProps & { changeOf(form: FormData): Change }): JSX.Element {
  const shown = useRef(true);
  useLayoutEffect(
    () => () => {
      shown.current = false;
    },
    [],
  );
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
    if (!shown.current) return;
    if (refusal === undefined) return props.onClose();
    sending.current = false;
    setState({ refusal });
  }

  return (
    <FormDialog {...props} kind="change-form" busy={state.busy} onSubmit={submit}>
      {props.children}
      {state.refusal && (
        <p class="outcome refused" role="alert">
          {state.refusal}
        </p>
      )}
    </FormDialog>
  );
}

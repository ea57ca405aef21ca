import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSession, useTexts } from '../state/session.js';
import { useTask } from '../state/use-task.js';
import { Button } from './basics.js';

const SAID_MS = 5_000;

/** The command needs an operator's token, and signing in here is the one way to get it that every provider has. */
export function CopyToken(): JSX.Element {
  const { token } = useSession();
  const t = useTexts();
  const [copied, setCopied] = useState(false);
  const task = useTask();
  const copy = (): Promise<void> =>
    task.run(async () => {
      await navigator.clipboard.writeText(token);
      setCopied(true);
      setTimeout(() => setCopied(false), SAID_MS);
    });
  return (
    <Button kind="quiet" onClick={copy}>
      <span aria-live="polite">{task.error ?? (copied ? t.tokenCopied : t.copyToken)}</span>
    </Button>
  );
}

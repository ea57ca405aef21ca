import type { JSX } from 'preact';
import { Button } from '../parts/basics.js';
import { change } from '../state/changes.js';
import { useSession, useTexts } from '../state/session.js';

/** The command needs an operator's token, and signing in here is the one way to get it that every provider has. */
export function CopyToken(): JSX.Element {
  const { token } = useSession();
  const t = useTexts();
  const send = (): Promise<string> => navigator.clipboard.writeText(token).then(() => t.tokenCopied);
  return <Button onClick={() => change({ what: t.copyToken, send })}>{t.copyToken}</Button>;
}

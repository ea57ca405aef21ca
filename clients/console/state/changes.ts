import { MutationObserver, useMutationState } from '@tanstack/preact-query';
import { ApiError } from '../../api/index.js';
import { queries, reread } from './queries.js';

const KEY = ['change'];

export interface Change {
  /** Names the change, such as "Set the limit of Home to 8". */
  what: string;
  /** Its notice links to this batch. */
  batchId?: string | null;
  /** Must be safe to run again under the same `key`. May return what to say once it is done. */
  send(key: string): Promise<string | undefined>;
}

/** What a retry takes over from the try before. */
type Sent = Change & { key: string; mayHaveApplied: boolean };

export interface Notice {
  id: number;
  what: string;
  batchId: Change['batchId'];
  /** `unknown` stays so until a retry succeeds: a later "nothing changed" speaks only for its own try. */
  state: 'working' | 'done' | 'refused' | 'failed' | 'unknown';
  message: string | undefined;
  /** The last try was refused, so that another would be too. */
  final: boolean;
  retry(): void;
  dismiss(): void;
}

/** Sends a change after those before it, shows a notice, and then reads again. Resolves true if it was done. */
export function change(wanted: Change, mayHaveApplied = false): Promise<boolean> {
  return send({ ...wanted, key: crypto.randomUUID(), mayHaveApplied });
}

/** The server or the page itself said no, as against a try that broke off. */
export const isRefused = (error: Error | null): boolean => (error instanceof ApiError ? error.refused : error !== null);

function send(sent: Sent): Promise<boolean> {
  const cache = queries.getMutationCache();
  for (const earlier of cache.findAll({ mutationKey: KEY })) {
    const { status, error, variables } = earlier.state;
    const { what, batchId, mayHaveApplied } = variables as Sent;
    const same = what === sent.what && batchId === sent.batchId;
    // "Not done" would stand beside this try's "done".
    if (status === 'success' || (same && isRefused(error) && !mayHaveApplied)) cache.remove(earlier);
  }
  const mutationFn = ({ send: run, key }: Sent): Promise<string | undefined> => run(key);
  // Not awaited, so that a slow read holds up no later change.
  const onSettled = (): void => void reread();
  const observer = new MutationObserver(queries, { mutationKey: KEY, scope: { id: 'changes' }, mutationFn, onSettled });
  return observer.mutate(sent).then(
    () => true,
    () => false,
  );
}

export function useNotices(): Notice[] {
  return useMutationState({
    filters: { mutationKey: KEY },
    select(mutation): Notice {
      const { status, error, data, variables } = mutation.state;
      const sent = variables as Sent;
      const mayHaveApplied = sent.mayHaveApplied || (error instanceof ApiError && error.mayHaveApplied);
      const failure = mayHaveApplied ? 'unknown' : isRefused(error) ? 'refused' : 'failed';
      const dismiss = (): void => queries.getMutationCache().remove(mutation);
      return {
        id: mutation.mutationId,
        what: sent.what,
        batchId: sent.batchId,
        state: error ? failure : status === 'success' ? 'done' : 'working',
        message: error?.message ?? (data as string | undefined),
        final: isRefused(error),
        retry() {
          dismiss();
          void send({ ...sent, mayHaveApplied });
        },
        dismiss,
      };
    },
  });
}

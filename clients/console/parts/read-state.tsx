import { createContext, type JSX } from 'preact';
import { useContext, useLayoutEffect } from 'preact/hooks';
import type { Read } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { Button, Empty } from './basics.js';

/** Counts the reads that have not come, for a form that must not be confirmed before it has said all. */
export const Unread = createContext((_change: 1 | -1): void => {});

/**
 * Goes beside whatever shows data. It stands in for data that has not come, says so when the last read failed and what
 * is shown may be old, and is otherwise nothing. The view does not wait for `others`.
 */
export function ReadState({
  reads,
  others = [],
}: {
  reads: Read<unknown>[];
  others?: Read<unknown>[];
}): JSX.Element | null {
  const t = useTexts();
  const failed = [...reads, ...others].filter(({ error }) => error);
  const missing = reads.some(({ data, isEnabled }) => isEnabled && data === undefined);
  const count = useContext(Unread);
  useLayoutEffect(() => {
    if (!missing) return;
    count(1);
    return () => count(-1);
  }, [missing]);
  const [first] = failed;
  if (!first) {
    return missing ? (
      <p class="empty loading" role="status">
        {t.loading}
      </p>
    ) : null;
  }
  const retry = <Button onClick={() => failed.map((read) => read.refetch())}>{t.retry}</Button>;
  return missing ? (
    <div role="alert">
      <Empty title={first.error?.message ?? ''}>{retry}</Empty>
    </div>
  ) : (
    <p class="notice stale" role="alert">
      {first.data ? t.staleSince(new Date(first.dataUpdatedAt).toLocaleTimeString(t.locale)) : t.staleSince()}{' '}
      {first.error?.message} {retry}
    </p>
  );
}

import { isDeepStrictEqual } from 'node:util';
import type { Precondition } from '../platform/http/route.js';
import { changedMeanwhile } from './problems.js';

/** For the tables of channels, groups, campaigns and batches, whose every change sets `version = DEFAULT`. */
export const ETAG = `'"' || version || '"' AS etag`;

/** A record without what the server adds to it. */
export function settingsOf(record: { etag: string; needsQuota?: boolean } | undefined): object | undefined {
  if (!record) return;
  const { etag: _, needsQuota: __, ...settings } = record;
  return settings;
}

/** What is already as asked passes whatever the caller saw, so that a retry after a lost reply succeeds. */
export const isAsAsked = (stored: { etag: string }, asked: object): boolean =>
  isDeepStrictEqual(settingsOf(stored), asked);

export function refuseUnseen(stored: { etag: string } | undefined, expects: Precondition): void {
  if (expects && !expects(stored?.etag)) throw changedMeanwhile();
}

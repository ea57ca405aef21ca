import { demand } from './options.js';

/** One key, or several that are taken together or not at all. */
export type Key = string | readonly string[];

/** What a template or a join makes of a missing value, or of an object. */
const HOLE = /(?<![a-z\d])(undefined|null|NaN)(?![a-z\d])|\[object Object]/g;

/**
 * A seller may well be called "null", so `lockKey` puts this before such a word, and the lock takes it out again.
 * PostgreSQL refuses it in a text, so a marked key cannot be guarded by mistake in place of the real one.
 */
const MARK = '\0';
export const unmarked = (key: unknown): string => String(key).replaceAll(MARK, '');

const isPart = (part: unknown): boolean =>
  typeof part === 'string' ? part !== '' : typeof part === 'bigint' || Number.isFinite(part);

/** Joins the parts with `_`. A missing or empty one is a `TypeError`, since that key would exclude the wrong callers. */
export function lockKey(...parts: (string | number | bigint | null | undefined)[]): string {
  demand(parts.length > 0, 'lockKey', 'given at least one part');
  for (const [index, part] of parts.entries()) {
    demand(isPart(part), `Part ${index + 1} of lockKey`, `a text or a number, not ${part === '' ? 'empty' : part}`);
  }
  return parts.join('_').replace(HOLE, `${MARK}$&`);
}

/** Sorted, which is the order in which every guard takes them. An id that is a number counts as its text. */
export const inOrder = (keys: readonly unknown[]): string[] => [...new Set(keys.map(unmarked))].sort();

export function checkKeys(given: Key): string[] {
  const parts: unknown[] = Array.isArray(given) ? [...given] : [given];
  demand(parts.length > 0 && parts.every(isPart), 'key', 'a non-empty string, or a non-empty list of them');
  const holed = parts.map(String).find((key) => [...key.matchAll(HOLE)].some(({ index }) => key[index - 1] !== MARK));
  demand(!holed, 'key', `whole, and ${holed} seems to lack a part. Build it with lockKey()`);
  return inOrder(parts);
}

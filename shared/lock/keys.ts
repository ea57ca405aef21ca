import { demand } from './options.js';

/** One key, or several that are taken together or not at all. */
export type Key = string | readonly string[];

/** What a template or a join makes of a missing value, or of an object. */
const HOLE = /(?<![a-z\d])(undefined|null|NaN)(?![a-z\d])|\[object Object]/;

/** Recent keys from `lockKey` that only look as if they had a hole, since a seller may well be called "null". */
const vouched = new Set<string>();
const MAX_VOUCHED = 10_000;

const isPart = (part: unknown): boolean =>
  typeof part === 'string' ? part !== '' : typeof part === 'bigint' || Number.isFinite(part);

/** Joins the parts with `_`. A missing or empty one is a `TypeError`, since that key would exclude the wrong callers. */
export function lockKey(...parts: (string | number | bigint | null | undefined)[]): string {
  demand(parts.length > 0, 'lockKey', 'given at least one part');
  for (const [index, part] of parts.entries()) {
    demand(isPart(part), `Part ${index + 1} of lockKey`, `a text or a number, not ${part === '' ? 'empty' : part}`);
  }
  const key = parts.join('_');
  if (vouched.size >= MAX_VOUCHED) vouched.clear();
  if (HOLE.test(key)) vouched.add(key);
  return key;
}

/** Sorted, which is the order in which every guard takes them. An id that is a number counts as its text. */
export const inOrder = (keys: readonly unknown[]): string[] => [...new Set(keys.map(String))].sort();

export function checkKeys(given: Key): string[] {
  const parts: unknown[] = Array.isArray(given) ? [...given] : [given];
  demand(parts.length > 0 && parts.every(isPart), 'key', 'a non-empty string, or a non-empty list of them');
  const keys = inOrder(parts);
  const holed = keys.find((key) => HOLE.test(key) && !vouched.has(key));
  demand(!holed, 'key', `whole, and ${holed} seems to lack a part. Build it with lockKey()`);
  return keys;
}

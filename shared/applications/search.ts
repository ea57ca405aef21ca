import { describeError } from '../platform/telemetry.js';
import type { Review } from '../services.js';
import { readIndexState } from '../solr/index-queue.js';
import type { Filter } from './filter.js';

const MAX_LAG_S = 5;
/** A word with more matches is common enough for PostgreSQL, which stops reading when a page is full. */
const MAX_MATCHES = 10_000;

/**
 * Has Solr turn the filter's words into ids, where it can. Lists, sorted lists and counts all start from the result,
 * so they agree. The rows and the other filters come from PostgreSQL, so a search never shows a stale status.
 */
export async function throughSolr({ db, solr, telemetry }: Review, filter: Filter): Promise<Filter> {
  const words = filter.q?.match(/\S+/g) ?? [];
  // Solr indexes no punctuation, so it would take a word made of that to match everything.
  const searchable = words.length > 0 && words.every((word) => /[\p{L}\p{Nd}]/u.test(word));
  if (!solr || solr.breaker.paused || !searchable) return filter;
  const { lagSeconds, rebuilding } = await readIndexState(db);
  if (lagSeconds > MAX_LAG_S || rebuilding) return filter;

  const matches = await solr
    .search({ ...filter, words }, MAX_MATCHES + 1)
    .catch((error) => void telemetry.warn('search fell back to PostgreSQL', { error: describeError(error) }));
  if (!matches || matches.length > MAX_MATCHES) return filter;
  const asked = filter.ids && new Set(filter.ids);
  return { ...filter, q: undefined, ids: matches.filter((id) => asked?.has(id) ?? true) };
}

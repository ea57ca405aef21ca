import type { ApplicationRecord, Page } from '../contract/records.js';
import { DatabaseUnavailable } from '../platform/db/database.js';
import { type PageRequest, type Positioned, readPage } from '../platform/db/paging.js';
import { describeError } from '../platform/telemetry.js';
import type { Review } from '../services.js';
import { readIndexState } from '../solr/index-queue.js';
import type { Solr } from '../solr/solr.js';
import type { Filter } from './filter.js';
import { listApplications, selectAmong, selectApplications } from './list.js';

type ApplicationQuery = Omit<Filter, 'batchIds'> & PageRequest;

const MAX_LAG_S = 5;
const CANDIDATES = 2_000;
/** If the other filters drop this many pages of Solr's matches, PostgreSQL's indexes are the quicker way. */
const MAX_SOLR_CALLS = 5;

export interface Found {
  page: Page<ApplicationRecord>;
  by: 'solr' | 'postgres';
}

/**
 * Solr only says which applications match the words. The rows and the other filters come from PostgreSQL, so a
 * search never shows a stale status, or an application of another batch. Both ways share their order and cursors.
 */
export async function searchApplications(review: Review, batchId: string, query: ApplicationQuery): Promise<Found> {
  const { db, solr, telemetry } = review;
  const filter = { ...query, batchIds: [batchId] };
  const words = query.q?.match(/\S+/g) ?? [];
  // Solr indexes no punctuation, so it would take a word made of that to match everything.
  const searchable = words.length > 0 && words.every((word) => /[\p{L}\p{Nd}]/u.test(word));
  if (!solr || solr.breaker.paused || !searchable || !(await isCurrent(review))) {
    return { page: await listApplications(db, filter, query), by: 'postgres' };
  }

  let by: Found['by'] = 'solr';
  const page = await readPage<ApplicationRecord>(query, 'seq', async (after, count) => {
    const found = await throughSolr(review, solr, { batchId, query, words }, after, count).catch((error) => {
      if (error instanceof DatabaseUnavailable) throw error;
      telemetry.warn('search fell back to PostgreSQL', { error: describeError(error) });
    });
    if (found) return found;
    by = 'postgres';
    return selectApplications(db, filter, after, count);
  });
  return { page, by };
}

async function isCurrent({ db }: Review): Promise<boolean> {
  const { lagSeconds, rebuilding } = await readIndexState(db);
  return lagSeconds <= MAX_LAG_S && !rebuilding;
}

async function throughSolr(
  { db }: Review,
  solr: Solr,
  { batchId, query, words }: { batchId: string; query: ApplicationQuery; words: string[] },
  after: string | null,
  count: number,
): Promise<Positioned<ApplicationRecord>[] | undefined> {
  const found: Positioned<ApplicationRecord>[] = [];
  let from = Number(after);
  for (let calls = 0; calls < MAX_SOLR_CALLS; calls++) {
    const rows = calls === 0 ? count : CANDIDATES;
    const matches = await solr.search(batchId, words, from, rows);
    const ids = matches.map(({ id }) => id);
    const rest = { ...query, q: '', batchIds: [batchId] };
    found.push(...(await selectAmong(db, rest, ids, String(from), count - found.length)));
    if (found.length === count || matches.length < rows) return found;
    from = matches.at(-1)?.seq as number;
  }
}

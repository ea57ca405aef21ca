import { Problem } from '../contract/problem.js';
import type { Routes } from '../platform/http/route.js';
import { describeError } from '../platform/telemetry.js';
import { readIndexState, startRebuild } from './index-queue.js';
import { type Indexing, rebuild } from './indexing.js';
import type { Solr } from './solr.js';

/** The request works this long itself; the sweep does the rest. */
const HEAD_START_MS = 10_000;

function requireSolr({ solr }: Indexing): Solr {
  if (solr) return solr;
  throw new Problem('invalid_state', {
    en: 'Solr is off, because SOLR_URL is not set.',
    zh: '未設定 SOLR_URL，Solr 未啟用。',
  });
}

export const SOLR_ROUTES = {
  async reindex(review) {
    const solr = requireSolr(review);
    const until = performance.now() + HEAD_START_MS;
    await startRebuild(review.db);
    await rebuild(review, solr, () => performance.now() < until).catch((error) =>
      review.telemetry.warn('rebuild left to the sweep', { error: describeError(error) }),
    );
    return readIndexState(review.db);
  },
  async getIndex(review) {
    requireSolr(review);
    return readIndexState(review.db);
  },
} satisfies Routes<Indexing>;

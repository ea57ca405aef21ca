import { Problem } from '../contract/problem.js';
import { IndexRecord } from '../contract/records.js';
import { type Route, route } from '../platform/http/route.js';
import { describeError } from '../platform/telemetry.js';
import type { Review } from '../services.js';
import { readIndexState, startRebuild } from './index-queue.js';
import { rebuild } from './indexing.js';
import type { Solr } from './solr.js';

/** The request works this long itself; the sweep does the rest. */
const HEAD_START_MS = 10_000;

function requireSolr({ solr }: Review): Solr {
  if (solr) return solr;
  throw new Problem('invalid_state', {
    en: 'Solr is off, because SOLR_URL is not set.',
    zh: '未設定 SOLR_URL，Solr 未啟用。',
  });
}

export const REINDEXING: Route[] = [
  route({
    method: 'POST',
    path: '/v1/reindex',
    summary: "Rebuild Solr's index while the sale runs",
    access: 'operator',
    status: 202,
    reply: IndexRecord,
    async handle(review) {
      const solr = requireSolr(review);
      const until = performance.now() + HEAD_START_MS;
      await startRebuild(review.db);
      await rebuild(review, solr, () => performance.now() < until).catch((error) =>
        review.telemetry.warn('rebuild left to the sweep', { error: describeError(error) }),
      );
      return readIndexState(review.db);
    },
  }),
  route({
    method: 'GET',
    path: '/v1/reindex',
    summary: "How far Solr's index is behind",
    access: 'operator',
    reply: IndexRecord,
    async handle(review) {
      requireSolr(review);
      return readIndexState(review.db);
    },
  }),
];

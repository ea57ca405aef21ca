import type { Routes } from '../platform/http/route.js';
import type { Review } from '../services.js';
import { readableBatch } from '../setup/batches.js';
import { listDecisions } from './decisions.js';

export const APPROVAL_ROUTES = {
  async listDecisions({ db }, { actor, query }) {
    if (query.batchId) await readableBatch(db, actor, query.batchId, 'batchId');
    return listDecisions(db, actor, query);
  },
} satisfies Routes<Review>;

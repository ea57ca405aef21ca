import type { Actor, Outcome } from '../domain/command.js';
import type { DecisionRecord, Page } from '../domain/records.js';
import { readableChannels } from './channels.js';
import type { Database } from './database.js';
import { DECISION_QUOTA } from './load-round.js';
import { isoTime, type PageRequest, readPage } from './paging.js';
import { settledEnd } from './trail.js';

export interface DecisionQuery extends PageRequest {
  batchId?: string | undefined;
  applicationId?: string | undefined;
  userId?: string | undefined;
  outcome?: Outcome | undefined;
  since?: Date | undefined;
}

// An older release stored the reason with each decision.
const REASON = `CASE WHEN outcome <> 'forbidden' THEN
  coalesce(d.reason, (SELECT reason FROM requests r WHERE (r.user_id, r.id) = (d.user_id, d.request_id))) END`;

// A decision about an unknown application has no channel; its own user may see it.
const LIST = `
  SELECT seq AS position, application_id AS "applicationId", batch_id AS "batchId", user_id AS "userId",
    request_id AS "requestId", action, outcome, ${DECISION_QUOTA} AS quota, ${REASON} AS reason, ${isoTime('decided_at')} AS "decidedAt"
  FROM decisions d
  WHERE seq > $1 AND seq <= $2
    AND ($4::text[] IS NULL OR channel_id = ANY($4) OR (channel_id IS NULL AND user_id = $5))
    AND ($6::text IS NULL OR batch_id = $6) AND ($7::text IS NULL OR application_id = $7)
    AND ($8::text IS NULL OR user_id = $8) AND ($9::text IS NULL OR outcome = $9)
    AND ($10::timestamptz IS NULL OR decided_at >= $10)
  ORDER BY seq LIMIT $3`;

/** Oldest first. */
export function listDecisions(db: Database, actor: Actor, query: DecisionQuery): Promise<Page<DecisionRecord>> {
  const filters = [query.batchId, query.applicationId, query.userId, query.outcome, query.since?.toISOString()];
  return readPage<DecisionRecord>(query, 'seq', async (after, count) => {
    const [end, channelIds] = await Promise.all([settledEnd(db, 'decisions'), readableChannels(db, actor)]);
    return db.query(LIST, [after ?? 0, end, count, channelIds, actor.userId, ...filters]);
  });
}

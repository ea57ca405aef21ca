// Three Lambda handlers that share the quotas.
import middy from '@middy/core';
import { locks, pool } from './clients.js';
import { type Approval, approve, keyOf } from './entries.js';

export const single = middy<Approval>()
  .use(locks.middleware({ key: keyOf, postgres: pool }))
  .handler((approval, { db }) => approve(db, approval));

/** Takes the keys of all its approvals together, and commits them in one transaction. */
export const bulk = middy<Approval[]>()
  // An empty list has no key to take.
  .before(({ event }) => (event.length === 0 ? [] : undefined))
  .use(locks.middleware({ key: (approvals: Approval[]) => approvals.map(keyOf), postgres: pool }))
  .handler(async (approvals, { db }) => {
    const outcomes: string[] = [];
    for (const approval of approvals) outcomes.push(await approve(db, approval));
    return outcomes;
  });

/** The queue's trigger needs ReportBatchItemFailures, or SQS deletes the failed records too. */
export const queue = locks.sqsBatch(
  { key: ({ body }) => keyOf(JSON.parse(body)), postgres: pool },
  ({ body }, { db }) => approve(db, JSON.parse(body)),
);

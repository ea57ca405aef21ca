// Approves applications that another service has scored, as a reviewer of its own, within that reviewer's quota.
import middy from '@middy/core';
import type { EventBridgeEvent } from 'aws-lambda';
import { connectReview, type Decide, quotaLock, readReviewConfig } from 'checklock';

type Scored = EventBridgeEvent<'ApplicationsScored', { passed: string[] }>;

const review = connectReview(readReviewConfig(process.env));

const submit = (event: Scored, decide: Decide) =>
  decide({
    actor: { userId: 'scoring-service', operator: false },
    // EventBridge may deliver an event twice; under the same id it is decided once.
    requestId: event.id,
    action: 'approve',
    applicationIds: event.detail.passed,
  });

export const handler = middy()
  .use(quotaLock({ review, submit }))
  .handler(async (_event, { decided }) => {
    // Failing makes Lambda try the event again, and what was decided keeps its outcome.
    if (decided.cause) throw new Error(`Some applications are undecided: ${decided.cause}.`);
    return decided.results.map(({ outcome }) => outcome);
  });

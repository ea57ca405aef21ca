import middy from '@middy/core';
import { bulkReply, submitBulk } from '../shared/approvals/deciding-routes.js';
import { quotaLock } from '../shared/approvals/quota-lock.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { authenticate } from '../shared/platform/http/authenticate.js';
import { problemReplies } from '../shared/platform/http/problem-replies.js';
import { readConfig } from '../shared/platform/settings.js';
import { observedBy } from '../shared/platform/telemetry.js';
import { connectReview } from '../shared/services.js';

const config = readConfig(await loadSettings(process.env));
const review = connectReview(config);

export const handler = middy(observedBy(review.telemetry))
  .use(problemReplies(review.telemetry))
  .use(authenticate(config))
  .use(quotaLock({ review, submit: submitBulk }))
  .handler(bulkReply);

import middy from '@middy/core';
import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { quotaLock } from '../shared/approvals/quota-lock.js';
import { workJobs } from '../shared/jobs/worker.js';
import { connectQueue } from '../shared/platform/aws/queue.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { readConfig } from '../shared/platform/settings.js';
import { observedBy } from '../shared/platform/telemetry.js';
import { connectReview } from '../shared/services.js';

const config = readConfig(await loadSettings(process.env));
const services = { ...connectReview(config), queue: connectQueue(config) };

export const handler = middy(observedBy(services.telemetry))
  .use(
    quotaLock({
      review: services,
      submit: (event: SQSEvent, decide, context) =>
        workJobs({ services, decide }, event.Records, () => context.getRemainingTimeInMillis()),
    }),
  )
  .handler(
    async (_event, { decided: failed }): Promise<SQSBatchResponse> => ({
      batchItemFailures: failed.map((itemIdentifier) => ({ itemIdentifier })),
    }),
  );

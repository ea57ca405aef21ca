import middy from '@middy/core';
import { ROUTES } from '../shared/api.js';
import { wakeAfterWrites } from '../shared/events/wake-up.js';
import { connectQueue } from '../shared/platform/aws/queue.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { identifier } from '../shared/platform/http/authenticate.js';
import { problemReplies } from '../shared/platform/http/problem-replies.js';
import { router } from '../shared/platform/http/router.js';
import { readConfig } from '../shared/platform/settings.js';
import { observedBy } from '../shared/platform/telemetry.js';
import { connectReview } from '../shared/services.js';

const config = readConfig(await loadSettings(process.env));
const services = { ...connectReview(config), queue: connectQueue(config) };

export const handler = middy(observedBy(services.telemetry))
  .use(problemReplies(services.telemetry))
  .use(wakeAfterWrites(services))
  .handler(router(ROUTES, services, identifier(config)));

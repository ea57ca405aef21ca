import middy from '@middy/core';
import { connectQueue } from '../shared/platform/aws/queue.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { readConfig } from '../shared/platform/settings.js';
import { observedBy } from '../shared/platform/telemetry.js';
import { connectReview } from '../shared/services.js';
import { sweep } from '../shared/sweep.js';

const config = readConfig(await loadSettings(process.env));
const services = { ...connectReview(config), queue: connectQueue(config) };

export const handler = middy(observedBy(services.telemetry)).handler((_event, context) =>
  sweep(services, () => context.getRemainingTimeInMillis()),
);

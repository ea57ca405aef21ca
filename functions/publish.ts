import middy from '@middy/core';
import { publish } from '../shared/events/publisher.js';
import { connectPublisherQueue } from '../shared/platform/aws/publisher-queue.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { connectTopic } from '../shared/platform/aws/topic.js';
import { Database } from '../shared/platform/db/database.js';
import { readPublisherConfig } from '../shared/platform/settings.js';
import { createTelemetry, observedBy } from '../shared/platform/telemetry.js';

const config = readPublisherConfig(await loadSettings(process.env));
const telemetry = createTelemetry(config);
const publisher = {
  db: new Database(config.DATABASE_URL, 1),
  topic: connectTopic(config),
  queue: connectPublisherQueue(config, config.PUBLISHER_QUEUE_URL, telemetry),
  telemetry,
};

export const handler = middy(observedBy(telemetry)).handler((_event, context) =>
  publish(publisher, () => context.getRemainingTimeInMillis()),
);

import type { Context } from 'aws-lambda';
import { connectQueue } from '../shared/platform/aws/queue.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { readConfig } from '../shared/platform/settings.js';
import { connectReview } from '../shared/services.js';
import { sweep } from '../shared/sweep.js';

const config = readConfig(await loadSettings(process.env));
const services = { ...connectReview(config), queue: connectQueue(config) };

export async function handler(_event: unknown, context: Context): Promise<void> {
  await sweep(services, () => context.getRemainingTimeInMillis());
}

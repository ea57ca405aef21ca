import type { RequestName } from '../contract/command.js';
import { describeError } from '../platform/telemetry.js';
import type { Services } from '../services.js';
import { noteSent } from './progress.js';

/** Asks for a worker on a stored job. If that fails the job stays due, and the sweep asks again. */
export async function enqueue(
  { db, queue, telemetry }: Services,
  { userId, requestId }: RequestName,
): Promise<boolean> {
  try {
    await queue.send({ userId, requestId });
    await noteSent(db, { userId, requestId });
    return true;
  } catch (error) {
    telemetry.warn('job not enqueued', { userId, requestId, error: describeError(error) });
    return false;
  }
}

import { join } from 'node:path';
import { DeleteMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { Client } from '../../clients/api/index.js';
import { sqsClient } from '../local/queue.js';
import { startStack } from '../local/stack.js';
import { issueToken } from '../local/token.js';
import { type Figure, timeMs } from './figures.js';
import type { Rig } from './rig.js';

const REPEATS = 10;
const GIVE_UP_MS = 30_000;

/** On the whole local stack: from sending an approval until the subscribed queue has its event. */
export async function measureDelivery({ folder, teardown }: Rig): Promise<Figure> {
  const env = { PATH: process.env.PATH, PORT: '0', CHECKLOCK_DATA_DIR: join(folder, 'stack') };
  const stack = teardown.add(await startStack({ env, servers: true }));
  const api = new Client({ url: stack.url, token: await issueToken('operator', { env, operator: true }) });
  const QueueUrl = stack.settings.EVENTS_QUEUE_URL as string;
  const sqs = sqsClient(QueueUrl);

  async function approveAndHear(id: string): Promise<void> {
    await api.call('approve', { id });
    for (const end = performance.now() + GIVE_UP_MS; performance.now() < end; ) {
      const { Messages: [message] = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 1 }));
      if (!message) continue;
      await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));
      const { type, subject } = JSON.parse(message.Body as string);
      if (type === 'application.approved' && subject === id) return;
    }
    throw new Error(`The approval of ${id} never reached the subscriber.`);
  }

  // The first also starts the functions, and reads past the example sale's own events.
  await approveAndHear('FS-1001');
  let slowestMs = 0;
  for (let n = 1; n <= REPEATS; n++)
    slowestMs = Math.max(slowestMs, await timeMs(() => approveAndHear(`FS-${1001 + n}`)));
  sqs.destroy();
  await stack.stop();
  return {
    what: `Seconds until an event reaches the local subscriber, slowest of ${REPEATS}`,
    value: slowestMs / 1_000,
    atMost: 2,
  };
}

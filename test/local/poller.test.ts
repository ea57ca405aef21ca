import { GetQueueAttributesCommand, ReceiveMessageCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
import type { SQSEvent, SQSRecord } from 'aws-lambda';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startPoller } from '../../tools/local/poller.js';
import { sqsClient, startQueue } from '../../tools/local/queue.js';
import { stoppedAfterTest } from './servers.js';

/** Queues the bodies, and only then starts polling, so that they arrive as one batch. */
async function deliver(bodies: string[], handler: (event: SQSEvent) => unknown) {
  const queue = await stoppedAfterTest(startQueue());
  const sqs = sqsClient(queue.url);
  onTestFinished(() => sqs.destroy());
  for (const MessageBody of bodies) await sqs.send(new SendMessageCommand({ QueueUrl: queue.url, MessageBody }));

  const batches: SQSRecord[][] = [];
  const errors: string[] = [];
  const poller = startPoller({
    sqs,
    queueUrl: queue.url,
    retryDelayS: 0,
    onError: (error) => errors.push(error.message),
    async invoke(event) {
      batches.push(event.Records);
      return handler(event);
    },
  });
  onTestFinished(() => poller.stop());

  const count = new GetQueueAttributesCommand({ QueueUrl: queue.url, AttributeNames: ['All'] });
  const empty = { ApproximateNumberOfMessages: '0', ApproximateNumberOfMessagesNotVisible: '0' };
  await expect.poll(() => sqs.send(count)).toMatchObject({ Attributes: empty });
  const dead = await sqs.send(new ReceiveMessageCommand({ QueueUrl: queue.deadLetterUrl, MaxNumberOfMessages: 10 }));
  return {
    first: batches[0]?.[0],
    batches: batches.map((records) => records.map((record) => record.body)),
    deadLetters: dead.Messages?.map((message) => message.Body) ?? [],
    errors,
  };
}

test('a message arrives as a Lambda record, and is deleted when the reply is empty', async () => {
  const { first, batches, deadLetters } = await deliver(['電熱水壺'], () => undefined);

  expect(first).toMatchObject({
    eventSource: 'aws:sqs',
    eventSourceARN: expect.stringMatching(/^arn:aws:sqs:us-east-1:\d{12}:checklock-approvals$/),
    attributes: { ApproximateReceiveCount: '1' },
  });
  expect({ batches, deadLetters }).toEqual({ batches: [['電熱水壺']], deadLetters: [] });
});

test('a failed message comes back alone, and is a dead letter after five tries', async () => {
  const { batches, deadLetters } = await deliver(['kettle', 'malformed', 'toaster'], ({ Records }) => ({
    batchItemFailures: Records.filter(({ body }) => body === 'malformed').map(({ messageId }) => ({
      itemIdentifier: messageId,
    })),
  }));

  expect(batches).toEqual([['kettle', 'malformed', 'toaster'], ...Array(4).fill(['malformed'])]);
  expect(deadLetters).toEqual(['malformed']);
});

test.for<[string, () => unknown]>([
  ['throws', () => Promise.reject(new Error('Out of memory'))],
  ['names an unknown message', () => ({ batchItemFailures: [{ itemIdentifier: 'unknown' }] })],
])('the whole batch comes back when the function %s', async ([, fail]) => {
  const { batches, deadLetters, errors } = await deliver(['kettle', 'toaster'], vi.fn().mockImplementationOnce(fail));

  expect(batches.flat().sort()).toEqual(['kettle', 'kettle', 'toaster', 'toaster']);
  expect(deadLetters).toEqual([]);
  expect(errors).toHaveLength(1);
});

import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  type Message,
  ReceiveMessageCommand,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import type { SQSBatchResponse, SQSEvent, SQSRecord, SQSRecordAttributes } from 'aws-lambda';
import { type Repeating, repeat } from './repeat.js';

const BATCH_SIZE = 10;
const LONG_POLL_S = 1;
const RETRY_DELAY_S = 2;

export interface PollerOptions {
  sqs: SQSClient;
  queueUrl: string;
  invoke(event: SQSEvent, signal: AbortSignal): Promise<unknown>;
  onError(error: Error): void;
  /** When a failed message comes back. Lambda would wait out the visibility timeout, which is minutes. */
  retryDelayS?: number;
}

/** Does what Lambda's event source mapping does under ReportBatchItemFailures. */
export function startPoller({ sqs, queueUrl: QueueUrl, invoke, onError, retryDelayS }: PollerOptions): Repeating {
  async function poll(signal: AbortSignal): Promise<void> {
    const { Messages = [] } = await sqs.send(
      new ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages: BATCH_SIZE,
        WaitTimeSeconds: LONG_POLL_S,
        MessageSystemAttributeNames: ['All'],
      }),
      { abortSignal: signal },
    );
    if (Messages.length === 0) return;

    const region = await sqs.config.region();
    const Records = Messages.map((message) => toRecord(message, QueueUrl, region));
    let succeeded: SQSRecord[] = [];
    try {
      succeeded = successes(Records, await invoke({ Records }, signal));
    } finally {
      await Promise.all(Records.map((record) => settle(record, succeeded.includes(record))));
    }
  }

  function settle({ receiptHandle: ReceiptHandle }: SQSRecord, succeeded: boolean): Promise<unknown> {
    if (succeeded) return sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    const VisibilityTimeout = retryDelayS ?? RETRY_DELAY_S;
    return sqs.send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout }));
  }

  return repeat(poll, { pauseMs: 0, onError });
}

/** As in Lambda, an empty reply means that all went well, and an unknown id fails the whole batch. */
function successes(records: SQSRecord[], reply: unknown): SQSRecord[] {
  const failures = (reply as Partial<SQSBatchResponse> | undefined)?.batchItemFailures ?? [];
  const failedIds = new Set(failures.map((failure) => failure.itemIdentifier));
  const succeeded = records.filter((record) => !failedIds.has(record.messageId));
  if (succeeded.length + failedIds.size !== records.length) {
    throw new Error('batchItemFailures names a message that was not in the batch.');
  }
  return succeeded;
}

function toRecord(message: Message, queueUrl: string, region: string): SQSRecord {
  const [, account, queueName] = new URL(queueUrl).pathname.split('/');
  return {
    messageId: message.MessageId ?? '',
    receiptHandle: message.ReceiptHandle ?? '',
    body: message.Body ?? '',
    md5OfBody: message.MD5OfBody ?? '',
    attributes: message.Attributes as SQSRecordAttributes,
    messageAttributes: {},
    eventSource: 'aws:sqs',
    eventSourceARN: `arn:aws:sqs:${region}:${account}:${queueName}`,
    awsRegion: region,
  };
}

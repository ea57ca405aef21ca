import type { RequestName } from '../../contract/command.js';
import { type AwsCredentials, callAws } from './call.js';

export interface JobQueue {
  /** Asks for a worker. The message only names the job, so sending it twice is harmless. */
  send(job: RequestName): Promise<void>;
  attributes(): Promise<Record<string, string>>;
}

export function connectQueue(config: AwsCredentials & { SQS_QUEUE_URL: string }): JobQueue {
  const QueueUrl = config.SQS_QUEUE_URL;
  const call = <Output>(action: string, input: object): Promise<Output> =>
    callAws(config, {
      service: 'sqs',
      endpoint: new URL(QueueUrl).origin,
      target: `AmazonSQS.${action}`,
      input: { QueueUrl, ...input },
    });
  return {
    async send({ userId, requestId }) {
      // SQS refuses these two characters, which JSON.stringify leaves as they are.
      const MessageBody = JSON.stringify({ job: { userId, requestId } }).replace(
        /[\ufffe\uffff]/g,
        (character) => `\\u${character.charCodeAt(0).toString(16)}`,
      );
      await call('SendMessage', { MessageBody });
    },
    attributes: async () =>
      (await call<{ Attributes: Record<string, string> }>('GetQueueAttributes', { AttributeNames: ['All'] }))
        .Attributes,
  };
}

import type { RequestName } from '../../contract/command.js';
import { type AwsCredentials, callAws } from './call.js';

export interface JobQueue {
  /** Asks for a worker. The message only names the job, so sending it twice is harmless. */
  send(job: RequestName): Promise<void>;
  attributes(): Promise<Record<string, string>>;
}

/** JSON without the two characters that SQS refuses and JSON.stringify leaves as they are. */
export const messageJson = (value: object): string =>
  JSON.stringify(value).replace(/[\ufffe\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);

export function callQueue<Output>(
  credentials: AwsCredentials,
  QueueUrl: string,
  action: string,
  input: object,
  timeoutMs?: number,
): Promise<Output> {
  return callAws(credentials, {
    service: 'sqs',
    endpoint: new URL(QueueUrl).origin,
    target: `AmazonSQS.${action}`,
    input: { QueueUrl, ...input },
    timeoutMs,
  });
}

export function connectQueue(config: AwsCredentials & { SQS_QUEUE_URL: string }): JobQueue {
  const call = <Output>(action: string, input: object): Promise<Output> =>
    callQueue(config, config.SQS_QUEUE_URL, action, input);
  return {
    async send({ userId, requestId }) {
      await call('SendMessage', { MessageBody: messageJson({ job: { userId, requestId } }) });
    },
    attributes: async () =>
      (await call<{ Attributes: Record<string, string> }>('GetQueueAttributes', { AttributeNames: ['All'] }))
        .Attributes,
  };
}

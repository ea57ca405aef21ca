import { CreateQueueCommand, GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import { buildApp } from 'fauxqs';
import { LOOPBACK } from './loopback.js';

const MAX_RECEIVES = 5;
const VISIBILITY_TIMEOUT_S = 360;

/** Stands in for an AWS account, and keeps AWS tools from looking for a real one. */
export const LOCAL_AWS = {
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'local',
  AWS_SECRET_ACCESS_KEY: 'local',
  AWS_EC2_METADATA_DISABLED: 'true',
};

export type AwsSettings = typeof LOCAL_AWS & { AWS_SESSION_TOKEN?: string };

export interface Queue {
  url: string;
  deadLetterUrl: string;
  stop(): Promise<void>;
}

/** An SQS queue and its dead-letter queue, in memory. */
export async function startQueue(): Promise<Queue> {
  const app = buildApp({ logger: false });
  // fauxqs knows a queue only by a URL on sqs.REGION.localhost, which many machines cannot resolve.
  // So we hand out URLs on the loopback address, and swap them back as requests come in.
  const ownUrls = new Map<unknown, string>();
  app.addHook('preHandler', async ({ body }) => {
    if (body instanceof Object && 'QueueUrl' in body) body.QueueUrl = ownUrls.get(body.QueueUrl) ?? body.QueueUrl;
  });
  // SQS takes a call at a queue's URL too, which fauxqs would read as an S3 bucket's.
  app.server.prependListener('request', (request) => {
    request.url = '/';
  });
  const origin = await app.listen({ host: LOOPBACK, port: 0 });
  const sqs = sqsClient(origin);

  async function create(QueueName: string, Attributes?: Record<string, string>): Promise<string> {
    const ownUrl = (await sqs.send(new CreateQueueCommand({ QueueName, Attributes }))).QueueUrl as string;
    const url = origin + new URL(ownUrl).pathname;
    ownUrls.set(url, ownUrl);
    return url;
  }

  const deadLetterUrl = await create('checklock-dead-letters');
  const { Attributes } = await sqs.send(
    new GetQueueAttributesCommand({ QueueUrl: deadLetterUrl, AttributeNames: ['QueueArn'] }),
  );
  const url = await create('checklock-approvals', {
    VisibilityTimeout: String(VISIBILITY_TIMEOUT_S),
    RedrivePolicy: JSON.stringify({ deadLetterTargetArn: Attributes?.QueueArn, maxReceiveCount: MAX_RECEIVES }),
  });
  sqs.destroy();
  return { url, deadLetterUrl, stop: () => app.close() };
}

/** A client for the server that holds `queueUrl`. `aws` has the names of the AWS environment variables. */
export function sqsClient(queueUrl: string, aws: AwsSettings = LOCAL_AWS): SQSClient {
  return new SQSClient({
    endpoint: new URL(queueUrl).origin,
    useQueueUrlAsEndpoint: false,
    region: aws.AWS_REGION,
    credentials: {
      accessKeyId: aws.AWS_ACCESS_KEY_ID,
      secretAccessKey: aws.AWS_SECRET_ACCESS_KEY,
      sessionToken: aws.AWS_SESSION_TOKEN,
    },
  });
}

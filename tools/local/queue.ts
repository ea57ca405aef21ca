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

export interface Fauxqs {
  origin: string;
  sqs: SQSClient;
  createQueue(name: string, attributes?: Record<string, string>): Promise<{ url: string; arn: string }>;
  stop(): Promise<void>;
}

/** An SQS queue and its dead-letter queue, in memory. */
export async function startQueue(): Promise<Queue> {
  const { createQueue, stop } = await startFauxqs();
  const deadLetters = await createQueue('checklock-dead-letters');
  const { url } = await createQueue('checklock-approvals', {
    VisibilityTimeout: String(VISIBILITY_TIMEOUT_S),
    RedrivePolicy: JSON.stringify({ deadLetterTargetArn: deadLetters.arn, maxReceiveCount: MAX_RECEIVES }),
  });
  return { url, deadLetterUrl: deadLetters.url, stop };
}

/** An empty stand-in for SQS and SNS. */
export async function startFauxqs(): Promise<Fauxqs> {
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

  return {
    origin,
    sqs,
    async createQueue(QueueName, Attributes) {
      const QueueUrl = (await sqs.send(new CreateQueueCommand({ QueueName, Attributes }))).QueueUrl as string;
      const url = origin + new URL(QueueUrl).pathname;
      ownUrls.set(url, QueueUrl);
      const found = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['QueueArn'] }));
      return { url, arn: found.Attributes?.QueueArn as string };
    },
    stop() {
      sqs.destroy();
      return app.close();
    },
  };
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

import { setTimeout as sleep } from 'node:timers/promises';
import { AwsClient } from 'aws4fetch';

const TIMEOUT_MS = 3_000;
const RETRY_PAUSES_MS = [50, 100];

/** The AWS environment variables that Lambda sets. */
export interface AwsCredentials {
  AWS_REGION?: string | undefined;
  AWS_ACCESS_KEY_ID?: string | undefined;
  AWS_SECRET_ACCESS_KEY?: string | undefined;
  AWS_SESSION_TOKEN?: string | undefined;
}

export interface AwsCall {
  service: 'sqs' | 'ssm' | 'secretsmanager';
  endpoint: string;
  /** Such as `AmazonSQS.SendMessage`. */
  target: string;
  input: object;
  timeoutMs?: number | undefined;
}

interface AwsRequest extends Pick<AwsCall, 'endpoint' | 'timeoutMs'> {
  service: AwsCall['service'] | 'sns' | 'lambda';
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
}

/** An answer other than 2xx. It has only the error's type: the message can quote the signed request, token included. */
export class AwsRefusal extends Error {
  constructor(
    call: string,
    readonly status: number,
    readonly type = '',
  ) {
    super(`${call} answered ${status} ${type}`.trim());
  }
}

/** A signed fetch: an SDK client would more than double a bundle and its load time. */
export async function fetchAws(
  credentials: AwsCredentials,
  { service, endpoint, headers, body, timeoutMs = TIMEOUT_MS }: AwsRequest,
): Promise<Response> {
  const aws = new AwsClient({
    service,
    region: credentials.AWS_REGION,
    accessKeyId: credentials.AWS_ACCESS_KEY_ID ?? '',
    secretAccessKey: credentials.AWS_SECRET_ACCESS_KEY ?? '',
    sessionToken: credentials.AWS_SESSION_TOKEN,
  });
  const signal = AbortSignal.timeout(timeoutMs);
  // Not `aws.fetch`, which puts the signal in a Request: Node loses it once that is garbage-collected.
  const send = async (): Promise<Response> =>
    fetch(await aws.sign(endpoint, { method: body ? 'POST' : 'GET', headers, body }), { signal });
  for (const pauseMs of RETRY_PAUSES_MS) {
    const response = await send();
    if (response.status < 500 && response.status !== 429) return response;
    await response.body?.cancel();
    await sleep(Math.random() * pauseMs);
  }
  return send();
}

/** One call in AWS's JSON protocol. */
export async function callAws<Output>(
  credentials: AwsCredentials,
  { target, input, ...call }: AwsCall,
): Promise<Output> {
  const version = call.service === 'sqs' ? '1.0' : '1.1';
  const headers = { 'content-type': `application/x-amz-json-${version}`, 'x-amz-target': target };
  const response = await fetchAws(credentials, { ...call, headers, body: JSON.stringify(input) });
  const body = await response.text();
  if (response.ok) return JSON.parse(body);
  throw new AwsRefusal(target, response.status, /"__type":\s*"(?:[^"]*#)?([\w.]+)"/.exec(body)?.[1]);
}

export function endpointOf(env: AwsCredentials & { AWS_ENDPOINT_URL?: string | undefined }, service: string): string {
  if (!env.AWS_REGION || !env.AWS_ACCESS_KEY_ID) throw new Error('AWS_REGION or the AWS credentials are not set');
  return env.AWS_ENDPOINT_URL?.replace(/\/$/, '') || `https://${service}.${env.AWS_REGION}.amazonaws.com`;
}

import { GetQueueAttributesCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { sqsClient } from '../../tools/local/queue.js';
import { startTopic } from '../../tools/local/topic.js';
import { clientOf } from '../support/client.js';
import { startFunctionProcess } from '../support/function-process.js';
import { serve } from '../support/http.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';
import { usePackaged } from './packaged.js';

const system = useSystem();
const packaged = usePackaged({ PUBLISH_EVENTS: 'true' });

/** Stands in for SSM, Secrets Manager, and the URL at which CloudFormation waits for an answer. */
const aws = { url: '', secrets: {}, answers: [], stop: async () => {} };
beforeAll(async () => {
  aws.secrets = {
    '/checklock/prod/database-url': system.settings.DATABASE_URL,
    '/checklock/prod/upstash-token': `${system.settings.UPSTASH_REDIS_REST_TOKEN}\n`,
  };
  const server = await serve((text, response, request) => {
    const body = JSON.parse(text);
    if (request.method === 'PUT')
      return response.end(void aws.answers.push({ ...body, type: request.headers['content-type'] }));
    const service = /^AWS4-HMAC-SHA256 Credential=local\/\d+\/us-east-1\/(\w+)\//.exec(
      request.headers.authorization,
    )?.[1];
    const reply = {
      'ssm AmazonSSM.GetParameters': body.WithDecryption && {
        Parameters: body.Names?.flatMap((Name) => (aws.secrets[Name] ? { Name, Value: aws.secrets[Name] } : [])),
      },
      'secretsmanager secretsmanager.GetSecretValue': aws.secrets[body.SecretId] && {
        SecretString: aws.secrets[body.SecretId],
      },
    }[`${service} ${request.headers['x-amz-target']}`];
    response.writeHead(reply ? 200 : 400).end(JSON.stringify(reply || { __type: 'ParameterNotFound' }));
  });
  Object.assign(aws, server);
});
afterAll(() => aws.stop());

/** One function from its zip, with the secret settings as the template has them. */
async function start(name, overrides = {}) {
  const { DATABASE_URL, UPSTASH_REDIS_REST_TOKEN } = packaged.lambda(name).Properties.Environment.Variables;
  const env = { ...system.settings, DATABASE_URL, UPSTASH_REDIS_REST_TOKEN, AWS_ENDPOINT_URL: aws.url, ...overrides };
  const child = await startFunctionProcess({ [name]: packaged.unpack(name) }, env);
  onTestFinished(child.stop);
  return { ...child, ...clientOf(child.invoke, system.issuer) };
}

test('api, the three approving functions and sweep work from their zips, with secrets fetched at start-up', async () => {
  const sale = await seedSale({ ...system, ...(await start('api')) }, { limit: 2 });
  const [a, b, c] = sale.ids;
  const batch = await start('approve-batch', { DATABASE_URL: 'secretsmanager:/checklock/prod/database-url' });

  expect((await (await start('approve-single', { LOCK_REQUIRED: 'true' })).as(sale.ann).approve(a)).body.quota).toEqual(
    sale.quota(1),
  );
  expect((await batch.as(sale.ann).approveAll([b])).body.results).toMatchObject([{ quota: sale.quota(2) }]);
  expect(
    await (await start('approve-queue')).deliver([{ requestId: 'r', userId: sale.ann, applicationIds: [c] }]),
  ).toEqual([]);
  expect((await system.as(sale.ann).get('/v1/jobs/r')).body.counts).toEqual({ quota_exceeded: 1 });

  const sweep = await start('sweep', { SERVICE_NAME: 'checklock-prod' });
  await sweep.invoke('sweep', {});
  await expect
    .poll(() => sweep.output.join())
    .toMatch(
      /"Namespace":"checklock","Dimensions":\[\["service"\]\].*"service":"checklock-prod".*"CounterMismatches":0/,
    );
});

test('publish works from its zip, and its subscriber keeps only the newest unread events', async () => {
  const topic = await startTopic({ maxUnread: 2 });
  const sqs = sqsClient(topic.eventsUrl);
  onTestFinished(() => topic.stop().then(() => sqs.destroy()));
  await system.sql(
    'DELETE FROM new_events; UPDATE publisher SET published = (SELECT coalesce(max(seq), 0) FROM events)',
  );
  const sale = await seedSale(system);
  await (await start('publish', topic.settings)).invoke('publish', {}, 60_000);

  const peek = new ReceiveMessageCommand({ QueueUrl: topic.eventsUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 0 });
  const count = new GetQueueAttributesCommand({ QueueUrl: topic.eventsUrl, AttributeNames: ['All'] });
  await expect.poll(async () => (await sqs.send(count)).Attributes.ApproximateNumberOfMessages).toBe('2');
  expect((await sqs.send(peek)).Messages.map(({ Body }) => JSON.parse(Body).subject)).toEqual(sale.ids.slice(1));
  await expect(start('publish')).rejects.toThrow('PUBLISHER_QUEUE_URL and EVENTS_TOPIC_ARN must both be set');
});

test('console serves its files, and says what sign-in lacks', async () => {
  const { invoke } = await start('console');
  const get = (file) => invoke('console', { headers: {}, pathParameters: file && { file } });

  expect(await get()).toMatchObject({ statusCode: 200, body: expect.stringContaining('/console/app.js') });
  expect((await get('app.js')).body.length).toBeGreaterThan(10_000);
  expect((await get('../index.mjs')).statusCode).toBe(404);
  expect(await get('config.json')).toMatchObject({
    statusCode: 503,
    body: expect.stringContaining('CONSOLE_CLIENT_ID'),
  });
});

test('a missing secret or a wrong setting stops a function at start-up, by name', async () => {
  await expect(start('approve-single', { DATABASE_URL: 'ssm:/nothing' })).rejects.toThrow(
    /DATABASE_URL could not be read from ssm:\/nothing.*no such parameter/,
  );
  await expect(start('api', { JWT_JWKS_URL: 'keys' })).rejects.toThrow('JWT_JWKS_URL must be a URL');
});

test('migrate sets an empty database up and always answers CloudFormation', async () => {
  async function run(RequestType, overrides?, [from, to] = ['900', '1000']) {
    const event = { RequestType, ResponseURL: aws.url, StackId: 's', RequestId: 'r', LogicalResourceId: 'Migrations' };
    const properties = { OldResourceProperties: { Deployment: from }, ResourceProperties: { Deployment: to } };
    await (await start('migrate', overrides)).invoke('migrate', { ...event, ...properties });
    return aws.answers.pop();
  }
  await system.sql('DROP SCHEMA public CASCADE; CREATE SCHEMA public');

  expect(await run('Create', { JWT_ISSUER: '' })).toMatchObject({
    Status: 'FAILED',
    Reason: 'Wrong settings: JWT_ISSUER is not set.',
  });
  expect(await run('Create')).toEqual({
    Status: 'SUCCESS',
    Reason: expect.stringContaining('Ran 0001_schema'),
    type: undefined,
    StackId: 's',
    RequestId: 'r',
    LogicalResourceId: 'Migrations',
    PhysicalResourceId: 'Migrations',
  });
  expect(await run('Update')).toMatchObject({ Status: 'SUCCESS', Reason: 'The database is up to date.' });
  expect(await run('Update', { DATABASE_URL: 'ssm:/gone' })).toMatchObject({ Status: 'FAILED' });
  // The rollback of that failure.
  expect(await run('Update', { DATABASE_URL: 'ssm:/gone' }, ['1000', '900'])).toMatchObject({ Status: 'SUCCESS' });
  expect(await run('Delete', { DATABASE_URL: 'ssm:/gone' })).toMatchObject({ Status: 'SUCCESS' });
  expect(await system.sql('SELECT FROM installation')).toHaveLength(1);
});

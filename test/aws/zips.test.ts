import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { callAws, fetchAws } from '../../shared/platform/aws/call.js';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { startServer } from '../../tools/local/program.js';
import { LOCAL_AWS } from '../../tools/local/queue.js';
import { usePackaged } from '../deploy/packaged.js';
import { clientOf } from '../support/client.js';
import { serve } from '../support/http.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';
import { startRuntime } from './runtime.js';

// The zips under aws-lambda-ric, with moto as SSM, Secrets Manager, SQS and SNS. Both must be in PATH.
const system = useSystem();
const packaged = usePackaged({ PUBLISH_EVENTS: 'true' });
let moto: Awaited<ReturnType<typeof startServer>>;
let endpoint: string;
let settings: Record<string, string>;
let subscriber: string;

const call = (service, target, input) => callAws(LOCAL_AWS, { service, endpoint, target, input, timeoutMs: 60_000 });
const createQueue = async (QueueName) => (await call('sqs', 'AmazonSQS.CreateQueue', { QueueName })).QueueUrl;

async function receive(QueueUrl) {
  const bodies = [];
  for (;;) {
    const input = { QueueUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 600 };
    const { Messages = [] } = await call('sqs', 'AmazonSQS.ReceiveMessage', input);
    if (Messages.length === 0) return bodies;
    bodies.push(...Messages.map(({ Body }) => Body));
  }
}

async function callSns(form) {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const request = { service: 'sns', endpoint, headers, body: String(new URLSearchParams(form)), timeoutMs: 60_000 };
  return /Arn>(arn:[^<]+)</.exec(await (await fetchAws(LOCAL_AWS, request)).text())[1];
}

beforeAll(async () => {
  const port = await freePort();
  endpoint = `http://${LOOPBACK}:${port}`;
  const env = { PATH: process.env.PATH, ...LOCAL_AWS };
  moto = await startServer('moto_server', ['-H', LOOPBACK, '-p', String(port)], { env, ready: /Running on/ });

  const { DATABASE_URL, UPSTASH_REDIS_REST_TOKEN } = system.settings;
  const parameter = { Name: '/checklock/prod/database-url', Value: DATABASE_URL, Type: 'SecureString' };
  await call('ssm', 'AmazonSSM.PutParameter', parameter);
  const secret = { Name: '/token', SecretString: UPSTASH_REDIS_REST_TOKEN, ClientRequestToken: randomUUID() };
  await call('secretsmanager', 'secretsmanager.CreateSecret', secret);
  subscriber = await createQueue('subscriber');
  settings = {
    ...system.settings,
    AWS_ENDPOINT_URL: endpoint,
    DATABASE_URL: packaged.lambda('api').Properties.Environment.Variables.DATABASE_URL,
    UPSTASH_REDIS_REST_TOKEN: 'secretsmanager:/token',
    SQS_QUEUE_URL: await createQueue('approvals'),
    PUBLISHER_QUEUE_URL: await createQueue('publisher'),
    EVENTS_TOPIC_ARN: await callSns({ Action: 'CreateTopic', Name: 'events' }),
    LOCK_REQUIRED: 'true',
  };
  await callSns({
    Action: 'Subscribe',
    TopicArn: settings.EVENTS_TOPIC_ARN,
    Protocol: 'sqs',
    Endpoint: 'arn:aws:sqs:us-east-1:123456789012:subscriber',
    'Attributes.entry.1.key': 'RawMessageDelivery',
    'Attributes.entry.1.value': 'true',
  });
});
afterAll(() => moto?.stop());

function start(name, overrides = {}) {
  const { Handler } = packaged.lambda(name).Properties;
  const root = packaged.unpack(name).slice(0, -Handler.replace(/\.handler$/, '.mjs').length);
  return startRuntime(root, Handler, { ...settings, ...overrides });
}

/** Each function starts when it is first called. */
function deployment() {
  const started = {};
  return clientOf(async (name, event, timeoutMs) => {
    started[name] ??= start(name);
    return (await started[name])(event, timeoutMs);
  }, system.issuer);
}

test('approvals, a job and their events go through every serving function, SQS and SNS', async () => {
  const live = deployment();
  const sale = await seedSale({ ...system, ...live }, { limit: 2 });
  const [a, b, c] = sale.ids;
  const ann = live.as(sale.ann);

  expect((await ann.approve(a)).body.quota).toEqual(sale.quota(1));
  expect((await ann.approveAll([b])).body.results).toMatchObject([{ quota: sale.quota(2) }]);
  const { id } = (await ann.post('/v1/jobs', { action: 'approve', applicationIds: [c] })).body;
  expect(await live.deliver(await receive(settings.SQS_QUEUE_URL))).toEqual([]);
  expect((await ann.get(`/v1/jobs/${id}`)).body.counts).toEqual({ quota_exceeded: 1 });

  await live.invoke('sweep', {});
  expect(await receive(settings.PUBLISHER_QUEUE_URL)).not.toEqual([]);
  await live.invoke('publish', {}, 60_000);
  const events = (await receive(subscriber)).map((body) => JSON.parse(body));
  const approvals = events.filter(({ type }) => type.endsWith('application.approved'));
  expect(approvals.map(({ subject }) => subject).sort()).toEqual([a, b].sort());
});

test('console serves its page, and migrate answers CloudFormation', async () => {
  const live = deployment();
  expect(await live.invoke('console', { headers: {} })).toMatchObject({ statusCode: 200 });

  const answers = [];
  const { url, stop } = await serve((body, response) => response.end(void answers.push(JSON.parse(body))));
  onTestFinished(stop);
  await live.invoke('migrate', { RequestType: 'Create', ResponseURL: url });
  expect(answers).toMatchObject([{ Status: 'SUCCESS', Reason: 'The database is up to date.' }]);
});

test.each([
  ['ssm:/nothing', /Wrong settings: DATABASE_URL.*no such parameter/],
  ['secretsmanager:/nothing', /Wrong settings: DATABASE_URL.*NotFound/],
])('%s is reported to Lambda as a failed start', async (place, message) => {
  await expect(start('api', { DATABASE_URL: place })).rejects.toThrow(message);
});

import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePort, LOOPBACK, listen } from '../../tools/local/loopback.js';
import { startPoller } from '../../tools/local/poller.js';
import { LOCAL_AWS, sqsClient } from '../../tools/local/queue.js';
import { startTopic } from '../../tools/local/topic.js';
import { blocksOf } from '../deploy/manual.js';
import { realServers, useSystem } from '../support/system.js';
import { startFront } from './sheets-front.js';

const system = useSystem();
const guide = blocksOf('docs/deploying.md', 'sh').join('');

/** What each check that failed has found, by its name. */
function faults(line, env) {
  const args = ['--import', 'tsx', 'clients/cli/main.ts', 'doctor', '--json', ...line.split(' ')];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { env }, (error, out, err) => {
      if (!out) return reject(new Error(err));
      const failed = JSON.parse(out).checks.filter(({ ok }) => !ok);
      expect(error?.code ?? 0).toBe(failed.length > 0 ? 1 : 0);
      resolve(Object.fromEntries(failed.map(({ name, found }) => [name, found])));
    });
  });
}

describe('--deployed', () => {
  async function examine({ without = '', settings = {}, reviewer = {}, wait = 60, before = () => {} }) {
    const topic = await startTopic();
    onTestFinished(topic.stop);
    const { http, invoke } = await system.deploy({ ...topic.settings, ...settings });
    const queues = { 'approve-queue': system.queue.url, publish: topic.settings.PUBLISHER_QUEUE_URL };
    for (const [name, queueUrl] of Object.entries(queues).filter(([name]) => name !== without)) {
      const sqs = sqsClient(queueUrl);
      const poller = startPoller({ sqs, queueUrl, invoke: (event) => invoke(name, event, 60_000), onError() {} });
      onTestFinished(() => poller.stop().then(() => sqs.destroy()));
    }
    const front = await startFront(async (method, url, body, headers) => {
      await before(url);
      return http(method, url, { body, headers });
    });
    onTestFinished(front.stop);
    const [, url, operator, other, flags] =
      /export (\w+)=.*\n(\w+)=OPERATORS_TOKEN (\w+)=OTHER_TOKEN .* doctor (.*)/.exec(guide);
    return faults(`${flags} --wait ${wait}`, {
      [url]: front.url,
      [operator]: await system.issuer.sign('olivia', { operator: true }),
      [other]: await system.issuer.sign('rita', reviewer),
    });
  }

  test('passes a whole deployment, and leaves no batch open, no approval and no member behind', async () => {
    expect(await examine({})).toEqual({});
    expect(await system.operator.all('/v1/batches?channelId=checklock-doctor')).toMatchObject([{ state: 'closed' }]);
    expect(await system.sql("SELECT id FROM applications WHERE status = 'approved'")).toEqual([]);
    expect((await system.as('rita').get('/v1/me')).body.groups).toEqual([]);
  });

  test("passes though a colleague's whole run comes between its set-up and its race", async () => {
    let colleague: Promise<unknown> | undefined;
    async function before(url) {
      if (url !== '/v1/applications/approve') return;
      colleague ??= examine({});
      await colleague;
    }
    expect([await examine({ before }), await colleague]).toEqual([{}, {}]);
  });

  test('closes its batch after a set-up that failed late', async () => {
    const before = (url) => url.endsWith('/applications') && Promise.reject(new Error('Broken'));
    expect(Object.keys(await examine({ before }))).toEqual(['Set-up']);
    const batches = await system.operator.all('/v1/batches?channelId=checklock-doctor');
    expect(new Set(batches.map(({ state }) => state))).toEqual(new Set(['closed']));
  });

  test('names Redis, though the quota holds without it', async () => {
    const settings = { UPSTASH_REDIS_REST_URL: `http://${LOOPBACK}:${await freePort()}` };
    expect(await examine({ settings })).toEqual({ Health: 'the functions cannot reach Redis' });
  });

  test("names the queue's worker", async () => {
    expect(await examine({ without: 'approve-queue', wait: 8 })).toEqual({
      Job: "the queue's worker did not take the job within 8 s",
    });
  });

  test('names the publisher', async () => {
    expect(await examine({ without: 'publish', wait: 8 })).toEqual({
      Publisher: expect.stringContaining('the publisher has not sent them'),
    });
  });

  test('refuses to race as an operator, who has no quota', async () => {
    expect(await examine({ reviewer: { operator: true } })).toEqual({ 'Set-up': 'the reviewer, rita, is an operator' });
  });
});

describe('--stage', () => {
  /** Against one server that stands in for SSM, Lambda and the provider's document. */
  async function examine({
    limit = 1_000,
    unreserved = limit,
    held = 0,
    stored = true,
    settings = {},
    database = system.settings.DATABASE_URL,
  }) {
    // The guide's names, in a stage for which a checkout has no file of settings.
    const [databaseName, tokenName] = guide.replaceAll('/prod/', '/trial/').match(/(?<=put-parameter .*--name )\S+/g);
    const secrets = stored && { [databaseName]: database, [tokenName]: system.settings.UPSTASH_REDIS_REST_TOKEN };
    const server = createServer(async (request, response) => {
      const { Names } = request.method === 'POST' ? await json(request) : {};
      const reply = {
        '/': Names && secrets && { Parameters: Names.map((Name) => ({ Name, Value: secrets[Name] })) },
        '/discovery': { issuer: system.issuer.issuer, jwks_uri: system.issuer.jwksUrl },
        '/2016-08-19/account-settings': {
          AccountLimit: { ConcurrentExecutions: limit, UnreservedConcurrentExecutions: unreserved },
        },
        '/2019-09-30/functions/checklock-trial-api/concurrency': held && { ReservedConcurrentExecutions: held },
      }[request.url];
      response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply || { __type: 'ParameterNotFound' }));
    });
    const { port, stop } = await listen(server);
    onTestFinished(stop);
    const { DATABASE_URL: _, UPSTASH_REDIS_REST_TOKEN: __, SQS_QUEUE_URL: ___, ...given } = system.settings;
    const url = `http://${LOOPBACK}:${port}`;
    const env = { ...given, ...LOCAL_AWS, AWS_ENDPOINT_URL: url, CONSOLE_DISCOVERY_URL: `${url}/discovery` };
    return faults('--stage trial', { ...env, ...settings });
  }

  test('passes a stage that is ready, and counts what it has reserved already as its own', async () => {
    expect(await examine({ limit: 246, unreserved: 221, held: 25 })).toEqual({});
  });

  test("a new account's limit is too low, unless the caps are off", async () => {
    expect(await examine({ limit: 10 })).toEqual({
      Concurrency: "the account's limit is 10; the caps reserve 146, and 0 can be reserved",
    });
    expect(await examine({ limit: 10, settings: { CONCURRENCY_CAPS: 'off' } })).toEqual({});
  });

  test('names every wrong setting, and tries nothing else', async () => {
    expect(await examine({ settings: { CONCURRENCY_CAPS: 'false', SWEEP_MINUTES: '90', JWT_ISSUER: '' } })).toEqual({
      Settings: expect.stringMatching(/JWT_ISSUER is not set.*CONCURRENCY_CAPS.*SWEEP_MINUTES/),
    });
  });

  test.runIf(realServers)('fails a database whose user cannot run the migrations', async () => {
    await system.sql('CREATE ROLE doctor_guest LOGIN');
    await system.sql('CREATE DATABASE doctor_fresh TEMPLATE template0');
    const database = Object.assign(new URL(system.settings.DATABASE_URL), {
      username: 'doctor_guest',
      pathname: '/doctor_fresh',
    });
    expect(await examine({ database: database.href })).toEqual({
      PostgreSQL: expect.stringContaining('may not create tables'),
    });
  });

  test('names a missing secret, and an issuer that differs by a slash', async () => {
    expect(await examine({ stored: false, settings: { JWT_ISSUER: `${system.issuer.issuer}/` } })).toEqual({
      Secrets: expect.stringMatching(/ssm:\/checklock\/trial\/.*ParameterNotFound/),
      Provider: expect.stringContaining('it calls itself'),
    });
  });
});

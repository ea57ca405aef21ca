import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { ReceiveMessageCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';
import { claimDataFolder, dataFolder } from '../../tools/local/data-folder.js';
import { playDemo } from '../../tools/local/demo-story.js';
import { startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { listen } from '../../tools/local/loopback.js';
import { sqsClient, startQueue } from '../../tools/local/queue.js';
import { startStack } from '../../tools/local/stack.js';
import { issueToken } from '../../tools/local/token.js';
import { apiClient } from '../support/raw-api.js';
import { realServers, run, scratchEnv, stoppedAfterTest } from './servers.js';

/** `npm start` in a process group of its own, which every program that it starts inherits. */
async function npmStart(env: NodeJS.ProcessEnv, flags: string[]) {
  const npm = spawn('npm', ['start', '--', ...flags], { cwd: PACKAGE_ROOT, env, detached: true });
  const group = npm.pid as number;
  const closed = once(npm, 'close');
  onTestFinished(async () => {
    npm.kill();
    await closed;
  });
  let output = '';
  await new Promise<void>((resolve, reject) => {
    npm.stderr.on('data', (chunk) => {
      output += chunk;
    });
    npm.stdout.on('data', (chunk) => {
      output += chunk;
      if (output.includes('Ctrl-C')) resolve();
    });
    void closed.then(() => reject(new Error(output)));
  });
  const pasteCurl = async () => JSON.parse((await run('sh', ['-c', `${output.match(/curl .*/)}`], { env })).stdout);
  return { group, closed, pasteCurl };
}

async function programsIn(group: number) {
  const { stdout } = await run('ps', ['-A', '-o', 'pgid=,stat=,args=']);
  return stdout.split('\n').filter((line) => new RegExp(`^\\s*${group}\\s+[^Z\\s]`).test(line));
}

describe('npm start', () => {
  async function startTwice(flags: string[]) {
    const env = scratchEnv();
    const first = await npmStart(env, flags);
    expect(await first.pasteCurl()).toMatchObject({ outcome: 'approved', quota: { used: 1, limit: 10 } });
    const { stdout: token } = await run('npm', ['run', '-s', 'token', '--', 'olivia', '--operator'], { env });

    expect(await programsIn(first.group)).not.toEqual([]);
    process.kill(first.group, 'SIGTERM'); // To npm alone, as a supervisor would.
    expect(await first.closed).toEqual([0, null]);
    await expect.poll(() => programsIn(first.group)).toEqual([]);
    expect(existsSync(dataFolder(env).env)).toBe(false);

    const second = await npmStart(env, flags);
    expect(await second.pasteCurl()).toMatchObject({ outcome: 'already_approved' });
    const { CHECKLOCK_URL } = parseEnv(readFileSync(dataFolder(env).env, 'utf8'));
    const operator = apiClient(`${CHECKLOCK_URL}`, token.trim());
    expect(await operator.call('GET', '/v1/applications/FS-1003')).toMatchObject({
      title: '磁吸行動電源 10000mAh',
      attributes: { price: 690, stock: 650 },
    });

    process.kill(-second.group, 'SIGINT'); // To the whole group, as Ctrl-C does.
    await second.closed;
    await expect.poll(() => programsIn(second.group)).toEqual([]);
    expect(existsSync(dataFolder(env).owner)).toBe(false);
  }

  test('prints a curl line that works, keeps its data over a restart, and leaves no process', () => startTwice([]));

  test.runIf(realServers)('does the same with --servers', () => startTwice(['--servers']));
});

test('a stack uses the services that it is given, where a malformed message fails alone', async () => {
  const database = await stoppedAfterTest(startEmbeddedPostgres());
  const queue = await stoppedAfterTest(startQueue());
  const sqs = sqsClient(queue.url);
  onTestFinished(() => sqs.destroy());
  const wellFormed = JSON.stringify({ requestId: 'first', userId: 'alice', applicationIds: ['FS-1001'] });
  for (const MessageBody of ['not JSON', wellFormed]) {
    await sqs.send(new SendMessageCommand({ QueueUrl: queue.url, MessageBody }));
  }

  const env = scratchEnv({ DATABASE_URL: database.url, SQS_QUEUE_URL: queue.url, PUBLISH_EVENTS: 'false' });
  const stack = await stoppedAfterTest(startStack({ env }));

  const deadLetters = async () =>
    (await sqs.send(new ReceiveMessageCommand({ QueueUrl: queue.deadLetterUrl }))).Messages;
  await expect.poll(deadLetters).toMatchObject([{ Body: 'not JSON' }]);
  // Not found, since a database that was given gets no example sale.
  expect(await apiClient(stack.url, await issueToken('alice', { env })).call('GET', '/v1/jobs/first')).toMatchObject({
    state: 'done',
    counts: { not_found: 1 },
  });
  expect(stack.settings).toMatchObject({ DATABASE_URL: database.url, SQS_QUEUE_URL: queue.url });
  expect(stack.settings).not.toHaveProperty('EVENTS_QUEUE_URL');
});

test("the manual's commands for the example sale work when pasted", async () => {
  const env = scratchEnv();
  const stack = await stoppedAfterTest(startStack({ env }));
  const manual = readFileSync(join(PACKAGE_ROOT, 'docs/local.md'), 'utf8');
  const script = [...manual.matchAll(/```sh\n(.*?)```/gs)]
    .map(([, block]) => block)
    .join('')
    .replaceAll('http://127.0.0.1:3000', stack.url)
    .replace('.local/env', '"$CHECKLOCK_DATA_DIR/env"');
  await run('sh', ['-ec', script], { env, cwd: PACKAGE_ROOT });

  const alice = apiClient(stack.url, await issueToken('alice', { env }));
  await expect
    .poll(() => alice.call('GET', '/v1/jobs/sync-1/results'))
    .toMatchObject({ items: [{ outcome: 'approved', quota: { used: 3 } }] });
  expect(readFileSync(stack.folder.log, 'utf8')).toContain('Scheduling [sweep] cron: disabled');
});

test("an approval's event reaches the local subscriber", async () => {
  const env = scratchEnv();
  const stack = await stoppedAfterTest(startStack({ env }));
  const QueueUrl = parseEnv(readFileSync(stack.folder.env, 'utf8')).EVENTS_QUEUE_URL;
  const sqs = sqsClient(QueueUrl);
  onTestFinished(() => sqs.destroy());
  await apiClient(stack.url, await issueToken('alice', { env })).call('POST', '/v1/applications/FS-1001/approve');

  const receive = new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10, MessageAttributeNames: ['All'] });
  const approval = async () =>
    (await sqs.send(receive)).Messages?.find(({ Body }) => JSON.parse(Body).data.userId === 'alice');
  const { Body, MessageAttributes } = await vi.waitUntil(approval, { timeout: 60_000 });
  expect(JSON.parse(Body)).toMatchObject({ type: 'application.approved', subject: 'FS-1001' });
  expect(MessageAttributes).toMatchObject({
    type: { StringValue: 'application.approved' },
    channelId: { StringValue: 'midnight-deals' },
    batchId: { StringValue: 'double-twelve' },
  });
});

test('the demo notices when too much is approved', async () => {
  const env = scratchEnv();
  const stack = await stoppedAfterTest(startStack({ env, servers: realServers, example: false }));
  // Operators are exempt from quotas, so with their tokens every approval goes through.
  const sign = (userId: string) => issueToken(userId, { env, operator: true });
  const lines: string[] = [];

  expect(await playDemo({ ...stack, sign }, (line) => lines.push(line))).toBe(false);
  expect(lines.at(-1)).toContain('THE COUNT IS WRONG');
});

describe('a stack that cannot start says why', () => {
  test('its port is taken', async () => {
    const { port } = await stoppedAfterTest(listen(createServer()));
    const env = scratchEnv({ PORT: String(port) });
    await expect(startStack({ env })).rejects.toThrow(`Port ${port} is taken`);
    expect(existsSync(dataFolder(env).owner)).toBe(false);
  });

  test('--servers finds no Redis', async () => {
    vi.stubEnv('PATH', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(startStack({ env: scratchEnv(), servers: true })).rejects.toThrow(/--servers needs .*redis-server/);
  });

  test('PORT is no port', async () => {
    await expect(startStack({ env: scratchEnv({ PORT: '70000' }) })).rejects.toThrow('PORT must be a whole number');
  });

  test('a setting of the functions is wrong', async () => {
    const env = scratchEnv({ LOCK_WAIT_MS: '10s' });
    await expect(startStack({ env })).rejects.toThrow('LOCK_WAIT_MS must be from 0 to 60000');
  });

  test('another stack has its data folder', async () => {
    const env = scratchEnv();
    onTestFinished(claimDataFolder(dataFolder(env)));
    await expect(startStack({ env })).rejects.toThrow(`Another stack (process ${process.pid}) is using`);
    expect(existsSync(dataFolder(env).owner)).toBe(true);
  });
});

test('the data folder of a stack that died is taken over', async () => {
  const folder = dataFolder(scratchEnv());
  const { stdout: deadPid } = await run(process.execPath, ['--print', 'String(process.pid)']);
  mkdirSync(folder.root);
  writeFileSync(folder.owner, deadPid);
  writeFileSync(folder.env, 'CHECKLOCK_URL=stale');

  onTestFinished(claimDataFolder(folder));
  expect(existsSync(folder.env)).toBe(false);
});

test('a token needs a stack that has run', async () => {
  await expect(issueToken('alice', { env: scratchEnv() })).rejects.toThrow('No stack has run in');
});

import { setTimeout } from 'node:timers/promises';
import { SendMessageCommand } from '@aws-sdk/client-sqs';
import { type ApiError, Client, unlessNotFound } from '../../clients/api/index.js';
import type { Result } from '../../shared/contract/command.js';
import { sqsClient } from './queue.js';
import type { Stack } from './stack.js';

const REVIEWER = 'alice';
const BATCH = { id: 'tonight' };
const QUOTA = { ...BATCH, groupId: 'kitchen' };
const JOB_TIMEOUT_MS = 30_000;
const JOB_POLL_MS = 50;

const EARLIER = Array.from({ length: 9 }, (_, index) => `earlier-${index + 1}`);
const CLICKED = ['kettle', 'toaster', 'blender', 'wok', 'grinder', 'juicer', 'steamer', 'scale', 'whisk', 'teapot'];
const IN_BULK = ['skillet', 'ladle', 'grater'];
const QUEUED = ['mixer', 'peeler', 'sieve', 'tongs'];

/** Approves by each of the three ways in, and tells whether answers, counter and rows all agree with the quota. */
export async function playDemo({ url, settings, sign }: Stack, print: (line: string) => void): Promise<boolean> {
  if (!sign) throw new Error('The demo needs a stack that issues its own tokens.');
  const operator = new Client({ url, token: await sign('olivia', { operator: true }) });
  const reviewer = new Client({ url, token: await sign(REVIEWER) });
  await setUp(operator);
  await approveInBulk(reviewer, EARLIER);

  let correct = true;
  function show(heading: string, results: Result[], expected: { approved: number; refused: number }): void {
    print(`\n${heading}`);
    for (const { applicationId, outcome, quota } of results) {
      const count = quota ? `${quota.used} of ${quota.limit}` : '';
      print(`  ${outcome === 'approved' ? '✓' : '✗'} ${applicationId.padEnd(9)}${outcome.padEnd(16)}${count}`);
    }
    const total = (wanted: string): number => results.filter(({ outcome }) => outcome === wanted).length;
    correct &&= total('approved') === expected.approved && total('quota_exceeded') === expected.refused;
  }

  const raced = await Promise.all(CLICKED.map((id) => approveOne(reviewer, id)));
  show('A review group has used 9 of 10. Ten approvals arrive at once:', raced, { approved: 1, refused: 9 });

  await operator.call('putQuota', { ...QUOTA, body: { limit: 15 } });
  const bulk = await approveInBulk(reviewer, IN_BULK);
  show('An operator raises the quota to 15. One bulk request asks for three:', bulk, { approved: 3, refused: 0 });

  const queued = await approveByQueue(reviewer, settings.SQS_QUEUE_URL, QUEUED);
  show('One SQS message asks for four more:', queued, { approved: 2, refused: 2 });

  const [quota] = await operator.all('listQuotas', BATCH);
  const rows = (await operator.all('listApplications', { ...BATCH, query: { status: 'approved' } })).length;
  correct &&= quota?.used === 15 && rows === 15;
  const verdict = correct ? 'The quota held.' : 'THE COUNT IS WRONG.';
  print(`\nFinal count: ${quota?.used} of ${quota?.limit} used, ${rows} applications approved. ${verdict}`);
  return correct;
}

async function setUp(operator: Client): Promise<void> {
  const channelId = 'flash';
  const applications = [...EARLIER, ...CLICKED, ...IN_BULK, ...QUEUED].map((id) => ({ id, title: id }));
  await operator.call('putChannel', { id: channelId, body: { name: 'Flash sale', kind: 'flash_sale' } });
  await operator.call('putGroup', { id: 'kitchen', body: { channelId, name: 'Kitchen', members: [REVIEWER] } });
  await operator.call('putBatch', { ...BATCH, body: { channelId, name: 'Tonight' } });
  await operator.call('putQuota', { ...QUOTA, body: { limit: 10 } });
  await operator.call('loadApplications', { ...BATCH, body: { applications } });
}

async function approveOne(reviewer: Client, applicationId: string): Promise<Result> {
  return reviewer.call('approve', { id: applicationId }).catch((error: ApiError) => {
    if (!error.problem?.outcome) throw error;
    return error.problem as Result;
  });
}

async function approveInBulk(reviewer: Client, applicationIds: string[]): Promise<Result[]> {
  return (await reviewer.call('approveMany', { body: { applicationIds } })).results;
}

async function approveByQueue(reviewer: Client, QueueUrl: string, applicationIds: string[]): Promise<Result[]> {
  const requestId = 'from-the-queue';
  const sqs = sqsClient(QueueUrl);
  const MessageBody = JSON.stringify({ requestId, userId: REVIEWER, applicationIds });
  await sqs.send(new SendMessageCommand({ QueueUrl, MessageBody })).finally(() => sqs.destroy());

  const job = { id: requestId };
  const deadline = Date.now() + JOB_TIMEOUT_MS;
  while ((await reviewer.call('getJob', job).catch(unlessNotFound))?.state !== 'done') {
    if (Date.now() > deadline) throw new Error(`The SQS message was not decided within ${JOB_TIMEOUT_MS / 1000} s.`);
    await setTimeout(JOB_POLL_MS);
  }
  return reviewer.all('listJobResults', job);
}

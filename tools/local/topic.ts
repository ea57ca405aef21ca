import {
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { startFauxqs } from './queue.js';
import { repeat } from './repeat.js';

const MAX_UNREAD = 100_000;
const TRIM_PAUSE_MS = 1_000;

export interface LocalTopic {
  /** What turns publishing on in the functions. */
  settings: { PUBLISHER_QUEUE_URL: string; EVENTS_TOPIC_ARN: string };
  /** A queue that is subscribed with raw delivery. */
  eventsUrl: string;
  stop(): Promise<void>;
}

/** The topic, the publisher's queue and one subscriber, in memory. */
export async function startTopic({ maxUnread = MAX_UNREAD, onError = console.error } = {}): Promise<LocalTopic> {
  const { origin, sqs, createQueue, stop } = await startFauxqs();
  async function callSns(form: Record<string, string>): Promise<string> {
    const response = await fetch(origin, { method: 'POST', body: new URLSearchParams(form) });
    const arn = /Arn>(arn:[^<]+)</.exec(await response.text())?.[1];
    if (!arn) throw new Error(`fauxqs answered ${form.Action} with ${response.status}.`);
    return arn;
  }

  const [publisher, events] = [await createQueue('checklock-publisher'), await createQueue('checklock-events')];
  const TopicArn = await callSns({ Action: 'CreateTopic', Name: 'checklock-events' });
  await callSns({
    Action: 'Subscribe',
    TopicArn,
    Protocol: 'sqs',
    Endpoint: events.arn,
    'Attributes.entry.1.key': 'RawMessageDelivery',
    'Attributes.entry.1.value': 'true',
  });
  const trimming = repeat((signal) => trim(sqs, events.url, maxUnread, signal), { pauseMs: TRIM_PAUSE_MS, onError });
  return {
    settings: { PUBLISHER_QUEUE_URL: publisher.url, EVENTS_TOPIC_ARN: TopicArn },
    eventsUrl: events.url,
    stop: () => trimming.stop().then(stop),
  };
}

/** Drops the oldest messages. fauxqs lets none expire, so a queue that nobody reads would fill the memory. */
async function trim(sqs: SQSClient, QueueUrl: string, maxUnread: number, signal: AbortSignal): Promise<void> {
  const { Attributes } = await sqs.send(
    new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['ApproximateNumberOfMessages'] }),
  );
  for (
    let over = Number(Attributes?.ApproximateNumberOfMessages) - maxUnread;
    over > 0 && !signal.aborted;
    over -= 10
  ) {
    const { Messages } = await sqs.send(
      new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: Math.min(over, 10) }),
    );
    if (!Messages?.length) return;
    const Entries = Messages.map(({ MessageId: Id, ReceiptHandle }) => ({ Id, ReceiptHandle }));
    await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
  }
}

import { EventEmitter } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../../support/http.js';
import type { LogEvent } from '../history.js';
import type { Random } from '../random.js';

/** A delayed wake-up comes ten times sooner than it asks. */
const MS_PER_DELAY_SECOND = 100;

/** Stands for SNS and for the publisher's queue. It emits each fault's name as that takes effect. */
export async function startUnrulyTopic(random: Random) {
  const events = new EventEmitter();
  const faults = { delayMs: 0, failing: false, failingSome: false, loseReplies: false, losingWakeUps: false };
  const published: LogEvent[] = [];
  let woken = false;

  function sendMessage({ DelaySeconds = 0 }, response: ServerResponse): void {
    const wake = () => {
      woken = true;
    };
    if (faults.losingWakeUps) events.emit('lost');
    else setTimeout(wake, DelaySeconds * MS_PER_DELAY_SECOND);
    response.end('{}');
  }

  async function publishBatch(form: URLSearchParams, response: ServerResponse): Promise<unknown> {
    if (faults.delayMs > 0) {
      events.emit('delayed');
      await sleep(faults.delayMs);
    }
    if (faults.failing) {
      events.emit('failed');
      return response.writeHead(500).end('<ErrorResponse><Error><Code>InternalError</Code></Error></ErrorResponse>');
    }
    let [successful, failed] = ['', ''];
    for (const [name, id] of form) {
      if (!name.endsWith('.Id')) continue;
      if (faults.failingSome && random.percent(40)) {
        events.emit('some failed');
        failed += `<member><Id>${id}</Id><Code>InternalError</Code><SenderFault>false</SenderFault></member>`;
      } else {
        published.push(JSON.parse(form.get(name.replace(/Id$/, 'Message')) as string));
        successful += `<member><Id>${id}</Id><MessageId>${published.length}</MessageId></member>`;
      }
    }
    if (faults.loseReplies) {
      events.emit('reply lost');
      return response.destroy();
    }
    const result = `<Failed>${failed}</Failed><Successful>${successful}</Successful>`;
    return response.end(
      `<PublishBatchResponse><PublishBatchResult>${result}</PublishBatchResult></PublishBatchResponse>`,
    );
  }

  const { url, stop } = await serve(async (body, response, request) => {
    if (request.headers['x-amz-target']) sendMessage(JSON.parse(body), response);
    else await publishBatch(new URLSearchParams(body), response);
  });

  return {
    settings: {
      EVENTS_TOPIC_ARN: 'arn:aws:sns:us-east-1:000000000000:events',
      AWS_ENDPOINT_URL_SNS: url,
      PUBLISHER_QUEUE_URL: `${url}/000000000000/publisher`,
    },
    events,
    faults,
    published,
    stop,

    /** Takes all the wake-ups that are waiting, and says whether there were any. */
    receive(): boolean {
      const any = woken;
      woken = false;
      return any;
    },
  };
}

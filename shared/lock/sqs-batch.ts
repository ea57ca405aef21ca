import { TryAgain } from './errors.js';
import { withLock } from './hold.js';
import { checkKeys, type Key } from './keys.js';
import type { Lease, Site } from './lease.js';
import { checkFunction, checkOptions, deadlineOf, demand, type Invocation, type LockOptions } from './options.js';
import { within } from './timers.js';

/** As many as a pg pool has clients by default. */
const MAX_AT_ONCE = 10;
/** Work ends this long before the invocation does, which leaves time for its commit and then for the answer. */
const KEPT_MS = 300;
const ANSWER_MS = 100;

/** What the lock uses of an SQS record, and its body. */
export interface SqsRecord {
  messageId: string;
  body: string;
  attributes?: { MessageGroupId?: string; SequenceNumber?: string };
}

export interface SqsOptions<Message, Db = unknown> extends LockOptions<Db> {
  key(record: Message): Key | Promise<Key>;
}

export type SqsHandler<Message> = (
  event: { Records: Message[] },
  context?: Invocation,
) => Promise<{ batchItemFailures: { itemIdentifier: string }[] }>;

/** Returns a function that runs what it is given, at most `most` at a time and in the order asked. */
function limiter(most: number) {
  const waiting: (() => void)[] = [];
  let asked = 0;
  return async <T>(run: () => Promise<T>): Promise<T> => {
    if (++asked > most) await new Promise<void>((resolve) => waiting.push(resolve));
    return run().finally(() => {
      asked -= 1;
      waiting.shift()?.();
    });
  };
}

export function sqsBatch<Message extends SqsRecord, Db>(
  site: Site,
  options: SqsOptions<Message, Db>,
  work: (record: Message, lease: Lease<Db>) => unknown,
): SqsHandler<Message> {
  const settings = checkOptions(options, ['key']);
  checkFunction(options.key, 'key');
  checkFunction(work, 'work');

  return async (event, context) => {
    demand(Array.isArray(event?.Records), 'The event', 'from SQS, with Records');
    const deadlineMs = deadlineOf(context, KEPT_MS);
    // A record is not started without a whole lease to run in, or a quarter of a short invocation.
    const neededMs = Math.max(0, Math.min(settings.leaseMs, deadlineMs() / 4));
    const fifo = event.Records.some(({ attributes }) => attributes?.SequenceNumber !== undefined);
    const inTurn = limiter(MAX_AT_ONCE);
    const done = new Set<Message>();
    /** The last record so far in each line, which tells whether those behind it may run. */
    const lines = new Map<string, Promise<boolean>>();

    /** Reports a failure. A record that failed by itself holds up no other, except in a FIFO queue. */
    function failed({ messageId }: Message, keys: string[], error: unknown): boolean {
      site.emit({ type: 'record_failed', keys, messageId, error });
      return !fifo && !(error instanceof TryAgain);
    }

    async function run(record: Message, keys: string[]): Promise<boolean> {
      if (deadlineMs() <= neededMs) return false;
      try {
        await withLock(site, keys, settings, deadlineMs, async (lease) => {
          await work(record, lease);
        });
        done.add(record);
        return true;
      } catch (error) {
        return failed(record, keys, error);
      }
    }

    async function runAll(): Promise<void> {
      for (const record of event.Records) {
        let keys: string[];
        try {
          keys = checkKeys(await options.key(record));
        } catch (error) {
          if (failed(record, [], error)) continue;
          break;
        }
        const names = fifo ? ['the queue'] : keys;
        const ahead = Promise.all(names.map((name) => lines.get(name)));
        const turn = ahead.then((mayRun) => !mayRun.includes(false) && inTurn(() => run(record, keys)));
        for (const name of names) lines.set(name, turn);
      }
      await Promise.all(lines.values());
    }

    // Without an answer in time, the finished records would be delivered again too.
    await within(deadlineMs() + KEPT_MS - ANSWER_MS, runAll()).catch(() => {});
    const undone = event.Records.filter((record) => !done.has(record));
    return { batchItemFailures: undone.map(({ messageId }) => ({ itemIdentifier: messageId })) };
  };
}

import { EventEmitter } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Redis, ReplyError } from 'ioredis';
import { listen } from '../../../tools/local/loopback.js';
import type { Grant } from '../history.js';

const QUOTA_ERROR = 'ERR max requests limit exceeded. Limit: 500000, Usage: 500000';

export type RedisProxy = Awaited<ReturnType<typeof startRedisProxy>>;

/**
 * One handler's way to Redis, over Upstash's REST protocol. It emits `granted` when a lock is taken, `two holders`
 * if the other side of a split has given that lock out too, and each fault's name as that takes effect.
 */
export async function startRedisProxy(sides: readonly [Redis, Redis], isSplit: () => boolean) {
  const events = new EventEmitter();
  const grants: Grant[] = [];
  const faults = { delayMs: 0, silentUntil: 0, refusing: false, loseReplies: false, cutting: false, side: 0 as 0 | 1 };

  async function run([name, ...args]: string[]): Promise<unknown> {
    const [own, other] = faults.side === 0 ? sides : [sides[1], sides[0]];
    const result = await own.call(name as string, args);
    const granted = name === 'setnx' ? result === 1 : Array.isArray(result) && result[0] === 1;
    if (!granted) return result;

    const lockKey = args.find((arg) => arg.startsWith('Check_Lock_')) as string;
    grants.push({ lockKey, atMs: Date.now(), guessed: args.some((arg) => arg.includes('"guessedGroupId"')) });
    if (isSplit() && (await other.exists(lockKey))) events.emit('two holders');
    // After the 1 come those who wait, of whom one may be the holder itself.
    if (Array.isArray(result) && result.length > 2) events.emit('granted with waiters');
    events.emit('granted');
    return result;
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const answer = (status: number, body: object) => void response.writeHead(status).end(JSON.stringify(body));
    try {
      const command = JSON.parse(await text(request)).map(String);
      // A command that was held up still lands, long after its caller gave up on it.
      const silentMs = faults.silentUntil - performance.now();
      if (silentMs > 0 || faults.delayMs > 0) {
        events.emit(silentMs > 0 ? 'silent' : 'delayed');
        await sleep(Math.max(silentMs, faults.delayMs));
      }
      if (faults.cutting) {
        events.emit('cut');
        return response.destroy();
      }
      if (faults.refusing) {
        events.emit('refused');
        return answer(400, { error: QUOTA_ERROR });
      }
      const result = await run(command);
      if (!faults.loseReplies) return answer(200, { result });
      events.emit('reply lost');
      response.destroy();
    } catch (error) {
      answer(error instanceof ReplyError ? 400 : 503, { error: (error as Error).message });
    }
  });
  return { ...(await listen(server)), events, faults, grants };
}

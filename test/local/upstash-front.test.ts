import { Redis } from '@upstash/redis';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { type RedisServer, startRedis } from '../../tools/local/redis.js';
import { startUpstashFront, type UpstashFront } from '../../tools/local/upstash-front.js';
import { stoppedAfterTest, withRedis } from './servers.js';

const clientOf = ({ url, token }: UpstashFront, options = {}) =>
  new Redis({ url, token, retry: false, enableAutoPipelining: false, automaticDeserialization: false, ...options });

describe.for(['embedded', 'real'])('over the %s Redis', (kind) => {
  describe.runIf(kind === 'embedded' || withRedis)('the front', () => {
    let server: RedisServer | undefined;
    let front: UpstashFront;
    let redis: Redis;
    beforeAll(async () => {
      server = kind === 'real' ? await startRedis() : undefined;
      front = await startUpstashFront({ redis: server ?? 'embedded' });
      redis = clientOf(front);
    }, 30_000);
    afterAll(async () => {
      await front.stop();
      await server?.stop();
    });

    const post = async (path: string, body: string) => {
      const headers = { authorization: `Bearer ${front.token}` };
      const response = await fetch(front.url + path, { method: 'POST', headers, body });
      return { status: response.status, body: await response.json() };
    };

    test('sets a key once, with its lease', async () => {
      expect(await redis.set('lock', 'mine', { nx: true, px: 60_000 })).toBe('OK');
      expect(await redis.set('lock', 'yours', { nx: true, px: 60_000 })).toBeNull();
      expect(await redis.pttl('lock')).toBeGreaterThan(0);
    });

    test.for([false, 'base64'])('returns text unharmed with encoding %s', async (responseEncoding) => {
      const client = clientOf(front, { responseEncoding });
      expect(await client.mset({ title: '電熱水壺', ok: 'OK' })).toBe('OK');
      expect(await client.mget('title', 'ok', 'absent')).toEqual(['電熱水壺', 'OK', null]);
    });

    test('passes NOSCRIPT through, so that a script falls back to its source', async () => {
      const script = redis.createScript(`redis.call('RPUSH', KEYS[1], ARGV[1])
        return {1, redis.call('LRANGE', KEYS[1], 0, -1)}`);
      await expect(script.evalsha(['list'], ['a'])).rejects.toThrow('NOSCRIPT');
      expect(await script.exec(['list'], ['a'])).toEqual([1, ['a']]);
      expect(await script.evalsha(['list'], ['b'])).toEqual([1, ['a', 'b']]);
    });

    test('returns a map as a flat array', async () => {
      await redis.hset('map', { field: 'value' });
      expect((await post('/', '["hgetall","map"]')).body).toEqual({ result: ['field', 'value'] });
    });

    test.for(['/pipeline', '/multi-exec'])('lets one command fail alone in %s', async (path) => {
      expect(await post(path, '[["set","word","a"],["incr","word"],["get","word"]]')).toEqual({
        status: 200,
        body: [{ result: 'OK' }, { error: expect.stringContaining('not an integer') }, { result: 'a' }],
      });
    });

    test('discards a whole transaction that has a malformed command', async () => {
      expect((await post('/multi-exec', '[["set","discarded","1"],["get"]]')).status).toBe(400);
      expect(await redis.get('discarded')).toBeNull();
    });

    test('keeps other requests out of a transaction', async () => {
      const pairs = Array.from({ length: 20 }, async () => {
        const [[first, second]] = await Promise.all([redis.multi().incr('n').incr('n').exec(), redis.incr('n')]);
        return second - first;
      });
      expect(new Set(await Promise.all(pairs))).toEqual(new Set([1]));
    });

    test.for(['["blpop","list",0]', '["watch","lock"]', '["nonsense"]', '[]', '{'])('refuses %s', async (body) => {
      expect(await post('/', body)).toEqual({ status: 400, body: { error: expect.stringMatching(/^ERR/) } });
    });

    test('refuses a wrong token', async () => {
      await expect(clientOf({ ...front, token: 'wrong' }).ping()).rejects.toThrow('WRONGPASS');
    });
  });
});

test.runIf(withRedis)('the front fails while Redis is away, and recovers when it is back', async () => {
  const server = await stoppedAfterTest(startRedis());
  const redis = clientOf(await stoppedAfterTest(startUpstashFront({ redis: server })));
  await server.stop();
  await expect(redis.set('lost', '1')).rejects.toThrow();

  await stoppedAfterTest(startRedis({ port: server.port }));
  await vi.waitFor(() => redis.ping(), { timeout: 4_000 });
  expect(await redis.get('lost')).toBeNull();
});

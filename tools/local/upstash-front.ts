import { hash, randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { Redis, ReplyError } from 'ioredis';
import { KEY_LOCKING } from '../../shared/lock/lock-store.js';
import { LOOPBACK, listen } from './loopback.js';

const RECONNECT_DELAY_MS = 50;
const KEEP_ALIVE_MS = 60_000;
const MAX_REQUEST_BYTES = 10 * 1024 * 1024;

/** REST has no connection to keep state on or to block, so Upstash leaves these out. */
const UNSUPPORTED = new Set(
  `AUTH CLIENT HELLO QUIT RESET SELECT MULTI EXEC DISCARD WATCH UNWATCH MONITOR SUBSCRIBE PSUBSCRIBE SSUBSCRIBE
   BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN CONFIG DEBUG MODULE REPLICAOF SHUTDOWN SLAVEOF`.split(
    /\s+/,
  ),
);

export interface UpstashFrontOptions {
  token?: string;
  redis: { port: number } | 'embedded';
}

export interface UpstashFront {
  url: string;
  token: string;
  stop(): Promise<void>;
}

type Command = [name: string, ...args: string[]];
type Answer = { result: unknown } | { error: string };

class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

/** Upstash's REST protocol over a local Redis, so that the handlers use the real Upstash client here too. */
export async function startUpstashFront({ token = randomUUID(), redis }: UpstashFrontOptions): Promise<UpstashFront> {
  const client = await connect(redis);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, async (request, response) => {
    let body: Answer | Answer[];
    try {
      if (request.headers.authorization !== `Bearer ${token}`) {
        throw new Refusal('WRONGPASS invalid or missing auth token', 401);
      }
      body = await answer(client, request);
    } catch (error) {
      response.statusCode = error instanceof Refusal ? error.status : error instanceof ReplyError ? 400 : 503;
      body = { error: (error as Error).message };
    }
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  });
  const listener = await listen(server);
  return {
    url: `http://${LOOPBACK}:${listener.port}`,
    token,
    async stop() {
      await listener.stop();
      client.disconnect();
    },
  };
}

async function connect(redis: UpstashFrontOptions['redis']): Promise<Redis> {
  if (redis === 'embedded') {
    const { createIoredisMock } = await import('js-redis-server');
    return (await createIoredisMock()) as Redis;
  }
  // While Redis is down a command fails at once. It is never queued or resent, so it cannot take effect later.
  const client = new Redis(redis.port, LOOPBACK, {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    retryStrategy: () => RECONNECT_DELAY_MS,
  });
  client.on('error', () => {}); // Each command reports its own failure.
  await client.connect().catch((cause) => {
    client.disconnect();
    throw new Error(`No Redis answers on port ${redis.port}.`, { cause });
  });
  return client;
}

async function answer(client: Redis, request: IncomingMessage): Promise<Answer | Answer[]> {
  if (request.method !== 'POST') throw new Refusal('ERR only POST is served', 405);
  const body = await readJson(request);
  const encoding = request.headers['upstash-encoding'] === 'base64' ? 'base64' : 'utf8';
  const send = async ([name, ...args]: Command): Promise<unknown> => client.callBuffer(name, unflag(name, args));

  switch (request.url) {
    case '/':
      return toAnswer(await send(parseCommand(body)), encoding);
    case '/pipeline': {
      const replies = await Promise.all(
        parseList(body)
          .map(async (item) => send(parseCommand(item)))
          .map(keepRefusal),
      );
      return replies.map((reply) => toAnswer(reply, encoding));
    }
    case '/multi-exec': {
      // All are written in one tick, so no other request's command gets between MULTI and EXEC.
      const transaction: Command[] = [['MULTI'], ...parseList(body).map(parseCommand), ['EXEC']];
      const replies = await Promise.all(transaction.map(send));
      return (replies.at(-1) as unknown[]).map((reply) => toAnswer(reply, encoding));
    }
    default:
      throw new Refusal('ERR only /, /pipeline and /multi-exec are served', 404);
  }
}

/** By the digest of each script that came with Upstash's flag, the digest without it. */
const unflagged = new Map<string, string>();

/** Upstash takes a flag that stock Redis refuses. */
function unflag(name: string, args: string[]): string[] {
  const [script = '', ...rest] = args;
  if (name === 'EVALSHA') return [unflagged.get(script) ?? script, ...rest];
  if (name !== 'EVAL' || !script.startsWith(KEY_LOCKING)) return args;
  const plain = script.slice(KEY_LOCKING.length);
  unflagged.set(hash('sha1', script), hash('sha1', plain));
  return [plain, ...rest];
}

/** A refused command fails alone in a pipeline, whereas a lost connection fails the whole request. */
function keepRefusal(reply: Promise<unknown>): Promise<unknown> {
  return reply.catch((error) => {
    if (error instanceof Refusal || error instanceof ReplyError) return error;
    throw error;
  });
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
  if (body.length > MAX_REQUEST_BYTES) throw new Refusal('ERR max request size exceeded');
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new Refusal('ERR failed to parse command');
  }
}

function parseList(value: unknown): unknown[] {
  if (!Array.isArray(value) || value.length === 0) throw new Refusal('ERR failed to parse command');
  return value;
}

function parseCommand(value: unknown): Command {
  const [first, ...args] = parseList(value);
  // In upper case, ioredis leaves the reply as Redis sent it: HGETALL stays a flat array.
  const name = String(first).toUpperCase();
  if (UNSUPPORTED.has(name)) throw new Refusal(`ERR Command is not available: '${name}'`);
  return [name, ...args.map(String)];
}

function toAnswer(reply: unknown, encoding: BufferEncoding): Answer {
  if (reply instanceof Error) return { error: reply.message };
  // Upstash never encodes a plain OK, and its client never decodes one.
  const isOk = Buffer.isBuffer(reply) && reply.length === 2 && reply.toString() === 'OK';
  return { result: isOk ? 'OK' : encode(reply, encoding) };
}

function encode(reply: unknown, encoding: BufferEncoding): unknown {
  if (Array.isArray(reply)) return reply.map((item) => encode(item, encoding));
  return Buffer.isBuffer(reply) ? reply.toString(encoding) : reply;
}

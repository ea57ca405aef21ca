import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, LOOPBACK } from './loopback.js';
import { findPrograms, type Program, startServer } from './program.js';

export interface RedisServer extends Program {
  port: number;
}

/** The folder of the machine's redis-server. */
export function findRedis(): string | undefined {
  return findPrograms(['redis-server']);
}

/** Starts the machine's own Redis. It saves nothing, since every lock key is short-lived. */
export async function startRedis(options: { port?: number } = {}): Promise<RedisServer> {
  const bin = findRedis();
  if (!bin) throw new Error('Redis was not found. Install it, and put redis-server on PATH.');

  const port = await freePort(options.port);
  const server = await startServer(
    join(bin, 'redis-server'),
    // A file name of its own keeps Redis from loading a dump that some other server left in the folder.
    ['--bind', LOOPBACK, '--port', String(port), '--save', '', '--dbfilename', `checklock-${port}.rdb`],
    { cwd: tmpdir(), ready: /Ready to accept connections/ },
  );
  return { ...server, port };
}

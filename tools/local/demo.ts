import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { playDemo } from './demo-story.js';
import { startStack } from './stack.js';

export interface DemoOptions {
  env: NodeJS.ProcessEnv;
  servers?: boolean;
  print(line: string): void;
  signal?: AbortSignal;
}

/** Plays the demo on a scratch stack, and tells whether every count came out right. */
export async function runDemo({ env, servers, print, signal }: DemoOptions): Promise<boolean> {
  print(`serverless-offline, with ${servers ? 'PostgreSQL and Redis' : 'embedded PGlite and js-redis-server'}`);
  const scratch = await mkdtemp(join(tmpdir(), 'checklock-demo-'));
  try {
    const stack = await startStack({
      // Nothing else is passed on: the demo must never write to a database that the environment names.
      env: { PATH: env.PATH, HOME: env.HOME, PORT: '0', CHECKLOCK_DATA_DIR: scratch },
      servers,
      example: false,
      onWarning: print,
      signal,
    });
    return await playDemo(stack, print).finally(stack.stop);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { findPostgres } from '../../tools/local/postgres.js';
import { findRedis } from '../../tools/local/redis.js';

const required = process.env.CHECKLOCK_REQUIRE_SERVERS === 'true';

export const withPostgres = required || findPostgres() !== undefined;
export const withRedis = required || findRedis() !== undefined;
/** For tests that need two database sessions at once, or a real Redis. */
export const realServers = withPostgres && withRedis;

export const run = promisify(execFile);

/** One statement, on a connection of its own. */
export async function query(url, text, values?) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** A private (0700) folder that is removed after the test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'checklock-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** For a stack on any free port. The space and the quote have to survive the curl line that it prints. */
export function scratchEnv(settings = {}) {
  const { PATH, HOME } = process.env;
  return { PATH, HOME, PORT: '0', CHECKLOCK_DATA_DIR: join(scratchFolder(), "alice's data"), ...settings };
}

export async function stoppedAfterTest<T extends { stop(): Promise<void> }>(starting: Promise<T>) {
  const service = await starting;
  onTestFinished(() => service.stop());
  return service;
}

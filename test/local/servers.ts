import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findPostgres } from '../../tools/local/postgres.js';
import { findRedis } from '../../tools/local/redis.js';

const required = process.env.CHECKLOCK_REQUIRE_SERVERS === 'true';

export const withPostgres = required || findPostgres() !== undefined;
export const withRedis = required || findRedis() !== undefined;

/** A private (0700) folder that is removed after the test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'checklock-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function stoppedAfterTest<T extends { stop(): Promise<void> }>(starting: Promise<T>) {
  const service = await starting;
  onTestFinished(() => service.stop());
  return service;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFunctionLog } from '../../tools/local/function-log.js';
import { scratchFolder } from '../local/servers.js';

test('every line goes to the file, and only warnings and errors go on', () => {
  const file = join(scratchFolder(), 'functions.log');
  const lines = [
    '{"level":"INFO","message":"Lock acquired"}',
    '{"_aws":{"CloudWatchMetrics":[]},"LockWait":3}',
    '{"level":"WARN","message":"Redis failed","error":"fetch failed"}',
    '(λ: api) RequestId: 1  Duration: 2 ms',
    '✖ Unhandled exception in handler',
  ];
  const warnings: string[] = [];
  const log = openFunctionLog(file, (warning) => warnings.push(warning));
  for (const line of lines) log.write(line);
  log.close();

  expect(readFileSync(file, 'utf8')).toBe(`${lines.join('\n')}\n`);
  expect(warnings).toEqual(['WARN Redis failed: fetch failed', 'Unhandled exception in handler']);
});

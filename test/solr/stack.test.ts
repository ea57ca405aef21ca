import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { EXAMPLE } from '../../tools/local/example-sale.js';
import { startStack } from '../../tools/local/stack.js';
import { welcome } from '../../tools/local/welcome.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';
import { apiClient } from '../support/raw-api.js';
import { coreAt } from './core-at.js';

test('--solr indexes the example sale, says where, and leaves no process', async () => {
  const scratch = scratchFolder();
  const env = { PATH: process.env.PATH, PORT: '0', CHECKLOCK_DATA_DIR: join(scratch, "alice's 資料") };
  const stack = await stoppedAfterTest(startStack({ env, solr: true }));
  const { SOLR_URL } = parseEnv(readFileSync(stack.folder.env, 'utf8'));
  const solrProcesses = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(`solr.home=${scratch}`));

  expect(SOLR_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/solr\/checklock$/);
  expect(welcome(stack, { env })).toContain(SOLR_URL);
  const alice = apiClient(stack.url, await stack.sign(EXAMPLE.reviewer));
  await alice.call('POST', `/v1/applications/${EXAMPLE.applicationId}/approve`);
  await expect.poll(() => coreAt(SOLR_URL).approved(EXAMPLE.batchId, 'consumer-electronics')).toBe(1);
  await expect.poll(() => coreAt(SOLR_URL).count('*:*')).toBe(100);

  const another = { ...env, CHECKLOCK_DATA_DIR: join(scratch, 'another'), SOLR_URL };
  await expect(startStack({ env: another })).rejects.toThrow("SOLR_URL may be a deployment's");

  expect(solrProcesses()).toHaveLength(1);
  await stack.stop();
  expect(solrProcesses()).toEqual([]);
});

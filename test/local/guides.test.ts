import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';
import { startStack } from '../../tools/local/stack.js';
import { issueToken } from '../../tools/local/token.js';
import { apiClient } from '../support/raw-api.js';
import { run, scratchEnv, scratchFolder, stoppedAfterTest } from './servers.js';

const END = '--- end of a block ---';
const pattern = (line) => new RegExp(`^${line.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*')}$`, 'm');

/**
 * Pastes a guide's `sh` blocks into one shell. A `text` block has lines that the block before it prints, with "…" for
 * what it leaves out. A command that needs AWS is in a `bash` block, and is not run.
 */
async function follow(guide) {
  const env = scratchEnv({ CHECKLOCK_DATA_DIR: join(scratchFolder(), 'data') });
  const stack = await stoppedAfterTest(startStack({ env }));
  const blocks = [
    ...readFileSync(join(PACKAGE_ROOT, guide), 'utf8').matchAll(/```sh\n(.*?)```(?:\s*```text\n(.*?)\n```)?/gs),
  ];
  const script = blocks
    .map(([, commands]) => `${commands}echo '${END}'\n`)
    .join('')
    .replaceAll('http://127.0.0.1:3000', stack.url)
    .replaceAll('.local/', `${env.CHECKLOCK_DATA_DIR}/`)
    // tsx finds `checklock/client` in the source, where a user has what `npm ci` built.
    .replaceAll('node --input-type', 'node --import tsx --input-type');

  const { stdout } = await run('bash', ['-eu', '-o', 'pipefail', '-c', script], { env, cwd: PACKAGE_ROOT });
  const printed = stdout.split(END);
  for (const [index, [, , shown]] of blocks.entries()) {
    for (const line of shown?.split('\n') ?? []) expect(printed[index]).toMatch(pattern(line));
  }
  const operator = apiClient(stack.url, await issueToken('olivia', { env, operator: true }));
  return { printed, get: (path) => operator.call('GET', path) };
}

test('"Run a season" can be followed to its end', { timeout: 600_000 }, async () => {
  const { get } = await follow('docs/season.md');

  expect((await get('/v1/applications?campaignId=singles-day')).items).toMatchObject([
    { id: 'kettle', status: 'pending', attributes: { price: 790, stock: 200 } },
    { id: 'wok', status: 'approved', batchId: 'evening' },
    { id: 'blender', status: 'approved', decidedBy: 'mei' },
    { id: 'kite', status: 'approved', chargedGroupId: 'toys' },
    { id: 'puzzle', status: 'rejected', assignedGroupId: 'toys' },
    { id: 'robot', status: 'rejected' },
  ]);
  expect((await get('/v1/batches?campaignId=singles-day&archived=true')).items).toMatchObject([
    { id: 'evening', archived: true, startsAt: expect.stringContaining('-11-11T12:00') },
    { id: 'noon', archived: true, closesAt: expect.stringContaining('-11-10T10:00') },
  ]);
  expect(await get('/v1/groups/kitchen')).toMatchObject({ members: ['mei', 'omar'] });
});

test('"Connect a shop" can be followed to its end', async () => {
  const { get, printed } = await follow('docs/shop.md');

  expect((await get('/v1/applications?seller=Hearth&sku=H-2')).items).toMatchObject([{ status: 'withdrawn' }]);
  // The local subscriber's queue has an event. curl itself succeeds on any answer.
  expect(JSON.parse(JSON.parse(printed.at(-2)).Messages[0].Body)).toMatchObject({ specversion: '1.0' });
});

// The guide in the lock's README, from its own text.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';
import { blocksOf } from '../deploy/manual.js';
import { run, scratchFolder, withPostgres, withRedis } from '../local/servers.js';
import { startExample } from './example-rig.js';

const README = 'shared/lock/README.md';
const [handler, race, ...others] = blocksOf(README, 'ts');

test('its handlers are the examples that the other tests run, and it installs this version', () => {
  const example = (file) => readFileSync(`examples/${file}`, 'utf8').replace("'checklock/lock'", "'@checklock/lock'");
  expect(handler).toBe(example('handlers/own-table.ts').replace(/^(\/\/.*\n)+/, ''));
  expect(others).toEqual([/^export const queue.*/ms.exec(example('own-service/handlers.ts'))[0]]);
  const { version } = JSON.parse(readFileSync('shared/lock/package.json', 'utf8'));
  expect(blocksOf(README, 'sh').join()).toContain(`checklock-lock-${version}.tgz`);
});

test.runIf(withPostgres && withRedis)('its race prints what it says', async () => {
  const { sql, env } = await startExample('own-table');
  await sql(`DROP TABLE entries; ${blocksOf(README, 'sql')[0]}`);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'handler.mts'), handler);
  writeFileSync(join(folder, 'race.mts'), race);
  await build({
    entryPoints: [join(folder, 'race.mts')],
    alias: { '@checklock/lock': './shared/lock/index.ts' },
    nodePaths: [join(PACKAGE_ROOT, 'node_modules')],
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    external: ['pg-native'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: join(folder, 'race.mjs'),
  });
  // On a busy machine a first call to Redis can time out, and the count must hold then too.
  const { stdout } = await run(process.execPath, [join(folder, 'race.mjs')], {
    env: { ...env, LOCK_REQUIRED: 'false' },
  });

  expect([stdout]).toEqual(blocksOf(README, 'text'));
  expect(await sql('SELECT count(*)::int FROM entries WHERE approved')).toEqual([{ count: 10 }]);
});

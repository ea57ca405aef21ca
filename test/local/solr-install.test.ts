import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findSolr, installSolr } from '../../tools/local/solr-install.js';
import { startStack } from '../../tools/local/stack.js';
import { scratchFolder } from './servers.js';

/** A PATH and a cache folder without Solr. Given an exit code, a stand-in for micromamba installs and ends with it. */
function bareMachine(exitCode?: number) {
  const folder = scratchFolder();
  vi.stubEnv('PATH', folder);
  vi.stubEnv('XDG_CACHE_HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const script = `#!/bin/sh\necho "$@" > "$0.args"\n/bin/mkdir -p "$5/bin"\n: > "$5/bin/solr"\nexit ${exitCode}\n`;
  if (exitCode !== undefined) writeFileSync(join(folder, 'micromamba'), script, { mode: 0o755 });
  return folder;
}

test('--solr without Solr or micromamba says what to install', async () => {
  const env = { PORT: '0', CHECKLOCK_DATA_DIR: join(bareMachine(), 'data') };
  await expect(startStack({ env, solr: true })).rejects.toThrow(/--solr needs Apache Solr 10.*micromamba/);
});

test('Solr is installed from conda-forge alone, where it is then found', async () => {
  const folder = bareMachine(0);
  await installSolr(() => {});
  expect(readFileSync(join(folder, 'micromamba.args'), 'utf8')).toContain('--override-channels --channel conda-forge');
  expect(findSolr()).toBe(join(folder, 'checklock/solr/bin'));
});

test('an installation that failed is not taken for Solr', async () => {
  bareMachine(1);
  await expect(installSolr(() => {})).rejects.toThrow('micromamba failed');
  expect(findSolr()).toBeUndefined();
});

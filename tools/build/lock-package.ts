// Compiles shared/lock and packs it, as @checklock/lock, into dist/.
import { execFileSync } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from './package-root.js';

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: PACKAGE_ROOT, stdio: 'inherit' });

const folder = await mkdtemp(join(tmpdir(), 'checklock-lock-'));
try {
  run('tsc', '-p', 'tools/build/tsconfig.lock.json', '--outDir', join(folder, 'esm'));
  for (const file of ['package.json', 'README.md', 'LICENSE']) {
    await copyFile(join(PACKAGE_ROOT, 'shared/lock', file), join(folder, file));
  }
  await mkdir(join(PACKAGE_ROOT, 'dist'), { recursive: true });
  run('npm', 'pack', folder, '--pack-destination', 'dist', '--loglevel=error');
} finally {
  await rm(folder, { recursive: true, force: true });
}

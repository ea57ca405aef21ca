import { execFile, spawnSync } from 'node:child_process';
import { mkdir, readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BUNDLES_FOLDER } from '../../tools/build/functions.js';
import { PACKAGE_ROOT } from '../../tools/build/package-root.js';

export const PREVIOUS_RELEASE = '896a465';

const run = promisify(execFile);

/** A shallow clone may lack it. */
export const isInClone = (revision: string): boolean =>
  spawnSync('git', ['cat-file', '-e', '--end-of-options', `${revision}^{commit}`], { cwd: PACKAGE_ROOT }).status === 0;

/** Runs a commit's own build in `folder`, with the packages installed here. Returns its bundles by name. */
export async function buildRelease(revision: string, folder: string): Promise<Record<string, string>> {
  if (!isInClone(revision)) throw new Error(`This clone has no commit "${revision}".`);
  const archive = join(folder, 'source.tar');
  await mkdir(folder, { recursive: true });
  await run('git', ['archive', '--output', archive, '--end-of-options', revision], { cwd: PACKAGE_ROOT });
  await run('tar', ['-xf', archive], { cwd: folder });
  await symlink(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'));
  await run('npm', ['run', '-s', 'build'], { cwd: folder });
  const bundles = join(folder, BUNDLES_FOLDER);
  return Object.fromEntries((await readdir(bundles)).map((name) => [name, join(bundles, name, 'index.mjs')]));
}

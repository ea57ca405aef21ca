// Packs shared/lock alone, as @checklock/lock, into dist/.
import { execFileSync } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleLock } from './lock-bundle.js';
import { PACKAGE_ROOT } from './package-root.js';

const { version, dependencies } = JSON.parse(await readFile(join(PACKAGE_ROOT, 'package.json'), 'utf8'));

const manifest = {
  name: '@checklock/lock',
  version,
  description: 'An Upstash Redis lock for AWS Lambda, with a middy middleware and a PostgreSQL guard',
  type: 'module',
  // These versions can `require` an ES module, so one build serves both and `instanceof` holds between them.
  engines: { node: '^20.19 || >=22.12' },
  exports: { '.': { types: './index.d.ts', default: './index.js' }, './package.json': './package.json' },
  types: './index.d.ts',
  sideEffects: false,
  dependencies: { '@upstash/redis': dependencies['@upstash/redis'] },
  peerDependencies: { '@middy/core': '>=5' },
  peerDependenciesMeta: { '@middy/core': { optional: true } },
};

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: PACKAGE_ROOT, stdio: 'inherit' });

const folder = await mkdtemp(join(tmpdir(), 'checklock-lock-'));
try {
  run('tsc', '-p', 'tools/build/tsconfig.lock.json', '--outDir', folder);
  await bundleLock(folder);
  await copyFile(join(PACKAGE_ROOT, 'shared/lock/README.md'), join(folder, 'README.md'));
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  await mkdir(join(PACKAGE_ROOT, 'dist'), { recursive: true });
  run('npm', 'pack', folder, '--pack-destination', 'dist', '--loglevel=error');
} finally {
  await rm(folder, { recursive: true, force: true });
}

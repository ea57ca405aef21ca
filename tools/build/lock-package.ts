// Compiles shared/lock and packs it, as @checklock/lock, into dist/.
import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from './package-root.js';

const SERVICE = 'examples/own-service';

const folder = await mkdtemp(join(tmpdir(), 'checklock-lock-'));
const read = (path: string): Promise<string> => readFile(join(PACKAGE_ROOT, path), 'utf8');

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: PACKAGE_ROOT, stdio: 'inherit' });

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), text);
}

const compile = (into: string, ...flags: string[]) =>
  run('tsc', '-p', 'tools/build/tsconfig.lock.json', '--outDir', join(folder, into), ...flags);

try {
  compile('esm');
  // For loaders that cannot `require` an ES module, such as Jest's.
  compile('cjs', '--module', 'commonjs', '--moduleResolution', 'bundler', '--verbatimModuleSyntax', 'false');
  await write('cjs/package.json', '{ "type": "commonjs" }\n');

  for (const file of ['package.json', 'README.md', 'LICENSE']) await write(file, await read(`shared/lock/${file}`));
  const service = (await readdir(join(PACKAGE_ROOT, SERVICE))).map((file) => `${SERVICE}/${file}`);
  for (const path of [...service, 'examples/handlers/own-table.ts', 'examples/handlers/claim-voucher.ts']) {
    await write(path, (await read(path)).replaceAll("'checklock/lock", "'@checklock/lock"));
  }
  await mkdir(join(PACKAGE_ROOT, 'dist'), { recursive: true });
  run('npm', 'pack', folder, '--pack-destination', 'dist', '--loglevel=error');
} finally {
  await rm(folder, { recursive: true, force: true });
}

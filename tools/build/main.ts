import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { BUNDLES_FOLDER, buildFunctions } from './functions.js';
import { PACKAGE_ROOT } from './package-root.js';

const outDir = join(PACKAGE_ROOT, BUNDLES_FOLDER);
await rm(outDir, { recursive: true, force: true });
for (const [name, file] of Object.entries(await buildFunctions(outDir))) {
  const { size } = await stat(file);
  console.log(`${name.padEnd(16)} ${Math.round(size / 1000)} KB`);
}

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder with package.json, serverless.yml, functions/ and examples/. Once installed, it may be read-only. */
export const PACKAGE_ROOT = nearestPackage(dirname(fileURLToPath(import.meta.url)));

// Searched for, since the compiled file is at a different depth from its source.
function nearestPackage(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  if (dirname(folder) === folder) throw new Error(`There is no package.json above ${import.meta.url}.`);
  return nearestPackage(dirname(folder));
}

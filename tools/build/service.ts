import { cp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BUNDLES_FOLDER, buildFunctions } from './functions.js';
import { PACKAGE_ROOT } from './package-root.js';

/** The `serverless` command, as a script for Node. */
export const SERVERLESS_BIN = createRequire(import.meta.url).resolve('serverless/bin/serverless.js');

/** Fills a folder with the deployment's description and fresh bundles, so that serverless can run there and not in the package. */
export async function buildService(folder: string): Promise<void> {
  await rm(join(folder, BUNDLES_FOLDER), { recursive: true, force: true });
  await buildFunctions(join(folder, BUNDLES_FOLDER));
  for (const name of ['serverless.yml', 'tools/deploy'])
    await cp(join(PACKAGE_ROOT, name), join(folder, name), { recursive: true });
}

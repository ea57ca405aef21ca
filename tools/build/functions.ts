import { readdirSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { buildConsole } from './console.js';
import { PACKAGE_ROOT } from './package-root.js';

/** Where serverless.yml expects the bundles, from its own folder. */
export const BUNDLES_FOLDER = 'dist/functions';

// pg is CommonJS and requires Node's own modules, which an ES module cannot do unaided.
// The alias keeps clear of bundled code that imports createRequire itself.
const REQUIRE_BANNER =
  "import { createRequire as __checklockCreateRequire } from 'node:module';" +
  'const require = __checklockCreateRequire(import.meta.url);';

/** One Lambda function for each file in functions/. */
export function functionNames(): string[] {
  return readdirSync(join(PACKAGE_ROOT, 'functions'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => basename(file, '.ts'));
}

/** Bundles each function into `outDir/NAME/index.mjs`, and returns those paths by name. */
export async function buildFunctions(outDir: string): Promise<Record<string, string>> {
  const names = functionNames();
  await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: names.map((name) => ({ in: `functions/${name}.ts`, out: `${name}/index` })),
    outdir: resolve(outDir),
    outExtension: { '.js': '.mjs' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    // Lambda runs Node 24, but the local stack runs these same bundles on the oldest Node that we support.
    target: 'node20.19',
    minify: true,
    keepNames: true, // Logs name an error by its class, and a stack frame by its function.
    external: ['pg-native'],
    banner: { js: REQUIRE_BANNER },
    logLevel: 'warning',
  });
  await buildConsole(resolve(outDir, 'console/public'));
  await cp(join(PACKAGE_ROOT, 'shared/platform/db/migrations'), resolve(outDir, 'migrate/migrations'), {
    recursive: true,
  });
  return Object.fromEntries(names.map((name) => [name, resolve(outDir, name, 'index.mjs')]));
}

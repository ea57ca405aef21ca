import { type BuildOptions, build } from 'esbuild';
import { PACKAGE_ROOT } from './package-root.js';

/** Builds the console's page, scripts, styles and icon into `outDir`. */
export async function buildConsole(outDir: string): Promise<void> {
  const common: BuildOptions = {
    absWorkingDir: PACKAGE_ROOT,
    outdir: outDir,
    bundle: true,
    minify: true,
    format: 'esm',
    // The first to have light-dark() and popovers.
    target: ['chrome123', 'firefox125', 'safari17.5'],
    logLevel: 'warning',
  };
  await Promise.all([
    build({
      ...common,
      entryPoints: ['app.tsx', 'app.css', 'index.html', 'icon.svg'].map((file) => `clients/console/${file}`),
      // Operators' views are fetched when they are first opened.
      splitting: true,
      jsx: 'automatic',
      jsxImportSource: 'preact',
      loader: { '.html': 'copy', '.svg': 'copy' },
    }),
    // Apart, so that sharing code with it does not cut the page's script into more pieces.
    build({ ...common, entryPoints: { 'sheets-worker': 'clients/console/sheets/worker.ts' } }),
  ]);
}

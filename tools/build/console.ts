import { build } from 'esbuild';
import { PACKAGE_ROOT } from './package-root.js';

/** Builds the console's page, script, styles and icon into `outDir`. */
export async function buildConsole(outDir: string): Promise<void> {
  await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: ['app.tsx', 'app.css', 'index.html', 'icon.svg'].map((file) => `clients/console/${file}`),
    outdir: outDir,
    bundle: true,
    minify: true,
    // Operators' views are fetched when they are first opened.
    splitting: true,
    format: 'esm',
    // The first to have light-dark().
    target: ['chrome123', 'firefox120', 'safari17.5'],
    jsx: 'automatic',
    jsxImportSource: 'preact',
    loader: { '.html': 'copy', '.svg': 'copy' },
    logLevel: 'warning',
  });
}

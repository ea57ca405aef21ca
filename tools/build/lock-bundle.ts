// Builds @checklock/lock's one module, with the savings that a user's minifier cannot know to be safe.
// test/lock/packed.test.ts runs the lock's tests on the result.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { PACKAGE_ROOT } from './package-root.js';

/** Properties to shorten. The lock must never use one of these names on an object of a caller, a library or Redis. */
const INTERNAL = `abandon acquire close elapsedMs ended ending entry expired finish leftMs open outcomes pause paused
  queueKey read report served take tasks watch`.split(/\s+/);

/** Joins tokens, with a space only between two words. */
const tight = (tokens: string[]): string =>
  tokens.reduce((text, token) => text + (/\w$/.test(text) && /^\w/.test(token) ? ' ' : '') + token);

/** A line of locals that only name numbers goes, and the numbers take their places. */
function inlineLuaConstants(lua: string): string {
  const [line, names = '', values = ''] = /^local ([\w, ]+) = ([\d, ]+)$/m.exec(lua) ?? [];
  if (!line) return lua;
  const numbers = values.split(', ');
  return names.split(', ').reduce((text, name, at) => text.replaceAll(name, `${numbers[at]}`), lua.replace(line, ''));
}

/** Drops comments and spacing, and gives each local a letter. It knows only the Lua that the lock's scripts use. */
export function compactLua(readable: string): string {
  const lua = inlineLuaConstants(readable);
  const aliased = lua.split('redis.call').length > 3;
  const source = aliased ? `local call = redis.call ${lua.replaceAll('redis.call', 'call')}` : lua;
  const tokens = (source.match(/--.*|'[^']*'|[\w.]+|\S/g) ?? []).filter((token) => !token.startsWith('--'));
  const locals = [...new Set(tokens.join(' ').match(/(?<=\b(?:local|for) (?:\w+ , )*)\w+/g))];
  if (locals.length > 26 || /"|\\|\[=*\[/.test(tokens.join(''))) throw new Error(`Cannot compact this Lua: ${lua}`);
  return tight(tokens.map((token) => (locals.includes(token) ? (locals.indexOf(token) + 10).toString(36) : token)));
}

/** Drops the spacing around punctuation, outside quotes and `${}`. */
const compactSql = (sql: string): string =>
  sql.replace(/('[^']*'|\$\{.*?\})|\s*(:=|[,;*()])\s*/g, (_match, kept, mark) => kept ?? mark);

/** Rewrites the text between backticks, and pads it so that later lines stay where the source map expects them. */
const inTemplates = (source: string, start: RegExp, compact: (text: string) => string): string =>
  source.replace(new RegExp(`\`(${start.source}[^\`]+)\``, 'g'), (_match, text: string) => {
    const short = compact(text);
    return `\`${short}\`${'\n'.repeat(text.split('\n').length - short.split('\n').length)}`;
  });

/** esbuild inlines constants only in modules that import nothing. */
function inlineConstants(source: string): string {
  let result = source;
  for (const [line, name, value] of source.matchAll(/^const ([A-Z_]+) = ([\d_.]+|'\w+');$/gm)) {
    result = result.replace(line, '').replace(new RegExp(`\\b${name}\\b`, 'g'), `(${value})`);
  }
  return result;
}

/** No caller is handed an object with private fields, so plain properties do as well, and need no declaration. */
const plainFields = (source: string): string =>
  source.replace(/^ {2}readonly #[^=\n]+;$/gm, '').replace(/(?<=this\.|^ {2}(?:readonly |async )?)#/gm, '_');

const compact: Plugin = {
  name: 'compact',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const contents = path.endsWith('-script.ts')
        ? inTemplates(source, /\n/, compactLua)
        : inTemplates(plainFields(inlineConstants(source)), /(?:SELECT|PERFORM|DO) /, compactSql);
      return { contents, loader: 'ts' };
    }),
};

/** Writes index.js and its source map. */
export async function bundleLock(folder: string): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: ['shared/lock/index.ts'],
    // Built as if at the root, so that the source map names no folder outside the repository.
    outfile: 'index.js',
    write: false,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    minifySyntax: true,
    mangleProps: new RegExp(`^(_.+|${INTERNAL.join('|')})$`),
    sourcemap: true,
    plugins: [compact],
  });
  await mkdir(folder, { recursive: true });
  for (const { path, contents } of outputFiles) await writeFile(join(folder, basename(path)), contents);
}

// Every `checklock …` and `npm run …` in the manual is parsed by the program that it names, and none is carried out.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { createProgram } from '../../clients/cli/program.js';
import { run } from '../local/servers.js';
import { blocksOf } from './manual.js';

const require = createRequire(import.meta.url);
const { scripts } = require('../../package.json');
const DOCS = readdirSync('docs').filter((file) => file.endsWith('.md'));
const PAGES = ['README.md', 'shared/lock/README.md', ...DOCS.map((file) => `docs/${file}`)];

const WORD = String.raw`(?:'[^']*'|"[^"]*"|[^\s'"|&;<>()#])+`;
const COMMAND = new RegExp(`(?:^|[ (])(checklock|npm(?= (?:run|start|test)\\b))((?: +${WORD})+)`, 'gm');

function commandsIn(text) {
  // Without comments, and without the shell function by which a guide defines the command.
  const lines = text.replaceAll('\\\n', ' ').replace(/(^| )# .*|^checklock\(\) .*/gm, '');
  return [...lines.matchAll(COMMAND)].map(([, program, rest]) => {
    const words = rest.match(new RegExp(WORD, 'g')).filter((word) => word !== '…');
    return [program, ...words.map((word) => word.replace(/^(['"])(.*)\1$/, '$2'))];
  });
}

/** A command in a sentence need not be `whole`: it may leave out what is required. */
async function parseChecklock(args, whole) {
  function disarm(command) {
    command.exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
    if (!whole) for (const option of command.options) option.mandatory = false;
    if (!whole) for (const argument of command.registeredArguments) argument.required = false;
    command.commands.forEach(disarm);
    return command;
  }
  await disarm(createProgram())
    .parseAsync(args, { from: 'user' })
    .catch((error) => {
      if (error.exitCode !== 0 && (whole || error.code !== 'commander.help')) throw error;
    });
}

function parseServerless(name, args) {
  const plugin = new (require('../../tools/deploy/keep-settings.cjs'))();
  const { options } = require('serverless/lib/cli/commands-schema/aws-service').get(name);
  const known = Object.keys({ ...options, ...plugin.commands[name]?.options }).map((option) => `--${option}`);
  for (const flag of args.filter((arg) => arg.startsWith('-'))) expect(known).toContain(flag);
}

/** A bad value for the option that each checks last stops it once it has accepted all the others. */
const LAST_CHECKED = { bench: '--commit-delay', faults: '--operations' };

async function parse([program, ...words], whole) {
  if (program === 'checklock') return parseChecklock(words, whole);
  const [name, dashes = '--', ...args] = words.slice(words.findIndex((word) => word !== 'run' && word !== '-s'));
  expect(Object.keys(scripts)).toContain(name);
  expect(dashes, 'npm keeps the options that come before --').toBe('--');

  const [, file, own] = /tsx (\S+)(.*)/.exec(scripts[name]) ?? [];
  if (file === 'clients/cli/main.ts') return parseChecklock([...(own.match(/\S+/g) ?? []), ...args], whole);
  if (scripts[name].includes('serverless')) return parseServerless(name, args);
  if (args.length === 0 || !(name in LAST_CHECKED)) return;
  const stopped = run(process.execPath, ['--import', 'tsx', file, ...args, LAST_CHECKED[name], 'x'], {
    timeout: 120_000,
  });
  expect((await stopped.catch((error) => error)).stderr).toMatch(new RegExp(`${LAST_CHECKED[name]} (takes|must)`));
}

test.each(PAGES)('the commands in %s parse', async (page) => {
  // `checklock text` is the name of a cell style in exported workbooks.
  const prose = readFileSync(page, 'utf8').replace(/^ *```.*?^ *```|`checklock text`/gms, '');
  const spans = [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, ' '));
  for (const [texts, whole] of [
    [blocksOf(page, 'sh'), true],
    [spans, false],
  ]) {
    for (const words of texts.flatMap(commandsIn)) {
      await expect.soft(parse(words, whole), words.join(' ')).resolves.toBeUndefined();
    }
  }
});

test.each([
  ['npx checklock aprove FS-1', /unknown command/],
  ['checklock audit', /required option/],
  ['A=$(npm run -s token -- alice --role boss)', /Allowed choices/],
  ['npm ci && npm start -- --server', /unknown option/],
  ["npm run -s checklock -- batch b \\\n  --name 'a & b' --colour red", /unknown option '--colour'/],
  ['npm run tests', /to include 'tests'/],
  ['npm run deploy --stage prod', /npm keeps/],
  ['npm run deploy -- --stages prod', /to include '--stages'/],
  ['npm run faults -- --sed 1', /to match/],
  ['npm run bench -- --only nothing', /to match/],
])('a stale command is caught: %s', async (line, error) => {
  await expect(parse(commandsIn(line)[0], true)).rejects.toThrow(error);
});

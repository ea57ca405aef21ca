import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const globalSetup = ['test/support/global-setup.ts'];
const cores = Math.min(availableParallelism(), 4);
const files = (...patterns) => patterns.map((pattern) => `test/${pattern}.test.ts`);

/** A file belongs to the first project that names it, so the last one takes whatever is left. */
function projects(list, taken = files('{aws,console,solr}/**/*')) {
  const before = (index) => list.slice(0, index).flatMap(({ include }) => include);
  return list.map((test, index) => ({ extends: true, test: { ...test, exclude: [...taken, ...before(index)] } }));
}

// Solr, Chromium, moto and Lambda's runtime client are large installs, so their tests run only in a mode of their own.
const MODES = {
  test: {
    // Many tests wait for a server, a lease or a timeout, so more run at once than there are cores.
    maxWorkers: 2 * cores,
    projects: projects([
      {
        name: 'unit',
        include: files('unit/*', 'faults/check/*', 'cli/sheets-{formats,reading}'),
        isolate: false,
      },
      { name: 'faults', include: files('faults/short-run'), sequence: { groupOrder: 2 } },
      {
        name: 'stack',
        include: files(
          'local/{stack,guides,named-services,example-sale,whole-sale}',
          'cli/{commands,defaults,doctor,questions,season}',
          'lock/example*',
          'deploy/{redeploying,template,zips}',
        ),
        globalSetup,
        // Each starts several programs.
        maxWorkers: cores,
        sequence: { groupOrder: 1 },
      },
      // These mock a module or change the environment, so each has a process to itself.
      { name: 'isolated', include: files('{cli,lock}/*', 'integration/round-limits'), globalSetup },
      { name: 'server', include: files('**/*'), globalSetup, isolate: false },
    ]),
  },
  aws: { include: files('aws/*'), globalSetup },
  console: { include: files('console/*'), fileParallelism: false },
  // The files take turns on one core, and some tests empty it.
  solr: {
    include: files('solr/*'),
    globalSetup: ['test/solr/global-setup.ts', ...globalSetup],
    fileParallelism: false,
  },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...MODES[mode],
    // These end only a test that hangs. No test may depend on them.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    coverage: { include: ['shared/**/*.ts', 'functions/*.ts', 'clients/{api,sheets}/**/*.ts'], reporter: ['text'] },
    env: { AWS_EC2_METADATA_DISABLED: 'true', POWERTOOLS_METRICS_DISABLED: 'true' },
  },
}));

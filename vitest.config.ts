import { defineConfig } from 'vitest/config';

const SETUP = 'test/support/global-setup.ts';

// Solr, Chromium, moto and Lambda's runtime client are large installs, so their tests have commands of their own.
const MODES = {
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/solr/**', 'test/console/**', 'test/aws/**'],
    globalSetup: [SETUP],
  },
  aws: { include: ['test/aws/*.test.ts'], globalSetup: [SETUP] },
  console: { include: ['test/console/*.test.ts'], fileParallelism: false },
  // The files take turns on one core, and some tests empty it.
  solr: { include: ['test/solr/*.test.ts'], globalSetup: ['test/solr/global-setup.ts', SETUP], fileParallelism: false },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...MODES[mode],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    coverage: { include: ['shared/**/*.ts', 'functions/*.ts', 'clients/{api,sheets}/**/*.ts'], reporter: ['text'] },
    env: { AWS_EC2_METADATA_DISABLED: 'true', POWERTOOLS_METRICS_DISABLED: 'true' },
  },
}));

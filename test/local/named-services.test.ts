import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { dataFolder } from '../../tools/local/data-folder.js';
import { runDemo } from '../../tools/local/demo.js';
import { startEmbeddedPostgres } from '../../tools/local/embedded-postgres.js';
import { markNamedServices, refuseDeployedServices } from '../../tools/local/named-services.js';
import { findPostgres } from '../../tools/local/postgres.js';
import { startStack } from '../../tools/local/stack.js';
import { serve } from '../support/http.js';
import { apiClient } from '../support/raw-api.js';
import { realServers, useSystem } from '../support/system.js';
import { query, run, scratchEnv, stoppedAfterTest } from './servers.js';

const REFUSAL = "The database at DATABASE_URL may be a deployment's";

const frozen = (format) => `${readFileSync(`test/deploy/frozen/${format}.sql`, 'utf8')}\nRESET ALL`;
const named = (env) => ({ env, servers: false, folder: dataFolder(env) });

describe.runIf(realServers)('a database that DATABASE_URL names', () => {
  const system = useSystem();
  const envOf = () => scratchEnv({ DATABASE_URL: system.settings.DATABASE_URL });
  const reset = (sql = '') => system.sql(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${sql}`);
  const dump = async () =>
    (await run(join(findPostgres(), 'pg_dump'), [system.settings.DATABASE_URL])).stdout.replace(
      /^\\.*restrict .*/gm,
      '',
    );

  async function deploy() {
    const cloudFormation = await stoppedAfterTest(serve((_, response) => response.end()));
    const { handler } = await system.load('migrate');
    for (const [name, value] of Object.entries(system.settings)) vi.stubEnv(name, value);
    await handler({ RequestType: 'Create', ResponseURL: cloudFormation.url }).finally(vi.unstubAllEnvs);
  }

  test.each(['format-1', 'format-2'])('is refused untouched if a release deployed it: %s', async (format) => {
    await reset(frozen(format));
    const before = await dump();
    await expect(run('npm', ['start'], { env: envOf(), timeout: 170_000 })).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining(REFUSAL),
    });
    expect(await dump()).toBe(before);
  });

  test('is not touched by the demo', async () => {
    await reset(frozen('format-2'));
    const before = await dump();
    expect(await runDemo({ env: { ...envOf(), ...system.settings }, print() {} })).toBe(true);
    expect(await dump()).toBe(before);
  });

  test('is taken if empty, and opens again until it is deployed to', async () => {
    await reset();
    await (await startStack({ env: envOf() })).stop();
    await (await startStack({ env: envOf() })).stop();
    await deploy();
    await expect(startStack({ env: envOf() })).rejects.toThrow(REFUSAL);
  });

  test('needs --adopt only once, and a copy of it is not local for that', async () => {
    await reset(frozen('format-2'));
    await (await startStack({ env: envOf(), adopt: true })).stop();
    await expect(refuseDeployedServices(named(envOf()), false)).resolves.toBeUndefined();

    const copy = `${system.settings.DATABASE_URL}_copy`;
    await system.sql(`CREATE DATABASE ${copy.split('/').at(-1)} TEMPLATE template0`);
    const from = system.settings.DATABASE_URL;
    await run('sh', ['-c', '"$0/pg_dump" "$1" | "$0/psql" -q "$2"', findPostgres(), from, copy]);
    await expect(startStack({ env: scratchEnv({ DATABASE_URL: copy }) })).rejects.toThrow(REFUSAL);
  });
});

test("a release's data folder opens with no option", async () => {
  const env = scratchEnv();
  const database = await startEmbeddedPostgres(dataFolder(env).embeddedPostgres);
  await query(database.url, frozen('format-2'));
  const [{ id, title }] = await query(database.url, 'SELECT id, title FROM applications LIMIT 1');
  await database.stop();

  const stack = await stoppedAfterTest(startStack({ env }));
  const operator = apiClient(stack.url, await stack.sign('olivia', { operator: true }));
  expect(await operator.call('GET', `/v1/applications/${id}`)).toMatchObject({ title });
});

test("a deployment's queue is refused, even with --adopt", async () => {
  const env = scratchEnv({
    SQS_QUEUE_URL: 'http://127.0.0.1:1/123456789012/checklock-prod-ApprovalQueue-Ab12Cd34Ef56',
  });
  await expect(startStack({ env, adopt: true })).rejects.toThrow("SQS_QUEUE_URL names a deployment's queue");
});

test('a core that SOLR_URL names must be empty, or filled by this stack', async () => {
  let numFound = 0;
  const solr = await stoppedAfterTest(serve((_, response) => response.end(JSON.stringify({ response: { numFound } }))));
  const SOLR_URL = `${solr.url}/solr/checklock`;
  const ours = named(scratchEnv({ SOLR_URL }));
  await refuseDeployedServices(ours, false);
  await markNamedServices(ours);

  numFound = 100;
  await expect(refuseDeployedServices(ours, false)).resolves.toBeUndefined();
  await expect(startStack({ env: scratchEnv({ SOLR_URL }) })).rejects.toThrow("SOLR_URL may be a deployment's");
});

import { rename, writeFile } from 'node:fs/promises';
import { Client } from '../../clients/api/index.js';
import { migrate } from '../../shared/platform/db/migrate.js';
import { readConfig } from '../../shared/platform/settings.js';
import { buildService } from '../build/service.js';
import { claimDataFolder, type DataFolder, dataFolder } from './data-folder.js';
import { EXAMPLE, loadExampleSale } from './example-sale.js';
import { openFunctionLog } from './function-log.js';
import { startGateway } from './gateway.js';
import type { Issuer } from './issuer.js';
import { freePort } from './loopback.js';
import { markNamedServices, refuseDeployedServices } from './named-services.js';
import { startPoller } from './poller.js';
import type { Program } from './program.js';
import { type AwsSettings, sqsClient } from './queue.js';
import { repeat } from './repeat.js';
import {
  provideDatabase,
  provideIssuer,
  provideQueue,
  provideRedis,
  provideSolr,
  provideTopic,
  requireServers,
} from './services.js';
import { findSolr, installSolr } from './solr-install.js';
import { Teardown } from './teardown.js';

const DEFAULT_PORT = 3000;
const SWEEP_PAUSE_MS = 10_000;
// Here one process serves all of a function's requests; in Lambda each has a process of its own.
const DATABASE_POOL_SIZE = '10';

export interface StackOptions {
  /** Gives PORT (0 for any free one), CHECKLOCK_DATA_DIR, services to use as they are, and the functions' settings. */
  env: NodeJS.ProcessEnv;
  /** Starts the machine's own PostgreSQL and Redis in place of the embedded ones. */
  servers?: boolean;
  /** Starts Solr too, and first installs it if the machine has none. */
  solr?: boolean;
  /** Takes the database and the Solr core that `env` names as local, whatever they hold. */
  adopt?: boolean;
  /** False leaves a new database empty. */
  example?: boolean;
  onWarning?(message: string): void;
  /** Gives up starting. A stack that has started is ended with `stop`. */
  signal?: AbortSignal;
}

/** What the `env` file in the data folder holds. */
export interface StackSettings {
  CHECKLOCK_URL: string;
  DATABASE_URL: string;
  UPSTASH_REDIS_REST_URL: string;
  UPSTASH_REDIS_REST_TOKEN: string;
  SQS_QUEUE_URL: string;
  SOLR_URL?: string;
  PUBLISHER_QUEUE_URL?: string;
  EVENTS_QUEUE_URL?: string;
}

export interface Stack {
  url: string;
  settings: StackSettings;
  folder: DataFolder;
  hasExample: boolean;
  /** Missing when the environment names an identity provider. */
  sign?: Issuer['sign'];
  /** Resolves with the name of a program that the stack cannot do without, once that has ended. */
  broken: Promise<string>;
  stop(): Promise<void>;
}

/** Starts the whole system on this machine. If that fails, nothing is left running. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const teardown = new Teardown();
  try {
    return await assemble(options, teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function assemble(options: StackOptions, teardown: Teardown): Promise<Stack> {
  const { env, servers = false, solr = false, adopt = false, example = true, onWarning = () => {}, signal } = options;
  if (servers) requireServers(env);
  const folder = dataFolder(env);
  teardown.add({ stop: claimDataFolder(folder) });
  const port = await choosePort(env.PORT);
  await refuseDeployedServices({ env, servers, folder }, adopt);
  if (solr && !env.SOLR_URL && !findSolr()) await installSolr(onWarning, signal);
  const log = openFunctionLog(folder.log, onWarning);
  teardown.add({ stop: log.close });

  const endings: Promise<string>[] = [];
  const watch = (name: string, program: Program): void => void endings.push(program.ended.then(() => name));
  const context = { env, servers, solr, folder, teardown, watch };
  const [redis, queue, topic, issuer, solrUrl] = await allFinished([
    provideRedis(context),
    provideQueue(context),
    provideTopic(context),
    provideIssuer(context, port),
    provideSolr(context),
    buildService(folder.service),
  ]);
  signal?.throwIfAborted();

  const database = await provideDatabase(context);
  const services = {
    DATABASE_URL: database.url,
    UPSTASH_REDIS_REST_URL: redis.url,
    UPSTASH_REDIS_REST_TOKEN: redis.token,
    SQS_QUEUE_URL: queue.url,
    ...(solrUrl && { SOLR_URL: solrUrl }),
  };
  const publishing = topic?.settings ?? { PUBLISHER_QUEUE_URL: '', EVENTS_TOPIC_ARN: '' };
  const functionEnv = {
    DATABASE_POOL_SIZE,
    ...withoutAws(env),
    ...services,
    ...publishing,
    ...issuer.settings,
    ...queue.aws,
  };
  readConfig(functionEnv); // In a function, a wrong setting would show only as a 500.
  const gatewayStarting = startGateway({ serviceDir: folder.service, port, env: functionEnv, onLine: log.write });
  const databaseStarting = database
    .start()
    .then(() => migrateOrExplain(database.url))
    .then(() => markNamedServices(context));
  // The gateway joins the teardown after the database, whichever is up first, so that it is stopped before it.
  await Promise.allSettled([gatewayStarting, databaseStarting]);
  const gateway = teardown.add(await gatewayStarting);
  await databaseStarting;
  watch('serverless-offline', gateway);
  signal?.throwIfAborted();

  const sign = example && !env.DATABASE_URL ? issuer.sign : undefined;
  if (sign)
    await loadExampleSale(new Client({ url: gateway.url, token: await sign('example-loader', { operator: true }) }));
  if (issuer.sign) await writeFile(folder.exampleToken, await issuer.sign(EXAMPLE.reviewer), { mode: 0o600 });

  function poll(queueUrl: string, functionName: string, aws?: AwsSettings): void {
    const sqs = sqsClient(queueUrl, aws);
    teardown.add({ stop: () => sqs.destroy() });
    teardown.add(
      startPoller({
        sqs,
        queueUrl,
        invoke: (event, stopping) => gateway.invoke(functionName, event, stopping),
        onError: (error) => onWarning(`Polling the queue failed: ${error.message}`),
      }),
    );
  }
  poll(queue.url, 'approve-queue', queue.aws);
  if (topic) poll(topic.settings.PUBLISHER_QUEUE_URL, 'publish');
  const sweep = (stopping: AbortSignal): Promise<unknown> => gateway.invoke('sweep', {}, stopping);
  teardown.add(repeat(sweep, { pauseMs: SWEEP_PAUSE_MS, onError: (error) => onWarning(error.message) }));

  const settings = {
    CHECKLOCK_URL: gateway.url,
    ...services,
    ...(topic && { PUBLISHER_QUEUE_URL: topic.settings.PUBLISHER_QUEUE_URL, EVENTS_QUEUE_URL: topic.eventsUrl }),
  };
  await writeEnvFile(folder.env, settings);
  return {
    url: gateway.url,
    settings,
    folder,
    hasExample: sign !== undefined,
    sign: issuer.sign,
    broken: Promise.race(endings),
    stop: () => teardown.run(),
  };
}

async function choosePort(setting: string | undefined): Promise<number> {
  if (setting && !(/^\d+$/.test(setting) && Number(setting) <= 65_535)) {
    throw new Error(`PORT must be a whole number up to 65535, not "${setting}".`);
  }
  const port = setting ? Number(setting) : DEFAULT_PORT;
  return freePort(port).catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === 'EADDRINUSE' ? 'is taken' : `cannot be used (${cause.code})`;
    throw new Error(`Port ${port} ${why}. Set PORT to another one.`, { cause });
  });
}

/** Like Promise.all, but a failure waits for the others, so that whatever they start is there to be stopped. */
async function allFinished<Steps extends readonly unknown[] | []>(
  steps: Steps,
): Promise<{ -readonly [Index in keyof Steps]: Awaited<Steps[Index]> }> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}

async function migrateOrExplain(databaseUrl: string): Promise<void> {
  await migrate(databaseUrl).catch((cause: Error) => {
    throw new Error(`The database at DATABASE_URL could not be migrated: ${cause.message}`, { cause });
  });
}

function withoutAws(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('AWS_')));
}

/** Renamed into place, since others take the file's appearance to mean that the stack is ready. */
async function writeEnvFile(file: string, settings: StackSettings): Promise<void> {
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(`${file}.new`, lines.join(''), { mode: 0o600 });
  await rename(`${file}.new`, file);
}

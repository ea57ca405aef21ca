import { createHash, randomBytes } from 'node:crypto';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PACKAGE_ROOT } from '../build/package-root.js';
import { freePort, LOOPBACK } from './loopback.js';
import { findPrograms, type Program, startServer } from './program.js';
import { findSolr } from './solr-install.js';

const CORE = 'checklock';
const CORE_TIMEOUT_MS = 60_000;
const CORE_POLL_MS = 100;

export interface BasicAuth {
  user: string;
  password: string;
}

export interface SolrOptions {
  dataDir: string;
  port?: number;
  /** Refuses every request that lacks these credentials. */
  basicAuth?: BasicAuth;
}

export interface Solr extends Program {
  /** The core's URL, for SOLR_URL. With `basicAuth` it includes the credentials. */
  url: string;
  port: number;
}

/** Starts the machine's own Solr on `dataDir`, with one core made from the project's configset. */
export async function startSolr({ dataDir, port: wantedPort, basicAuth }: SolrOptions): Promise<Solr> {
  const bin = findSolr();
  if (!bin) throw new Error('Solr was not found. Put solr on PATH, or have `npm start -- --solr` install it.');

  const home = resolve(dataDir);
  await writeHome(home, basicAuth);
  const port = await freePort(wantedPort);
  // In the foreground the script becomes the JVM, so a signal reaches Solr itself. --force allows root.
  const server = await startServer(join(bin, 'solr'), ['start', '-f', '--user-managed', '--force', '-p', `${port}`], {
    env: solrEnv(bin, home),
    ready: /Log level override/,
    name: 'Solr',
  });

  const url = new URL(`http://${LOOPBACK}:${port}/solr/${CORE}`);
  try {
    await coreAnswers(url.href, server, basicAuth);
  } catch (cause) {
    await server.stop();
    throw new Error(`Solr did not start: ${(cause as Error).message} See ${join(home, 'logs')}.`, { cause });
  }
  url.username = encodeURIComponent(basicAuth?.user ?? '');
  url.password = encodeURIComponent(basicAuth?.password ?? '');
  return { ...server, port, url: url.href };
}

/** Written at every start, so that a kept index follows the configset. */
async function writeHome(home: string, basicAuth: BasicAuth | undefined): Promise<void> {
  await mkdir(home, { recursive: true, mode: 0o700 });
  await cp(join(PACKAGE_ROOT, 'solr', 'conf'), join(home, CORE, 'conf'), { recursive: true });
  await writeFile(join(home, CORE, 'core.properties'), `name=${CORE}\n`);
  await writeFile(join(home, 'solr.xml'), '<solr/>\n');
  const security = join(home, 'security.json');
  await (basicAuth ? writeFile(security, securityJson(basicAuth)) : rm(security, { force: true }));
}

function securityJson({ user, password }: BasicAuth): string {
  const salt = randomBytes(32);
  const once = createHash('sha256').update(salt).update(password).digest();
  const twice = createHash('sha256').update(once).digest('base64');
  const credentials = { [user]: `${twice} ${salt.toString('base64')}` };
  return JSON.stringify({ authentication: { class: 'solr.BasicAuthPlugin', blockUnknown: true, credentials } });
}

function solrEnv(bin: string, home: string): NodeJS.ProcessEnv {
  const { PATH, JAVA_HOME, TMPDIR } = process.env;
  return {
    // conda-forge puts the Java that Solr needs beside it; the user's own may be older.
    PATH: `${bin}${delimiter}${PATH}`,
    JAVA_HOME: findPrograms(['solr', 'java'], [bin]) === bin ? undefined : JAVA_HOME,
    TMPDIR,
    // Java reads file names in the locale's encoding.
    LC_ALL: 'C.UTF-8',
    // A machine-wide solr.in.sh would override all of this, and point at another Solr's data.
    SOLR_INCLUDE: '/dev/null',
    SOLR_HOME: home,
    SOLR_PID_DIR: home,
    SOLR_LOGS_DIR: join(home, 'logs'),
    SOLR_HOST_BIND: LOOPBACK,
    // Otherwise Jetty takes a second port, 1000 below its own, for a stop command.
    STOP_PORT: '-1',
    SOLR_JAVA_MEM: '-Xms128m -Xmx512m',
    GC_TUNE: '-XX:+UseSerialGC',
    GC_LOG_OPTS: '-Xlog:gc=off',
    SOLR_LOG_LEVEL: 'WARN',
    SOLR_LOGS_REQUESTLOG_ENABLED: 'false',
  };
}

/** The core loads after Solr has begun to listen, and logs nothing when it has. */
async function coreAnswers(url: string, server: Program, basicAuth: BasicAuth | undefined): Promise<void> {
  const credentials = basicAuth && Buffer.from(`${basicAuth.user}:${basicAuth.password}`).toString('base64');
  const headers: Record<string, string> = credentials ? { authorization: `Basic ${credentials}` } : {};
  const signal = AbortSignal.timeout(CORE_TIMEOUT_MS);
  const ended = server.ended.then(() => true);
  while (!signal.aborted) {
    const reply = await fetch(`${url}/select?q=*:*&rows=0`, { headers, signal }).catch(() => undefined);
    const body = await reply?.text();
    if (reply?.ok) return;
    if (reply?.status === 500) throw new Error(`its core failed to load: ${body?.slice(0, 500)}`);
    if (await Promise.race([ended, pause(CORE_POLL_MS, false)])) throw new Error('it ended.');
  }
  throw new Error(`its core did not answer within ${CORE_TIMEOUT_MS / 1000} s.`);
}

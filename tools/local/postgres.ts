import type { SpawnOptions } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdir, open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { freePort, LOOPBACK } from './loopback.js';
import { findPrograms, type Program, runProgram, startServer } from './program.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65_534;

export interface PostgresOptions {
  dataDir: string;
  port?: number;
  /** Server settings, such as `{ max_connections: '200' }`. */
  settings?: Record<string, string>;
}

export interface Postgres extends Program {
  url: string;
  port: number;
}

/** The folder of the machine's PostgreSQL programs: the first on PATH, or else Debian's newest. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const debian = versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_VERSIONS, version, 'bin'));
  return findPrograms(['initdb', 'postgres'], debian);
}

/** Starts the machine's own PostgreSQL on `dataDir`, making a database there if there is none. */
export async function startPostgres({ dataDir, port: wantedPort, settings }: PostgresOptions): Promise<Postgres> {
  const bin = findPostgres();
  if (!bin) throw new Error('PostgreSQL was not found. Install it, and put initdb and postgres on PATH.');

  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  return asDataOwner(resolve(dataDir), async (options) => {
    if (!existsSync(join(dataDir, 'PG_VERSION'))) {
      const initdb = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
      await runProgram(join(bin, 'initdb'), initdb, options);
    }
    const port = await freePort(wantedPort);
    const all = { listen_addresses: LOOPBACK, port, unix_socket_directories: '', ...settings };
    const server = await startServer(
      join(bin, 'postgres'),
      Object.entries(all).map(([name, value]) => `--${name}=${value}`),
      // SIGINT is PostgreSQL's fast shutdown; on SIGTERM it would wait for every client to leave.
      { ...options, ready: /ready to accept connections/, stopSignal: 'SIGINT' },
    );
    return { ...server, port, url: `postgres://postgres@${LOOPBACK}:${port}/postgres` };
  });
}

/** PostgreSQL refuses to run as root, so root hands the data folder and the programs to `nobody`. */
async function asDataOwner<T>(dataDir: string, run: (options: SpawnOptions) => Promise<T>): Promise<T> {
  const env = { PATH: process.env.PATH, LC_ALL: 'C', PGDATA: dataDir };
  if (process.getuid?.() !== 0) return run({ env });

  await chown(dataDir, NOBODY, NOBODY);
  // `nobody` cannot walk through a private parent such as /root, but on Linux it can use a folder that is already open.
  const folder = await open(dataDir);
  if (process.platform === 'linux') env.PGDATA = '/proc/self/fd/3';
  try {
    return await run({ env, cwd: '/', uid: NOBODY, gid: NOBODY, stdio: ['ignore', 'pipe', 'pipe', folder.fd] });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EACCES') throw cause;
    throw new Error('PostgreSQL cannot run as root, and other users cannot reach the folder it is installed in.', {
      cause,
    });
  } finally {
    await folder.close();
  }
}

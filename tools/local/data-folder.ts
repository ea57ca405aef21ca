import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const LAYOUT = {
  owner: 'stack.pid',
  env: 'env',
  log: 'functions.log',
  signingKey: 'signing-key.pem',
  exampleToken: 'example.token',
  service: 'service',
  // The two formats differ, so each database has a folder of its own.
  embeddedPostgres: 'pglite',
  postgres: 'postgres',
  solr: 'solr',
};

/** The absolute path of the folder that a stack keeps its data in, and of each thing in it. */
export type DataFolder = Record<keyof typeof LAYOUT | 'root', string>;

const claimedHere = new Set<string>();

export function dataFolder(env: NodeJS.ProcessEnv): DataFolder {
  const root = resolve(env.CHECKLOCK_DATA_DIR || '.local');
  const paths = Object.fromEntries(Object.entries(LAYOUT).map(([name, file]) => [name, join(root, file)]));
  return { ...(paths as typeof LAYOUT), root };
}

/** Keeps other stacks out until the returned function is called: two PGlites on one folder would corrupt it. */
export function claimDataFolder({ root, owner, env }: DataFolder): () => void {
  mkdirSync(root, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(owner, String(process.pid), { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const pid = Number(readFileSync(owner, 'utf8'));
    // In a restarted container, a dead stack's process id may now be ours.
    if (pid === process.pid ? claimedHere.has(root) : isRunning(pid)) {
      throw new Error(
        `Another stack (process ${pid}) is using ${root}. Stop it, or set CHECKLOCK_DATA_DIR to another folder. ` +
          `If that process is not a checklock stack, delete ${owner}.`,
      );
    }
    rmSync(owner);
    writeFileSync(owner, String(process.pid), { flag: 'wx' });
  }
  claimedHere.add(root);
  // The env file tells other programs that the stack is ready, so it is removed whenever none is running.
  rmSync(env, { force: true });
  return () => {
    rmSync(env, { force: true });
    rmSync(owner, { force: true });
    claimedHere.delete(root);
  };
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

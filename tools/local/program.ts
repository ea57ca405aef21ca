import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 10_000;
const KEPT_OUTPUT_CHARS = 4_000;

export interface Program {
  /** Resolves when the program has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

export interface ServerOptions extends SpawnOptions {
  /** What the server prints once it takes requests. */
  ready: RegExp;
  stopSignal?: NodeJS.Signals;
  /** What to call it in an error, if not by its file's name. */
  name?: string;
  onLine?: (line: string) => void;
}

/** The first folder that holds all the named programs, looking in PATH and then in `elsewhere`. */
export function findPrograms(names: string[], elsewhere: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...elsewhere];
  return folders.find((folder) => folder && names.every((name) => existsSync(join(folder, name))));
}

/** Runs a program to its end. A failure carries the last of its output. */
export async function runProgram(file: string, args: string[], options: SpawnOptions): Promise<void> {
  const child = spawn(file, args, options);
  const output = recentOutput(child);
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${basename(file)} failed:\n${output()}`);
}

/** Starts a server and waits until it says that it is ready. A failure carries the last of its output. */
export async function startServer(file: string, args: string[], options: ServerOptions): Promise<Program> {
  const child = spawn(file, args, options);
  const output = recentOutput(child);
  await once(child, 'spawn');
  const ended = new Promise<void>((resolve) => child.once('close', () => resolve()));
  const killAfter = (ms: number): NodeJS.Timeout => setTimeout(() => child.kill('SIGKILL'), ms);

  const startTimer = killAfter(START_TIMEOUT_MS);
  await new Promise<void>((resolve, reject) => {
    for (const input of [child.stdout, child.stderr].filter((stream) => stream !== null)) {
      createInterface({ input }).on('line', (line) => {
        options.onLine?.(line);
        if (options.ready.test(line)) resolve();
      });
    }
    void ended.then(() => reject(new Error(`${options.name ?? basename(file)} did not start:\n${output()}`)));
  }).finally(() => clearTimeout(startTimer));

  return {
    ended,
    async stop() {
      const stopTimer = killAfter(STOP_TIMEOUT_MS);
      child.kill(options.stopSignal);
      await ended;
      clearTimeout(stopTimer);
    },
  };
}

function recentOutput(child: ChildProcess): () => string {
  let text = '';
  const keep = (chunk: Buffer): void => {
    text = text.slice(-KEPT_OUTPUT_CHARS) + chunk;
  };
  child.stdout?.on('data', keep);
  child.stderr?.on('data', keep);
  return () => text.trim();
}

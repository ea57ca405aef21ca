import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';

const HOST = fileURLToPath(new URL('function-host.mjs', import.meta.url));
// On a busy machine, loading fetch can outlast the timeout of a first call to Redis. The benchmark pays for it.
const WARM_UP = process.env.VITEST ? ['--import', 'data:text/javascript,await fetch("data:,")'] : [];
const KEPT_LINES = 50_000;

export type FunctionProcess = Awaited<ReturnType<typeof startFunctionProcess>>;

/** The real bundles in another process, as a Lambda instance would run them. `output` has the lines that they write. */
export async function startFunctionProcess(
  bundles: Record<string, string>,
  env: NodeJS.ProcessEnv,
  execArgv: string[] = [],
) {
  const options = { env, execArgv: ['--expose-gc', ...WARM_UP, ...execArgv], silent: true };
  const child = fork(HOST, [JSON.stringify(bundles)], options);
  const output: string[] = [];
  for (const input of [child.stdout, child.stderr] as Readable[]) {
    createInterface({ input }).on('line', (line) => output.length < KEPT_LINES && output.push(line));
  }

  const pending = new Map<number, { resolve(reply: unknown): void; reject(error: Error): void }>();
  const ended = once(child, 'close').then(() => {
    for (const { reject } of pending.values()) reject(new Error('The process ended.'));
  });
  await Promise.race([once(child, 'message'), ended.then(() => Promise.reject(new Error(output.join('\n'))))]);
  child.on('message', ({ id, reply, error }: { id: number; reply: unknown; error?: string }) => {
    if (error) pending.get(id)?.reject(new Error(error));
    else pending.get(id)?.resolve(reply);
    pending.delete(id);
  });

  let next = 0;
  const invoke = (name: string, event?: unknown, timeoutMs = 29_000) =>
    new Promise((resolve, reject) => {
      const id = next++;
      pending.set(id, { resolve, reject });
      child.send({ id, name, event, timeoutMs }, (error) => error && reject(error));
    });
  return {
    output,
    invoke,
    /** In bytes: the heap after a collection, what is resident now, and the most that ever was. */
    memory: () => invoke('memory') as Promise<{ heap: number; resident: number; peak: number }>,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    async stop() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}

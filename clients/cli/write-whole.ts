import { rmSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Writes beside `file` and renames, so that a failure leaves neither half a file nor a spoilt older one. */
export async function writeWhole(
  file: string,
  content: () => Promise<AsyncIterable<string | Uint8Array>>,
): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  const cannotWrite = (cause: NodeJS.ErrnoException): never => {
    const why = cause.code === 'ENOENT' ? 'its folder does not exist' : cause.code;
    throw new Error(`${file} cannot be written (${why}).`, { cause });
  };
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };

  const handle = await open(draft, 'w').catch(cannotWrite);
  for (const signal of SIGNALS) process.once(signal, abandon);
  try {
    await pipeline(await content(), handle.createWriteStream());
    await rename(draft, file).catch(cannotWrite);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abandon);
    await handle.close();
    await rm(draft, { force: true });
  }
}

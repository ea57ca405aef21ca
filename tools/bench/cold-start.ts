import { execFile } from 'node:child_process';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fortyASecond, startSsm } from '../../test/support/ssm.js';
import { type Figure, inTurns, median, ratio } from './figures.js';
import type { Rig } from './rig.js';

const run = promisify(execFile);
const LOADER = fileURLToPath(new URL('cold-load.mjs', import.meta.url));
const FUNCTIONS = ['approve-single', 'approve-batch', 'approve-queue'];

/** A new process loads each approving bundle, beside one that loads an empty handler. */
export async function measureColdStart(rig: Rig): Promise<Figure[]> {
  const { near: env } = await rig.newSale();
  const empty = join(rig.folder, 'empty.mjs');
  await writeFile(empty, 'export const handler = async () => {};');
  const bundles = FUNCTIONS.map((name) => rig.bundles[name] as string);
  const loads = [[empty], ...bundles.map((file) => [file, env.JWT_JWKS_URL as string])];

  // Each process times itself, since the cost of forking this one would hide the difference.
  const load = (args: string[]) => async () => Number((await run(process.execPath, [LOADER, ...args], { env })).stdout);
  const times = await inTurns(31, loads.map(load));
  const [emptyMs = Number.NaN, ...bundleMs] = times.map(median);
  const sizes = await Promise.all(bundles.map(async (file) => (await stat(file)).size));
  return [
    ratio('Loading the slowest approve bundle against an empty handler', [Math.max(...bundleMs), emptyMs], 'ms', {
      atMost: 3,
    }),
    { what: 'The largest approve bundle, in KB', value: Math.max(...sizes) / 1_000 },
    { what: 'Seconds until 100 new instances all have their secrets', value: await rushSsm(), atMost: 8 },
  ];
}

async function rushSsm(): Promise<number> {
  const { start, stop } = await startSsm(fortyASecond());
  const began = performance.now();
  await Promise.all(Array.from({ length: 100 }, start)).finally(stop);
  return (performance.now() - began) / 1_000;
}

import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startFront } from '../../test/cli/sheets-front.js';
import { type Figure, ratio } from './figures.js';
import type { Rig } from './rig.js';
import { BATCH, OPERATOR } from './sale.js';

const MAIN = fileURLToPath(new URL('../../clients/cli/main.ts', import.meta.url));
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

interface Cost {
  ms: number;
  mb: number;
}

type Run = (args: string[], expected: Record<string, number>) => Promise<Cost>;

/** Runs the command in a process of its own against a new database, and fails unless it answers as expected. */
async function withNewSale(rig: Rig, use: (run: Run) => Promise<void>): Promise<void> {
  const { near, spawn } = await rig.newSale();
  const handlers = await spawn(['api'], near);
  const front = await startFront(async (method, url, body) => ({
    status: 200,
    body: await handlers.call(OPERATOR, method, url, body),
  }));
  const env = { ...process.env, CHECKLOCK_URL: front.url, CHECKLOCK_TOKEN: 'added-by-the-front' };

  await use(async (args, expected) => {
    const started = performance.now();
    const command = ['--import', 'tsx', '--import', REPORT_PEAK, MAIN, ...args, '--batch', BATCH, '--json'];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { env });
    const result = JSON.parse(stdout);
    if (Object.entries(expected).some(([name, count]) => result[name] !== count)) throw new Error(stdout);
    return { ms: performance.now() - started, mb: (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6 };
  }).finally(() => Promise.all([front.stop(), handlers.stop()]));
}

async function measureSize(rig: Rig, rows: number): Promise<Map<string, Cost>> {
  const [csv, xlsx] = [join(rig.folder, `${rows}.csv`), join(rig.folder, `${rows}.xlsx`)];
  const row = (_: unknown, n: number): string =>
    `a${n},"不鏽鋼 kettle, model ${n}",SKU-${n},Seller ${n % 500},https://shop.example/p/${n},group,990,${n % 900}\n`;
  await writeFile(
    csv,
    `id,title,sku,seller,url,assignedGroupId,price,stock\n${Array.from({ length: rows }, row).join('')}`,
  );

  const costs = new Map<string, Cost>();
  await withNewSale(rig, async (run) => {
    costs.set('Importing CSV', await run(['import', 'applications', csv], { created: rows }));
    costs.set('Exporting CSV', await run(['export', 'applications', '--out', csv], { rows }));
    costs.set('Exporting .xlsx', await run(['export', 'applications', '--out', xlsx], { rows }));
  });
  await withNewSale(rig, async (run) => {
    costs.set('Importing .xlsx', await run(['import', 'applications', xlsx], { created: rows }));
  });
  return costs;
}

/** The whole command, start-up included, on 100,000 applications and on 10,000. */
export async function measureSpreadsheets(rig: Rig): Promise<Figure[]> {
  const [small, large] = [await measureSize(rig, 10_000), await measureSize(rig, 100_000)];
  return [...large].flatMap(([what, { ms, mb }]) => [
    ratio(`${what}, 100,000 rows against 10,000: time`, [ms, small.get(what)?.ms ?? Number.NaN], 'ms', { atMost: 12 }),
    { what: `${what}, 100,000 rows: peak memory in MB`, value: mb, atMost: 500 },
  ]);
}

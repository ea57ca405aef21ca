import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { launchChromium, signIn } from '../../test/support/browser.js';
import { startStack } from '../local/stack.js';
import { type Figure, interleaved, ratio } from './figures.js';
import type { Rig } from './rig.js';
import { REVIEWER } from './sale.js';

/** A reviewer opens a batch of 100,000 and one of 1,000 in Chromium, each on a local stack of its own. */
export async function measureConsole(rig: Rig): Promise<Figure[]> {
  const browser = await launchChromium();
  rig.teardown.add({ stop: () => browser.close() });
  const [small, large] = [await serve(rig, browser, 1_000), await serve(rig, browser, 100_000)];
  const times = await interleaved(15, large.open, small.open);
  await browser.close();
  await Promise.all([small.stop(), large.stop()]);

  const script = await readFile(join(rig.bundles.console as string, '../public/app.js'));
  return [
    ratio('Opening a batch of 100,000 in the console against one of 1,000', times, 'ms', { atMost: 2 }),
    { what: "The console's script, gzipped, in KB", value: gzipSync(script).length / 1_000, atMost: 100 },
  ];
}

async function serve(
  rig: Rig,
  browser: Browser,
  size: number,
): Promise<{ open(): Promise<void>; stop(): Promise<void> }> {
  const { sale, far } = await rig.newSale();
  await sale.stock(size);
  const CHECKLOCK_DATA_DIR = join(rig.folder, `console-${size}`);
  const env = { PATH: process.env.PATH, PORT: '0', CHECKLOCK_DATA_DIR, DATABASE_URL: far.DATABASE_URL };
  const { url, stop } = rig.teardown.add(await startStack({ env }));
  const page = await signIn(browser, url, REVIEWER);

  /** Until the rows, the quota's meter and the batch's counts are all there. */
  async function open(): Promise<void> {
    await page.reload({ waitUntil: 'commit' });
    await page.waitForFunction((total) => {
      const { document } = globalThis as unknown as {
        document: { querySelector(css: string): { textContent: string } | null };
      };
      return document.querySelector('main:has(tbody tr):has(.meter strong) .filters')?.textContent.includes(total);
    }, size.toLocaleString('en'));
  }
  return { open, stop };
}

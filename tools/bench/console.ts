import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { Client } from '../../clients/api/index.js';
import { launchChromium, signIn } from '../../test/support/browser.js';
import { EXAMPLE, loadExampleSale } from '../local/example-sale.js';
import { type Stack, startStack } from '../local/stack.js';
import { type Figure, interleaved, ratio } from './figures.js';
import type { Rig, Stage } from './rig.js';
import { OPERATOR, REVIEWER } from './sale.js';
import { loadSeason, SEASON } from './season.js';

/** In Chromium, a reviewer opens a large and a small batch, and an operator a large and a small campaign. */
export async function measureConsole(rig: Rig): Promise<Figure[]> {
  const browser = await launchChromium();
  rig.teardown.add({ stop: () => browser.close() });
  const [small, large] = [await serveBatch(rig, browser, 1_000), await serveBatch(rig, browser, 100_000)];
  const batches = await interleaved(15, large.open, small.open);
  const reviewers = await scriptKb(small);
  await Promise.all([small.stop(), large.stop()]);

  const example = await serveCampaign(rig, browser, EXAMPLE.campaignId, loadExampleSale);
  const season = await serveCampaign(rig, browser, SEASON, loadSeason);
  const overviews = await interleaved(15, season.open, example.open);
  const operators = await scriptKb(example);
  await Promise.all([example.stop(), season.stop()]);
  await browser.close();

  return [
    ratio('Opening a batch of 100,000 in the console against one of 1,000', batches, 'ms', { atMost: 2 }),
    ratio("Opening the overview of 72 batches and 150 groups against the example sale's", overviews, 'ms', {
      atMost: 3,
    }),
    { what: "The scripts of a reviewer's first page, gzipped, in KB", value: reviewers },
    { what: "The scripts of an operator's first page, gzipped, in KB", value: operators },
  ];
}

interface Served {
  page: Page;
  open(): Promise<void>;
  stop(): Promise<void>;
}

/** Every script that the page fetches while it opens. */
async function scriptKb({ page, open }: Served): Promise<number> {
  const urls = new Set<string>();
  page.on('request', (request) => request.resourceType() === 'script' && urls.add(request.url()));
  await open();
  const sizes = await Promise.all(
    [...urls].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );
  return sizes.reduce((sum, size) => sum + size) / 1_000;
}

/** A local stack of its own, on the stage's database. */
async function startOn(rig: Rig, { far }: Stage, name: string): Promise<Stack> {
  const CHECKLOCK_DATA_DIR = join(rig.folder, `console-${name}`);
  const env = { PATH: process.env.PATH, PORT: '0', CHECKLOCK_DATA_DIR, DATABASE_URL: far.DATABASE_URL };
  return rig.teardown.add(await startStack({ env, adopt: true }));
}

/** Opening lasts until the element that `css` names holds `text`. */
function served(page: Page, stack: Stack, css: string, text: string): Served {
  async function open(): Promise<void> {
    await page.reload({ waitUntil: 'commit' });
    await page.waitForFunction(
      (wanted) => {
        const { document } = globalThis as unknown as {
          document: { querySelector(css: string): { textContent: string } | null };
        };
        return document.querySelector(wanted.css)?.textContent.includes(wanted.text);
      },
      { css, text },
    );
  }
  return { page, open, stop: () => page.close().then(stack.stop) };
}

/** It is open once the rows, the quota's meter and the batch's counts are all there. */
async function serveBatch(rig: Rig, browser: Browser, size: number): Promise<Served> {
  const stage = await rig.newSale();
  await stage.sale.stock(size);
  const stack = await startOn(rig, stage, String(size));
  const page = await signIn(browser, stack.url, REVIEWER);
  return served(page, stack, 'main:has(tbody tr):has(.meter strong) .filters', size.toLocaleString('en'));
}

/** It is open once the grid shows its figures. */
async function serveCampaign(
  rig: Rig,
  browser: Browser,
  id: string,
  load: (operator: Client) => Promise<void>,
): Promise<Served> {
  const stage = await rig.newSale();
  const stack = await startOn(rig, stage, id);
  await load(new Client({ url: stack.url, token: (await stack.sign?.(OPERATOR, { operator: true })) ?? '' }));
  await stage.sale.pool.query('VACUUM ANALYZE');
  const page = await signIn(browser, stack.url, 'olivia');
  await page.goto(`${stack.url}/console?view=overview&campaign=${id}`);
  return served(page, stack, '.slot-grid tbody', 'pending');
}

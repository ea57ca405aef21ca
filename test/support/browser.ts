import { join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findPrograms } from '../../tools/local/program.js';

/** The machine's own Chromium, kept from calling home. Its back/forward cache is on, as it is for users. */
export function launchChromium(): Promise<Browser> {
  const bin = findPrograms(['chromium']);
  if (!bin) throw new Error('Chromium was not found. Install it with: apt install chromium');
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({
    executablePath: join(bin, 'chromium'),
    args,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
}

/** A browser of the user's own, signed in through the local provider's page. */
export async function signIn(
  browser: Browser,
  url: string,
  userId: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const page = await (await browser.newContext({ locale: 'en', ...options })).newPage();
  await page.goto(`${url}/console`);
  await enter(page, userId);
  return page;
}

/** From the console's welcome page. */
export async function enter(page: Page, userId: string): Promise<void> {
  await page.locator('.welcome .primary').click();
  await page.getByLabel('Another user').fill(userId);
  await page.keyboard.press('Enter');
  await page.locator('.user > button').getByText(userId).waitFor();
}

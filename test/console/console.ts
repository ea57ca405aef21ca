import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startStack } from '../../tools/local/stack.js';
import { withPostgres, withRedis } from '../local/servers.js';
import { launchChromium, signIn } from '../support/browser.js';
import { apiClient } from '../support/raw-api.js';

/** The local stack and a Chromium, for the tests of one file. */
export function useConsole({ example = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'checklock-console-'));
  const rig = {} as Record<string, never>;
  beforeAll(async () => {
    const env = { PATH: process.env.PATH, PORT: '0', CHECKLOCK_DATA_DIR: folder };
    const [stack, browser] = await Promise.all([
      startStack({ env, example, servers: withPostgres && withRedis }),
      launchChromium(),
    ]);
    Object.assign(rig, {
      stack,
      browser,
      operator: apiClient(stack.url, await stack.sign('setup', { operator: true })),
    });
  });
  afterAll(async () => {
    await rig.browser?.close();
    await rig.stack?.stop();
    rmSync(folder, { recursive: true });
  });

  const call = (...request) => rig.operator.call(...request);

  /** The test fails if the page throws, or if the content security policy blocks anything. */
  async function open(userId, options?) {
    const page = await signIn(rig.browser, rig.stack.url, userId, options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content Security Policy|TrustedHTML/.test(message.text()) && faults.push(message.text()),
    );
    onTestFinished(async () => {
      await page.context().close();
      expect(faults).toEqual([]);
    });
    return withShortcuts(page, rig.stack.url);
  }

  let sales = 0;
  return {
    rig,
    call,
    open,
    /** The operator olivia, at the address with this query. */
    async view(query, options?) {
      const page = await open('olivia', options);
      await page.visit(query);
      return page;
    },
    /** The local provider has no reader to sign in as, so the requests get a reader's token. */
    async asReader(query) {
      const page = await open('rita');
      const authorization = `Bearer ${await rig.stack.sign('rita', { roles: ['reader'] })}`;
      await page.context().route('**/v1/**', (route) => route.continue({ headers: { authorization } }));
      await page.visit(query);
      return page;
    },
    /** Takes ('set') or frees ('del') the lock on the sale's quota. */
    lock: (command, { id }) =>
      fetch(rig.stack.settings.UPSTASH_REDIS_REST_URL, {
        method: 'POST',
        headers: { authorization: `Bearer ${rig.stack.settings.UPSTASH_REDIS_REST_TOKEN}` },
        body: JSON.stringify([command, `Check_Lock_${id}_${id}`, '1']),
      }),
    /** A channel of its own, with reviewers ann and bob in the group Home. */
    async newSale({ limit, count = 5, applications = [] }) {
      const id = `s${++sales}`;
      const [ann, bob] = [`ann-${id}`, `bob-${id}`];
      const items = Array.from({ length: count }, (_, n) => ({
        id: `${id}-${n}`,
        title: `Item ${n}`,
        attributes: { price: 1990, stock: n },
      }));
      await call('PUT', `/v1/channels/${id}`, { name: id, kind: 'flash_sale' });
      await call('PUT', `/v1/groups/${id}`, { channelId: id, name: 'Home', members: [ann, bob] });
      await call('PUT', `/v1/batches/${id}`, { channelId: id, name: `Batch ${id}` });
      await call('PUT', `/v1/batches/${id}/quotas/${id}`, { limit });
      await call('POST', `/v1/batches/${id}/applications`, { applications: [...applications, ...items] });
      const load = (list) => call('POST', `/v1/batches/${id}/applications`, { applications: list, merge: true });
      const decide = (action, n, body?) => call('POST', `/v1/applications/${id}-${n}/${action}`, body);
      return {
        id,
        ann,
        bob,
        load,
        decide,
        decisions: async () => (await call('GET', `/v1/decisions?batchId=${id}`)).items,
      };
    },
  };
}

function withShortcuts(page, url) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const textOf = async (selector) => (await page.locator(selector).allInnerTexts()).join(' | ').replace(/\s+/g, ' ');
  const shows = (selector) => expect.poll(() => textOf(selector));
  const confirm = () => page.locator('dialog [type=submit]').click();
  return Object.assign(page, {
    button,
    shows,
    confirm,
    visit: (query) => page.goto(`${url}/console?${query}`),
    link: (name) => page.getByRole('link', { name, exact: true }),
    tick: (n, how?) => page.getByLabel(`Select Item ${n}`, { exact: true }).click(how),
    field: (name) => page.locator('dialog').getByLabel(name, { exact: true }),
    refusal: () => shows('dialog [role=alert]'),
    // As when the tab comes back into view.
    poll: () => page.evaluate('document.dispatchEvent(new Event("visibilitychange", { bubbles: true }))'),
    /** Confirms, with the button of this name if one is given, and waits for the dialog to close. */
    async saved(name?) {
      await (name ? button(name).click() : confirm());
      await page.locator('dialog').waitFor({ state: 'detached' });
    },
    /** The item of the user's own menu, such as Sign out. */
    async fromUserMenu(name) {
      await page.locator('.user > button').click();
      await button(name).click();
    },
    /** Goes to the first place that the picker finds. */
    async pick(search) {
      await page.locator('.place > button').click();
      await page.locator('.places input').fill(search);
      await page.keyboard.press('Enter');
      await page.locator('.places').waitFor({ state: 'detached' });
    },
    async add(what) {
      await page.getByText('Add', { exact: true }).click();
      await button(what).click();
    },
  });
}

export const LOOKS = [
  ['English, light and wide', { colorScheme: 'light' }],
  ['Chinese, dark and narrow', { locale: 'zh-TW', colorScheme: 'dark', viewport: { width: 360, height: 740 } }],
];

/** Once `ready` is there, axe finds nothing serious, and neither the page nor a dialog scrolls sideways. */
export async function inspect(page, ready) {
  await page.locator(ready).first().waitFor();
  expect(await seriousAxeFindings(page), ready).toEqual([]);
  const fits = '[...document.querySelectorAll("html, dialog")].every((box) => box.scrollWidth <= box.clientWidth)';
  expect(await page.evaluate(fits), ready).toBe(true);
  expect(await page.locator('body').evaluate(squeezedTexts), ready).toEqual([]);
}

/** Text may break anywhere, so what lacks room does not overflow: it stands a letter or two to a line. */
function squeezedTexts(body) {
  const range = body.ownerDocument.createRange();
  return [...body.querySelectorAll('*')]
    .flatMap((element) => [...element.childNodes].filter((node) => node.nodeName === '#text'))
    .filter((text) => {
      range.selectNode(text);
      return range.getClientRects().length > Math.max(2, text.length / 3);
    })
    .map((text) => text.data);
}

export async function seriousAxeFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

/** Gives each matching request to the next of `fates`, and lets the rest through. */
export function interfere(page, matches, ...fates) {
  return page.route('**/v1/**', (route) =>
    fates.length > 0 && matches(route.request()) ? fates.shift()(route) : route.fallback(),
  );
}

export const expire = (page) =>
  page.route('**/v1/**', (route) => route.continue({ headers: { authorization: 'Bearer expired' } }));

export const asks = (pattern) => (request) => pattern.test(request.url());
export const isWrite = (request) => ['PUT', 'DELETE'].includes(request.method());
export const isRealApproval = (request) =>
  request.url().endsWith('/applications/approve') && !request.postDataJSON().dryRun;
export const abort = (route) => route.abort();
export const late = (gate) => (route) => gate.wait().then(() => route.fallback());
export const loseReply = (route) => route.fetch().then(() => route.abort());
export const unavailable = (route) =>
  route.fulfill({ status: 503, json: { code: 'unavailable', detail: 'Nothing changed; try again.' } });

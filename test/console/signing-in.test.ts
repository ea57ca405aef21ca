import { expect, onTestFinished, test } from 'vitest';
import { enter } from '../support/browser.js';
import { abort, expire, useConsole } from './console.js';

const { rig, newSale, open } = useConsole();

async function visitor(prepare, locale = 'en') {
  const context = await rig.browser.newContext({ locale });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await prepare(page);
  await page.goto(`${rig.stack.url}/console`);
  return page;
}

test("the provider's refresh token is not kept", async () => {
  const page = await visitor((page) =>
    page.route('**/token', async (route) => {
      const response = await route.fetch();
      await route.fulfill({
        response,
        json: { ...(await response.json()), refresh_token: 'thirty-days', scope: 'seen' },
      });
    }),
  );
  await enter(page, 'alice');
  await page.locator('.user').waitFor();

  const kept = await page.evaluate('JSON.stringify([sessionStorage, localStorage])');
  expect(kept).toContain('seen');
  expect(kept).not.toContain('thirty-days');
});

test('Back never brings back the page of a user who has signed out', async () => {
  const page = await open('alice');
  const restored = [];
  page.on('console', (message) => message.text() === 'restored' && restored.push(true));
  await page.evaluate("addEventListener('pageshow', (event) => event.persisted && console.log('restored'), true)");
  await page.goto(`${rig.stack.url}/health`);
  await page.goto(`${rig.stack.url}/console`);
  await page.fromUserMenu('Sign out');
  await enter(page, 'bob');
  const users = new Set();
  page.on('request', (request) => {
    const token = request.headers().authorization?.split('.')[1];
    if (token) users.add(JSON.parse(Buffer.from(token, 'base64url').toString()).sub);
  });

  const cdp = await page.context().newCDPSession(page);
  const { entries } = await cdp.send('Page.getNavigationHistory');
  const alices = entries[entries.findIndex(({ url }) => url.endsWith('/health')) - 1];
  await cdp.send('Page.navigateToHistoryEntry', { entryId: alices.id });
  await expect.poll(() => restored).toEqual([true]);
  await expect.poll(() => [...users]).toEqual(['bob']);
  await page.shows('.user').toContain('bob');
});

test('signing out ends the other tabs and the session at the provider, and leaves no batch behind', async () => {
  const page = await open('olivia');
  const other = await page.context().newPage();
  await other.goto(`${rig.stack.url}/console`);
  await enter(other, 'olivia');
  await page.link('Review').click();
  await page.pick('noon');
  const ended = page.waitForResponse(/\/session\/end\/confirm/);
  await page.fromUserMenu('Sign out');
  await ended;

  await other.locator('.welcome .primary').waitFor();
  await enter(page, 'alice');
  await page.shows('.heading h2').toContain('midnight');
});

test("Cognito's own sign-out address is used for Cognito", async () => {
  const page = await open('alice');
  await page.route('**/config.json', async (route) => {
    const config = await (await route.fetch()).json();
    const metadata = {
      issuer: 'https://cognito-idp.eu-west-1.amazonaws.com/pool',
      end_session_endpoint: `${rig.stack.url}/logout`,
    };
    await route.fulfill({ json: { ...config, metadata } });
  });
  // The token is stored under its issuer's name.
  await page.evaluate(() => {
    const key = Object.keys(sessionStorage).find((name) => name.startsWith('oidc.user'));
    sessionStorage.setItem(
      'oidc.user:https://cognito-idp.eu-west-1.amazonaws.com/pool:console',
      sessionStorage.getItem(key),
    );
  });
  await page.reload();
  await page.fromUserMenu('Sign out');
  await page.waitForURL(/logout/);

  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({
    client_id: 'console',
    logout_uri: `${rig.stack.url}/console`,
  });
});

test("after an expiry, another user's session at the provider is not taken", async () => {
  const page = await open('alice');
  await page.context().clearCookies();
  const other = await page.context().newPage();
  await other.goto(`${rig.stack.url}/console`);
  await enter(other, 'olivia');
  await expire(page);
  await page.shows('dialog').toContain('expired');
  await page.unrouteAll();
  await page.button('Sign in').click();

  await page.shows('[role=alert]').toContain('Someone else is signed in');
  await page.shows('.user').toBe('');
});

test('an expiry loses no reason that is being typed', async () => {
  const page = await open((await newSale({ limit: 3 })).ann);
  await page.tick(1);
  await page.button('Reject').click();
  await page.getByLabel('Reason').fill('The price is');
  await expire(page);
  await page.getByText('Your sign-in has expired').waitFor();
  await page.unrouteAll();
  await Promise.all([page.waitForEvent('load'), page.button('Sign in').click()]);

  expect(await page.getByLabel('Reason').inputValue()).toBe('The price is');
});

test('a failed config, a failed token request and blocked storage each say so, in the language of the page', async () => {
  const alertOf = (page) => page.getByRole('alert').innerText();
  const noConfig = await visitor((page) => page.route('**/config.json', abort), 'zh-TW');
  expect(await alertOf(noConfig)).toBe('伺服器沒有回應。');
  await noConfig.unrouteAll();
  await noConfig.getByRole('button', { name: '重試' }).click();

  await noConfig.route('**/token', abort);
  await noConfig.locator('.welcome .primary').click();
  await noConfig.getByRole('button', { name: 'alice' }).click();
  expect(await alertOf(noConfig)).toBe('登入沒有成功。');

  const block = () => {
    for (const name of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied', 'SecurityError');
        },
      });
    }
  };
  expect(await alertOf(await visitor((page) => page.addInitScript(block)))).toContain('blocks site storage');
});

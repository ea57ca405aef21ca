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

  let sales = 0;
  return {
    rig,
    /** A channel of its own, with reviewers ann and bob in the group Home. */
    async sale({ limit, count = 5, applications = [] }) {
      const id = `s${++sales}`;
      const { call } = rig.operator;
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
    /** The test fails if the page throws, or if the content security policy blocks anything. */
    async open(userId, options?) {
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
      return Object.assign(page, {
        button: (name) => page.getByRole('button', { name, exact: true }),
        link: (name) => page.getByRole('link', { name, exact: true }),
        tick: (n, how?) => page.getByLabel(`Select Item ${n}`, { exact: true }).click(how),
        shows: (selector) =>
          expect.poll(() =>
            page
              .locator(selector)
              .allInnerTexts()
              .then((texts) => texts.join(' | ').replace(/\s+/g, ' ')),
          ),
      });
    },
  };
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

export const isRealApproval = (request) =>
  request.url().endsWith('/applications/approve') && !request.postDataJSON().dryRun;
export const loseReply = (route) => route.fetch().then(() => route.abort());
export const unavailable = (route) =>
  route.fulfill({ status: 503, json: { code: 'unavailable', detail: 'Nothing changed; try again.' } });

import { expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { apiClient } from '../support/raw-api.js';
import { abort, expire, inspect, isRealApproval, LOOKS, useConsole } from './console.js';

const { rig, call, newSale, open, view, lock } = useConsole();

const onApproval = (page, handle) =>
  page.route('**/v1/applications/approve', (route) =>
    isRealApproval(route.request()) ? handle(route) : route.continue(),
  );

test('signing in uses PKCE and offers the example users; nothing comes from another host', async () => {
  const page = await open('bob');
  const urls = [];
  page.on('request', (request) => urls.push(new URL(request.url())));
  await page.fromUserMenu('Sign out');
  await page.button('Sign in').click();
  await page.getByRole('button', { name: 'alice' }).click();

  await page.shows('.meter').toBe('Consumer electronics 0 of 10 used 10 places left');
  expect(urls.some(({ searchParams }) => searchParams.get('code_challenge_method') === 'S256')).toBe(true);
  expect(new Set(urls.map(({ hostname }) => hostname))).toEqual(new Set(['127.0.0.1']));
  const reply = await fetch(`${rig.stack.url}/console`);
  expect(reply.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
});

test('two browsers race for the last place, and one is told why it lost', async () => {
  const sale = await newSale({ limit: 1 });
  const pages = [await open(sale.ann), await open(sale.bob)];
  const bothSent = barrier(2);
  void bothSent.reached.then(bothSent.open);
  for (const [n, page] of pages.entries()) {
    await onApproval(page, (route) => bothSent.wait().then(() => route.continue()));
    await page.tick(n);
    await page.shows('.forecast').toContain('All can be approved');
  }
  await Promise.all(pages.map((page) => page.button('Approve').click()));

  for (const page of pages) await page.shows('.meter').toContain('1 of 1 used No places left');
  const states = () => Promise.all(pages.map((page, n) => page.locator('td.state').nth(n).innerText()));
  await expect.poll(async () => (await states()).sort()).toEqual(['Approved', 'Pending\nQuota is full: 1 of 1 used']);
});

test("a range partly fits, is foretold, can be undone, and moves a colleague's meter", async () => {
  const sale = await newSale({ limit: 3 });
  const [page, colleague] = [await open(sale.ann), await open(sale.bob)];
  await page.tick(0);
  await page.tick(3, { modifiers: ['Shift'] });
  await page.shows('.forecast').toContain('3 of 4 can be approved Quota is full 1');
  await page.button('Approve').click();

  await page.shows('td.state').toBe('Approved | Approved | Approved | Pending Quota is full: 3 of 3 used | Pending');
  await colleague.shows('.meter').toContain('3 of 3 used');
  await page.tick(0);
  await page.button('Undo').click();
  await page.shows('.meter').toContain('2 of 3 used 1 place left');
});

test('by keyboard alone: search, select, reject with a reason, and read the history', async () => {
  const sale = await newSale({ limit: 3, count: 60 });
  const page = await open(sale.ann);
  // Unlike a click, a key press does not wait for its button to be enabled.
  await page.shows('.title button').toMatch(/^Item 0 /);
  await page.button('Next').press('Enter');
  await page.shows('.title button').toMatch(/^Item 50 .*Item 59$/);
  await page.keyboard.press('/');
  await page.keyboard.type('item 7');
  await page.shows('.title button').toBe('Item 7 | Item 17 | Item 27 | Item 37 | Item 47 | Item 57');
  await page.getByLabel('Select Item 7', { exact: true }).press('Space');
  for (const key of ['ArrowDown', 'ArrowDown', 'Shift+Space']) await page.keyboard.press(key);
  await page.button('Reject').press('Enter');
  await page.getByLabel('Reason').waitFor();
  await page.keyboard.type('Too dear');
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);

  await page.shows('td.state').toMatch(/^Rejected \| Rejected \| Rejected \| Pending/);
  await page.button('Item 17').press('Enter');
  await page.shows('.timeline li').toMatch(new RegExp(`^Rejected ${sale.ann} .* Too dear$`));
  await page.shows('dialog dd').toContain('1,990');
});

test('the arrows enter the list and extend, Enter reaches Approve, and undoing several asks first', async () => {
  const page = await open((await newSale({ limit: 3 })).ann);
  await page.shows('.title button').toMatch(/^Item 0 /);
  await page.getByRole('searchbox').focus();
  for (const key of ['ArrowDown', 'Shift+ArrowDown']) await page.keyboard.press(key);
  await page.shows('.actions').toContain('2 selected');
  for (const key of ['Enter', 'Enter']) await page.keyboard.press(key);
  await page.shows('td.state').toMatch(/^Approved \| Approved \| Pending/);

  await page.shows('.actions').toBe('');
  // The focus is back on the second row.
  await expect.poll(() => page.evaluate('document.activeElement.ariaLabel')).toBe('Select Item 1');
  await page.keyboard.press('Shift+ArrowUp');
  await page.button('Undo').click();
  await page.shows('dialog h2').toBe('Put 2 back to pending');
  await page.locator('dialog .danger').click();
  await page.shows('.meter').toContain('0 of 3 used');
});

test("a refusal leaves a row with its true status, also where that is a colleague's doing", async () => {
  const sale = await newSale({ limit: 3, count: 2 });
  const page = await open(sale.ann);
  await page.tick(0);
  await page.button('Approve').click();
  await page.shows('td.state').toBe('Approved | Pending');
  await call('POST', `/v1/applications/${sale.id}-1/withdraw`);
  await page.shows('.actions').toBe('');
  await page.getByLabel('Select all on this page').click();
  await page.button('Reject').click();
  await page.getByLabel('Reason').fill('Too dear');
  await page.locator('dialog .danger').click();

  await page.shows('td.state').toMatch(/^Approved Its status .* \| Withdrawn Its status /);
});

test('the search box counts an emoji as one character', async () => {
  const page = await open((await newSale({ limit: 3 })).ann);
  await page.getByRole('searchbox').fill('😀'.repeat(201));
  expect(await page.getByRole('searchbox').inputValue()).toBe('😀'.repeat(200));
});

test('Refresh shows that the batch has closed, and the bar counts what a search hides', async () => {
  const sale = await newSale({ limit: 3 });
  const page = await open(sale.ann);
  await page.tick(0);
  await page.getByRole('searchbox').fill('item 3');
  await page.shows('.actions').toContain('All can be approved 1 not on this page');
  await call('PUT', `/v1/batches/${sale.id}`, { channelId: sale.id, name: 'Batch', state: 'closed' });
  const asked = page.waitForRequest(/\/v1\/batches\?/, { timeout: 10_000 }); // Sooner than the page's own poll.
  await Promise.all([asked, page.button('Refresh').click()]);

  await page.shows('.notice').toContain('closed');
  await page.shows('.forecast').toBe('');
});

test('a double click, a lost reply and a reload all send one key, and act once', async () => {
  const sale = await newSale({ limit: 3 });
  const page = await open(sale.ann);
  const keys = [];
  await onApproval(page, async (route) => {
    if (keys.push(route.request().headers()['idempotency-key']) > 1) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await page.tick(0);
  await page.button('Approve').evaluate((button) => [button.click(), button.click()]);
  await page.shows('.progress').toContain('may or may not');
  await page.reload();
  await page.button('Try again').click();

  await page.shows('.progress').toContain('Approved 1');
  expect(keys).toEqual([keys[0], keys[0]]);
  expect(await sale.decisions()).toHaveLength(1);
});

test('an expired sign-in loses no selection', async () => {
  const sale = await newSale({ limit: 3 });
  const page = await open(sale.ann);
  await page.tick(1);
  await page.tick(2);
  await expire(page);
  await page.shows('dialog').toContain('Your selection is kept');
  await page.unrouteAll();
  await Promise.all([page.waitForEvent('load'), page.button('Sign in').click()]);
  await page.button('Approve').click();

  await page.shows('td.state').toBe('Pending | Approved | Approved | Pending | Pending');
});

test('all that match become a job, which shows its progress and can be stopped', async () => {
  const sale = await newSale({ limit: 1_100, count: 1_300 });
  const page = await open(sale.ann);
  async function approveAll() {
    await page.tick(0);
    await page.button('Select all that match').click();
    await page.shows('.actions').toContain('1,300 selected At most 1,100 of 1,300 can be approved');
    await page.button('Approve').click();
  }

  await lock('set', sale);
  await approveAll();
  await page.shows('.progress').toContain('Deciding · 0 of 1,300');
  await page.button('Stop the job').click();
  await page.shows('.progress').toContain('Cancelled · 0 of 1,300 Dismiss');
  await lock('del', sale);
  await approveAll();
  await page.shows('.progress').toMatch(/Finished · 1,300 of 1,300 .*Approved 1,100/);
  await page.shows('.meter').toContain('1,100 of 1,100 used');
});

test('an operator can copy a token that the API accepts', async () => {
  const page = await open('olivia', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.fromUserMenu('Copy token');
  await page.getByText('Token copied').waitFor();

  const token = await page.evaluate('navigator.clipboard.readText()');
  expect(await apiClient(rig.stack.url, token).call('GET', '/v1/me')).toMatchObject({
    userId: 'olivia',
    operator: true,
  });
});

test('a title full of markup stays text', async () => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=2</script> & "</td>';
  const applications = [
    { id: 'markup', title: markup, seller: markup, url: 'https://example.com/"><b>', attributes: { [markup]: markup } },
  ];
  const page = await open((await newSale({ limit: 1, count: 0, applications })).ann);
  await page.shows('td.seller').toBe(markup);
  await page.locator('.title button').click();

  await page.shows('dialog h2').toBe(markup);
  expect(await page.locator('main img, main script, main b').count()).toBe(0);
  expect(await page.locator('dialog a').getAttribute('href')).toBe(applications[0].url);
});

test('empty and error states say what is going on', async () => {
  await (await open('nobody')).shows('main').toContain('There is no batch for you yet');
  const page = await open('carol');
  await page.route('**/applications?*', abort);
  await page.getByRole('searchbox').fill('no such thing');
  await page.shows('[role=alert]').toContain('did not answer');
  await page.unrouteAll();
  await page.button('Try again').click();
  await page.shows('.empty').toContain('No application matches');
});

test.each(LOOKS)('in %s, axe finds nothing serious in reviewing, and nothing is too wide', async (_, options) => {
  const page = await view('view=review&batch=double-twelve', options);
  await page.locator('td.tick input').first().click();
  await page.button(options.locale ? '核准' : 'Approve').waitFor();
  await inspect(page, '.actions');
  await page.locator('.title button').first().click();
  await inspect(page, 'dialog p.muted');
  await page.keyboard.press('Escape');
  await page.locator('nav a[href*="view=jobs"]').click();
  await inspect(page, '.jobs .empty strong');
  await page.locator('.user > button').click();
  await page.locator(':popover-open button').last().click();
  await inspect(page, '.welcome .primary');
});

test.each([
  ['a ticked row', 1, false],
  ['"select all"', 5, true],
  ['a job', 1_001, true],
])('an edit since the page was shown is not approved by %s, until the row shows it', async (_, count, all) => {
  const sale = await newSale({ limit: 2_000, count });
  const page = await open(sale.ann);
  await page.tick(0);
  const applications = [{ id: `${sale.id}-0`, title: 'Item 0', attributes: { price: 99_999 } }];
  await call('POST', `/v1/batches/${sale.id}/applications`, { applications });
  if (all) await page.button('Select all that match').click();
  await page.shows('.actions strong').toContain(count.toLocaleString('en'));
  await page.button('Approve').click();

  await page.shows('tbody tr:first-child').toMatch(/Price: 1,990 → 99,999.*Pending/);
  await page.shows('.progress').toContain('Changed since you saw it 1');
  await expect.poll(async () => (await call('GET', `/v1/batches/${sale.id}`)).counts.pending).toBe(1);
  await page.tick(0);
  await page.button('Approve').click();
  await page.shows('tbody tr:first-child').toMatch(/99,999.*Approved/);
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { asks, inspect, interfere, LOOKS, late, useConsole } from './console.js';
import { LONG_SELLER, LONG_TITLE, newWorld } from './world.js';

const rig = useConsole({ example: false });
const { call, open } = rig;
const PHONE = { viewport: { width: 375, height: 667 } };

/** Review of a world's first slot, as the kitchen's reviewer or else as an operator. */
async function review({ count, operator, query = '', look } = {}) {
  const world = await newWorld(rig, { count });
  const [slot] = world.blackFriday.slots;
  const page = await open(operator ? 'olivia' : world.users.kitchen, look);
  await page.visit(`view=review&batch=${slot}&${query}`);
  await page.locator('tbody tr').first().waitFor();
  const row = (n) => `tbody tr:has(small:text-matches("^${slot}-${n} "))`;
  return {
    ...world,
    slot,
    page,
    row,
    tick: (n) => page.locator(`${row(n)} [type=checkbox]`).click(),
    state: (n) => page.shows(`${row(n)} .state`),
    decide: (action, n, body?) => call('POST', `/v1/applications/${slot}-${n}/${action}`, body),
    load: (n, fields) =>
      call('POST', `/v1/batches/${slot}/applications`, {
        applications: [{ id: `${slot}-${n}`, ...fields }],
        merge: true,
      }),
  };
}
const focused = (page) => expect.poll(() => page.evaluate('document.activeElement.ariaLabel'));

describe('on a phone', () => {
  test('a long sign-in name leaves room for the rest of the header', async () => {
    const { page } = await review({ look: PHONE });
    await inspect(page, '.user bdi:has-text("@")');
  });

  test('the focused row stays clear of the meter and the bar', async () => {
    const { page, tick, state } = await review({ count: 24, look: PHONE });
    await tick(0);
    await page.button('Approve').click();
    await state(0).toBe('Approved');
    const clear = `(() => {
      const [row, meter, dock] = [document.activeElement.closest('tr'), ...document.querySelectorAll('.meter, .dock')]
        .map((part) => part.getBoundingClientRect());
      return row.top >= meter.bottom && row.bottom <= dock.top;
    })()`;
    for (const key of ['ArrowDown', 'ArrowDown', 'Space', ...Array(5).fill('ArrowDown'), ...Array(5).fill('ArrowUp')]) {
      await page.keyboard.press(key);
      await expect.poll(() => page.evaluate(clear), { message: key }).toBe(true);
    }
  });

  test.each(LOOKS)('added columns and long words stay within the list in %s', async (_, look) => {
    const { page, load, channelId } = await review({ operator: true, look });
    await load(1, {
      ifRevision: 1,
      seller: 'S'.repeat(120),
      attributes: { link: `https://example.com/${'x'.repeat(200)}` },
    });
    await page.evaluate(`localStorage.setItem('checklock.columns.olivia', '["price","link","stock","出貨說明"]')`);
    for (const go of [() => page.reload(), () => page.visit(`view=find&channel=${channelId}`)]) {
      await go();
      await page.locator('tbody [type=checkbox]').first().click();
      await inspect(page, 'td:has-text("example.com")');
      expect(await page.locator('.scroller').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    }
  });
});

test('the dialogs that offer groups and batches fit a phone', async () => {
  const { page, tick } = await review({ operator: true, look: PHONE });
  for (const n of [0, 1, 2, 3]) await tick(n);
  for (const [verb, ready] of [
    ['Approve', '.prospect strong'],
    ['Reassign', 'dialog select'],
    ['Move', '.slot-choices .number span'],
  ]) {
    await page.button(verb).click();
    await inspect(page, ready);
    await page.button('Cancel').click();
  }
});

describe('says only what is so', () => {
  test('an empty list shows an application that comes to match', async () => {
    const { page, load } = await review();
    await page.getByRole('searchbox').fill('toaster');
    await page.shows('.empty').toContain('No application matches');
    await load(50, { title: 'Toaster' });
    await page.poll();
    await page.shows('.title button').toBe('Toaster');

    await load(51, { title: 'Toaster oven' });
    await page.poll();
    await page.button('Show them').click();
    await page.shows('.title button').toBe('Toaster | Toaster oven');
  });

  test('a refusal leaves its row once the quota has room, or the batch is open', async () => {
    const { page, tick, state, slot, groups } = await review();
    for (const n of [0, 2, 4, 6, 8]) await tick(n);
    await page.button('Approve').click();
    await state(8).toBe('Pending Quota is full: 3 of 3 used');
    await call('PUT', `/v1/batches/${slot}/quotas/${groups.kitchen}`, { limit: 4 });
    await page.poll();
    for (const n of [6, 8]) await state(n).toBe('Pending');

    await tick(6);
    const close = (route) => call('PUT', `/v1/batches/${slot}`, { state: 'closed' }).then(() => route.fallback());
    await interfere(page, (request) => asks(/approve$/)(request) && !request.postDataJSON().dryRun, close);
    await page.button('Approve').click();
    await state(6).toBe('Pending The batch is closed');
    await call('PUT', `/v1/batches/${slot}`, { state: 'open' });
    await page.poll();
    await state(6).toBe('Pending');
  });

  test('the selection and the reason are kept when the click itself meets the expiry', async () => {
    const { page, tick, state } = await review();
    const expired = (route) => route.continue({ headers: { authorization: 'Bearer expired' } });
    await interfere(page, asks(/reject$/), expired);
    for (const n of [0, 2]) await tick(n);
    await page.button('Reject').click();
    await page.field('Reason').fill('Too dear');
    await page.confirm();
    await page.shows('dialog').toContain('Your selection is kept');
    await Promise.all([page.waitForEvent('load'), page.button('Sign in').click()]);

    await page.shows('.actions strong').toBe('2 selected');
    await page.button('Reject').click();
    expect(await page.field('Reason').inputValue()).toBe('Too dear');
    await page.saved();
    await state(2).toBe('Rejected');
  });
});

describe('a refused row', () => {
  test('shows what changed after a reload and after paging, and its rejection keeps the reason', async () => {
    const { page, tick, state, row, load } = await review({ count: 120 });
    const changes = () => page.shows(`${row(0)} .differences`).toBe('Price: 1,290 → 1,490');
    await tick(0);
    await load(0, { attributes: { price: 1490 } });
    await page.reload();
    await changes();
    await page.button('Reject').click();
    await page.field('Reason').fill('Too dear');
    await page.saved();
    await state(0).toBe('Pending Changed since you saw it');
    await page.button('Next').click();
    await page.shows('.pager').toContain('Page 2');
    await page.button('Previous').click();
    await changes();
    await page.reload();
    await changes();

    await page.button('Dismiss').click();
    await tick(2);
    await page.button('Reject').click();
    expect(await page.field('Reason').inputValue()).toBe('');
    await page.button('Cancel').click();
    for (const n of [2, 0]) await tick(n);
    await page.button('Reject').click();
    expect(await page.field('Reason').inputValue()).toBe('Too dear');
  });

  test('is named among 300, before and after', async () => {
    const { page, tick, load } = await review({ count: 300, operator: true });
    await tick(0);
    await page.button('Select all that match').click();
    await page.shows('.actions strong').toBe('300 selected');
    await load(246, { attributes: { price: 1 } });
    await page.button('Withdraw').click();
    await page.shows('dialog .named').toBe('Will be left: “Air fryer, 5.5 litres #246”');
    await page.saved();
    await page.shows('.progress').toContain('Refused: “Air fryer, 5.5 litres #246”');
    await page.button('Show what was refused').click();
    await page.shows('dialog .timeline').toContain('Changed since you saw it Price: 2,490 → 1');
  });

  test('is named by the forecast', async () => {
    const { page, tick } = await review();
    for (const n of [0, 2, 4, 6]) await tick(n);
    await page.button('Show which').click();
    await page.shows('dialog li').toMatch(/^Air fryer, 5.5 litres \S+ Quota is full: 3 of 3 used$/);
  });
});

test('a parent group finds, counts, selects and exports what is under it, and namesakes are told apart', async () => {
  const { page, tick, row, groups, blackFriday } = await review({ operator: true });
  await page.getByLabel('Assigned to').selectOption('Consumer Electronics 消費性電子 › Accessories');
  await page.shows('td.title').toMatch(/^65 W GaN[^|]*Assigned to Consumer Electronics 消費性電子 › Accessories$/);
  await page.getByLabel('Assigned to').selectOption('Home, Kitchen & Small Appliances');
  await page.shows('.segments').toMatch(/^Pending ?6 /);
  await tick(3);
  await page.button('Select all that match').click();
  await page.shows('.actions strong').toBe('6 selected');
  await page.button('Approve').click();
  await page.shows('.prospect').toContain('the quota of Home, Kitchen & Small Appliances › Accessories 1');
  expect(await page.locator(row(5)).count()).toBe(0);

  await page.visit(`view=find&campaign=${blackFriday.id}&group=${groups.tech}`);
  await page.shows('.segments').toMatch(/^Pending ?8 /);
  await page.button('Export').click();
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByLabel(/CSV/).first().click()]);
  expect(
    readFileSync(await file.path(), 'utf8')
      .trim()
      .split('\n'),
  ).toHaveLength(9);
});

test('paging and choosing a seller put the focus on the first row', async () => {
  const { page } = await review({ count: 60, operator: true });
  await page.button('Next').click();
  await focused(page).toBe('Select Cast-iron casserole, 26 cm #50');
  await page.button('Previous').click();
  await focused(page).toBe(`Select ${LONG_TITLE}`);
  await page.button(LONG_SELLER).last().click();
  await focused(page).toBe('Select Cast-iron casserole, 26 cm');
  await page.getByRole('button', { name: /^Seller: / }).click();
  await focused(page).toBe(`Select ${LONG_TITLE}`);
});

describe('while the waiting list is being read', () => {
  const slowList = async (page) => {
    const gate = barrier();
    await page.route(/\/v1\/applications\?.*waitlisted=true/, late(gate));
    return gate;
  };

  test('the Undo of one row holds the selection still, and is then done', async () => {
    const { page, tick, state, decide, groups } = await review({ operator: true, query: 'status=all' });
    await decide('approve', 0, { groupId: groups.kitchen });
    await page.poll();
    await state(0).toBe('Approved');
    await tick(0);
    const gate = await slowList(page);
    await page.button('Undo').click();
    await gate.reached;
    await page.shows('dialog:modal').toContain('Loading');
    gate.open();
    await state(0).toBe('Pending');
    await page.shows('dialog').toBe('');
  });

  test('a dialog cannot be confirmed, and then warns of a row that was listed after its tick', async () => {
    const { page, tick, decide, groups, slot } = await review({ operator: true });
    await tick(0);
    await call('PUT', `/v1/batches/${slot}/quotas/${groups.kitchen}`, { limit: 0 });
    await decide('approve', 0, { groupId: groups.kitchen, waitlist: true });
    const gate = await slowList(page);
    await page.button('Reject').click();
    await page.field('Reason').fill('Too dear');
    expect(await page.locator('dialog [type=submit]').isDisabled()).toBe(true);
    gate.open();
    await page.shows('dialog .notice').toContain('1 of them is on the waiting list');
    await page.saved();
  });
});

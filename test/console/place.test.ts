import { describe, expect, test } from 'vitest';
import { inspect, LOOKS, useConsole } from './console.js';
import { newWorld, YEAR } from './world.js';

const rig = useConsole({ example: false });
const { call, open, view } = rig;
const focused = (page) => page.evaluate('document.activeElement.tagName');

describe('the place', () => {
  test('is the same in every view, and two operators each have their own', async () => {
    const { blackFriday, doubleTwelve } = await newWorld(rig);
    const [page, colleague] = [await view(`view=quotas&batch=${blackFriday.slots[1]}`), await open('oscar')];
    await colleague.visit(`view=quotas&batch=${blackFriday.slots[1]}`);
    await page.link('Overview').click();
    await page.pick(`${doubleTwelve.id} 雙１２`);
    await page.shows('.heading h2').toBe(doubleTwelve.name);
    for (const tab of ['Quotas', 'Review', 'Audit']) {
      await page.link(tab).click();
      await page.shows('.place').toContain(`${doubleTwelve.name} Dec 12, ${YEAR}, 00:00`);
    }

    await page.pick(`${blackFriday.id} evening 11/27`);
    await page.shows('.heading').toContain(`Evening prime time Open Sale Nov 27, ${YEAR}, 20:00`);
    for (const tab of ['Overview', 'Progress', 'Search']) {
      await page.link(tab).click();
      await page.shows('.heading h2').toBe(blackFriday.name);
    }
    await colleague.shows('.place').toContain(`Nov 26, ${YEAR}, 12:00`);
  });

  test("in a campaign or channel without batches is not another's batch", async () => {
    const { channelId, blackFriday } = await newWorld(rig);
    await call('PUT', '/v1/campaigns/spring', { channelId, name: 'Spring Festival' });
    await call('PUT', '/v1/channels/outlet', { name: 'Outlet', kind: 'regular' });
    for (const [tab, name] of [
      ['overview', 'Spring Festival'],
      ['groups', 'Outlet'],
    ]) {
      const page = await view(`view=${tab}&batch=${blackFriday.slots[0]}`);
      await page.pick(name);
      await page.link('Quotas').click();
      await page.shows('.empty strong').toBe('There is no batch here');
      await page.shows('.place').toContain(name);
    }
  });

  test('in a link that names an unknown batch says so, as does one that is deleted while it is on view', async () => {
    const { blackFriday } = await newWorld(rig);
    for (const query of ['batch=typo', `view=review&campaign=${blackFriday.id}&batch=typo`, 'campaign=typo']) {
      const page = await view(query);
      await page.shows('.empty strong').toMatch(/^The (batch|campaign) “typo” was not found$/);
      expect(await page.locator('table').count()).toBe(0);
      expect(page.url()).toContain('=typo');
    }

    const page = await view(`view=quotas&batch=${blackFriday.slots[5]}`);
    await page.shows('.heading h2').toContain('Evening');
    await call('DELETE', `/v1/batches/${blackFriday.slots[5]}`);
    await page.poll();
    await page.shows('.empty strong').toContain('was not found');
    await page.link('Overview').click();
    await page.shows('.heading h2').toBe(blackFriday.name);
  });

  test.each(LOOKS)('has a picker that tells slots of one name apart, in %s', async (_, options) => {
    const { blackFriday, users } = await newWorld(rig);
    const page = await open(users.kitchen, options);
    await page.locator('.place > button').click();
    await inspect(page, '.places a');
    await page.keyboard.type('doorbusters');
    await page.shows('.of-batch').toMatch(/26.*00:00 \| .*27.*00:00 \| .*12.*00:00$/);
    for (let row = 0; row < 4; row++) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect.poll(() => page.url()).toContain(`batch=${blackFriday.slots[3]}`);
    await inspect(page, '.heading');
  });
});

describe('every control', () => {
  test('a menu closes on Escape and on a click outside', async () => {
    const page = await view(`campaign=${(await newWorld(rig)).blackFriday.id}`);
    for (const close of [() => page.keyboard.press('Escape'), () => page.locator('.heading h2').click()]) {
      await page.button('Manage').click();
      await page.shows(':popover-open').toContain('channel');
      await close();
      await page.shows(':popover-open').toBe('');
    }
  });

  test('a number may be typed full-width, and a refusal is in the language of the page', async () => {
    const { blackFriday, groups } = await newWorld(rig);
    const page = await view(`view=quotas&batch=${blackFriday.slots[0]}`);
    await page.locator('.settings [lang]').click();
    await page
      .getByRole('button', { name: /^(移轉|轉移|轉撥|調撥)/ })
      .first()
      .click();
    const amount = page.locator('[name=amount]');
    const refusal = () => amount.evaluate((field) => (field.reportValidity() ? '' : field.validationMessage));
    await expect.poll(refusal).toBe('請填寫這個欄位。');
    await amount.fill('two');
    expect(await refusal()).toMatch(/^\P{sc=Latin}*整數/u);
    await amount.fill('２');
    expect([await refusal(), await amount.inputValue()]).toEqual(['', '2']);
    await page.locator('[name=to]').selectOption(groups.kitchen);
    await page.saved();
    const { items } = await call('GET', `/v1/batches/${blackFriday.slots[0]}/quotas`);
    expect(items.find(({ groupId }) => groupId === groups.kitchen).limit).toBe(5);
  });

  test('the focus stays in the page when Try again or Dismiss goes away', async () => {
    const { blackFriday, users } = await newWorld(rig);
    const page = await open(users.kitchen);
    await page.visit(`batch=${blackFriday.slots[0]}`);
    await page.route('**/applications/approve', (route) =>
      route.request().postDataJSON().dryRun ? route.fallback() : route.abort(),
    );
    await page.getByLabel('Select Air fryer').check();
    await page.button('Approve').click();
    await page.button('Try again').waitFor();
    await page.unrouteAll();
    for (const name of ['Try again', 'Dismiss']) {
      await page.button(name).press('Enter');
      await page.button(name).waitFor({ state: 'detached' });
      await expect.poll(() => focused(page)).not.toBe('BODY');
    }
  });
});

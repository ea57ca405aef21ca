import { describe, expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { apiClient } from '../support/raw-api.js';
import { abort, inspect, interfere, isWrite, LOOKS, late, loseReply, useConsole } from './console.js';
import { newWorld } from './world.js';

const { rig, call, view } = useConsole({ example: false });

const KITCHEN = '廚房家電與餐廚用品審核小組';
const HOME = 'Home, Kitchen & Small Appliances';
const TECH = 'Consumer Electronics 消費性電子';

async function market() {
  const world = await newWorld(rig.operator);
  const { channelId, groups, users } = world;
  const { slots } = world.blackFriday;
  return {
    ...world,
    slots,
    quotas: (options?) => view(`view=quotas&batch=${slots[0]}`, options),
    group: (key, options?) => view(`view=groups&channel=${channelId}&group=${groups[key]}&archived=true`, options),
    setLimit: (slot, key, limit) => call('PUT', `/v1/batches/${slots[slot]}/quotas/${groups[key]}`, { limit }),
    limitOf: async (slot, key) =>
      (await call('GET', `/v1/batches/${slots[slot]}/quotas`)).items.find(({ groupId }) => groupId === groups[key])
        ?.limit,
    async edit(key, changes) {
      const { name } = await call('GET', `/v1/groups/${groups[key]}`);
      await call('PUT', `/v1/groups/${groups[key]}`, { channelId, name, ...changes });
    },
    approve: async (key, slot, n, body?) =>
      apiClient(rig.stack.url, await rig.stack.sign(users[key] ?? key)).call(
        'POST',
        `/v1/applications/${slots[slot]}-${n}/approve`,
        body,
      ),
  };
}

describe('a limit that is typed while a save is under way', () => {
  test.each([
    ['stored', (route) => route.fallback()],
    ['stored without a reply', loseReply],
    ['lost', abort],
  ])('is saved after a first save that is %s', async (_, fate) => {
    const world = await market();
    const page = await world.quotas();
    const limit = page.getByLabel(`Limit of ${KITCHEN}`);
    const gate = barrier();
    await interfere(page, isWrite, (route) => gate.wait().then(() => fate(route)));
    for (const text of ['140', '15']) {
      await limit.fill(text);
      await limit.press('Enter');
      await gate.reached;
    }
    gate.open();

    await page.shows('.quota').toContain(`${KITCHEN} 0 of 15 used`);
    await page.shows('.actions').toBe('');
    await page.shows('.progress').not.toContain('by now');
  });

  test("stays, even if it is the old limit, and replaces no colleague's", async () => {
    const world = await market();
    const page = await world.quotas();
    const limit = page.getByLabel(`Limit of ${KITCHEN}`);
    const gate = barrier();
    await interfere(page, isWrite, late(gate));
    await limit.fill('30');
    await limit.press('Enter');
    await gate.reached;
    await limit.fill('3');
    await page.link('Groups').click();
    await page.link('Quotas').click();
    await limit.waitFor();
    gate.open();

    await page.shows('.quota').toContain(`${KITCHEN} 0 of 30 used`);
    await page.shows('.actions').toContain('1 limit not saved');
    expect(await limit.inputValue()).toBe('3');
    await world.setLimit(0, 'kitchen', 9);
    await limit.press('Enter');
    await page.shows('.quota small').toContain('Changed from 30 to 9');
    expect(await world.limitOf(0, 'kitchen')).toBe(9);
  });
});

test("quotas are copied all or none, and say what is used, what is kept and a colleague's newer limit", async () => {
  const world = await market();
  await world.setLimit(0, 'kitchen', 1);
  await world.setLimit(0, 'home', 5);
  await world.setLimit(1, 'tech', 7);
  for (const n of [0, 2]) await world.approve('kitchen', 1, n);
  await call('PUT', `/v1/batches/${world.slots[5]}`, { state: 'closed' });
  const page = await world.quotas();
  await page.button('Copy to other slots').click();
  await page.button('All open slots').click();
  await page
    .shows('.copy-slots > li:first-child .copy-lines li')
    .toBe(
      `${TECH} 7 Stays at 7, since it has no quota to copy. | ${HOME} Exempt → 5 | ${KITCHEN} 3 → 2 It has used 2 here, so its limit goes no lower.`,
    );
  await page.shows('dialog .notice').toContain('1 limit will be higher than in this slot');
  await world.setLimit(3, 'kitchen', 8);
  await page.poll();
  await page.button('Change 8 limits').click();
  await page
    .refusal()
    .toMatch(/^Nothing was copied. Midnight doorbusters .*Nov 27 00:00: The limit of 廚房.* is 8 by now/);
  await page.shows('.copy-lines').toContain('8 → 1');
  expect(await world.limitOf(2, 'kitchen')).toBe(3);

  await interfere(page, isWrite, loseReply);
  await page.saved();
  await page.button('Try again').click();
  await page.shows('.progress').toContain('Changed 8 limits in 4 slots.');
  expect(await Promise.all(world.slots.map((_, slot) => world.limitOf(slot, 'kitchen')))).toEqual([1, 2, 1, 1, 1, 3]);
});

test('a limit below what is used cannot be saved', async () => {
  const world = await market();
  await call('POST', `/v1/applications/${world.slots[0]}-0/approve`, { groupId: world.groups.kitchen });
  const page = await view(`view=quotas&batch=${world.slots[0]}`);
  await page.locator('tr:has-text("廚房") input').fill('0');
  await page.shows('.actions').toContain('Cannot go below the 1 used.');
  expect(await page.button('Save').isDisabled()).toBe(true);
});

describe('a change of the tree says first', () => {
  test('who is blocked, who loses and who gains, and asks again if that has changed', async () => {
    const world = await market();
    await world.edit('home', { members: ['hana'] });
    await world.edit('tech', { members: ['theo'] });
    await world.setLimit(1, 'home', 2);
    await call('PUT', `/v1/batches/${world.slots[5]}`, { state: 'closed' });
    const page = await world.group('kitchen');
    await page.button('Move the group').click();
    await page.locator('[name=parent]').selectOption(world.groups.tech);
    await page
      .shows('.effect')
      .toMatch(
        /^The members of Home.* can no longer decide .* hana In 4 open slots .* can then decide .* theo In 4 open slots/,
      );
    await world.edit('homeExtras', { parentId: null });
    await page.confirm();

    await page.refusal().toContain('What this affects has changed');
    await page
      .shows('.effect:first-child')
      .toBe(
        `${HOME} will have no group under it, so its members can approve nothing where it has no quota. hana In 7 open slots`,
      );
    await page.getByText('In 7 open slots').click();
    await page.shows('.effect:first-child li').toMatch(/^Midnight doorbusters Black Friday .*Nov 26 00:00 \| Evening/);
    await page.saved();
    await expect(world.approve('hana', 0, 10)).rejects.toThrow(/quota_exceeded/);
  });

  test('who is no longer limited under a first child, and what their waiting list lets in', async () => {
    const world = await market();
    await call('DELETE', `/v1/batches/${world.slots[0]}/quotas/${world.groups.kitchen}`);
    await world.approve('kitchen', 0, 0, { waitlist: true });
    const page = await world.quotas();
    await page.shows('.quota-figures').toContain('Pending 12 1 of them on a waiting list');
    await page.visit(`view=groups&channel=${world.channelId}&group=${world.groups.kitchen}`);
    await page.button('Add a group under it').click();
    await page
      .shows('.effect')
      .toMatch(/can approve any number .* mei-ling.* 1 on its waiting list will be approved.* In 1 open slot Midnight/);
    await page.field('Name').fill('Woks');
    await interfere(page, isWrite, loseReply);
    await page.saved();
    await page.button('Try again').click();
    await page.shows('.progress').toContain('Added the group Woks.');
  });

  test('that an archived child still counts, until it is deleted', async () => {
    const world = await market();
    world.groups.woks = `${world.groups.kitchen}-woks`;
    const woks = { channelId: world.channelId, name: 'Woks', parentId: world.groups.kitchen, members: ['wen'] };
    await call('PUT', `/v1/groups/${world.groups.woks}`, woks);
    await call('DELETE', `/v1/batches/${world.slots[2]}/quotas/${world.groups.kitchen}`);
    const page = await world.group('woks');
    for (const [verb, said] of [
      ['Archive', /^The members of Woks will be removed.* wen In 9 open slots$/],
      ['Bring back', /^This changes nothing about who can approve/],
      ['Delete', /^廚房.* can approve nothing .* In 1 open slot Evening prime time/],
    ]) {
      await page.button(verb).click();
      await page.shows('.effects').toMatch(said);
      await page.saved();
    }
  });

  test('nothing for a question that makes no sense', async () => {
    const [{ groups }, other] = [await market(), await market()];
    const ask = (query) => expect(call('GET', `/v1/tree-effects?${query}`)).rejects;
    await ask('action=delete').toThrow(/takes a groupId/);
    await ask('action=place&parentId=nowhere').toThrow(/not_found/);
    await ask(`action=place&groupId=${groups.home}&parentId=${other.groups.all}`).toThrow(/channel_mismatch/);
  });
});

test('archiving a campaign says what it takes off the waiting lists', async () => {
  const world = await market();
  await world.setLimit(0, 'kitchen', 0);
  await world.approve('kitchen', 0, 0, { waitlist: true });
  const page = await view(`view=overview&campaign=${world.blackFriday.id}`);
  await page.button('Manage').click();
  await page.button('Archive campaign').click();
  await page.shows('dialog .notice').toBe('This takes 1 application off the waiting list for good.');
  await page.saved();
  expect((await call('GET', `/v1/applications?batchId=${world.slots[0]}&waitlisted=true`)).items).toEqual([]);
});

test('groups of one name are told apart, and found by words of their path in any order, case and width', async () => {
  const world = await market();
  const page = await world.quotas();
  await page.getByRole('searchbox').fill('ＡＣＣＥＳＳ　消費');
  await page.shows('.quota bdi').toBe(`Merchandising 商品部 | ${TECH} | Accessories`);
  await page.button(`Transfer from ${TECH} › Accessories`).click();
  await page.locator('[name=to]').selectOption(world.groups.homeExtras);
  await page.getByLabel('Places').fill('3');
  await page.confirm();
  await page.refusal().toContain(`${TECH} › Accessories has used 0 of 2`);

  await world.setLimit(0, 'homeExtras', 1_000_000_000);
  await page.getByLabel('Places').fill('1');
  await page.confirm();
  await page.refusal().toBe('A limit cannot be above 1,000,000,000.');

  await world.edit('homeExtras', { parentId: world.groups.tech });
  await page.reload();
  const [one, other] = [world.groups.homeExtras, world.groups.techExtras];
  await page.shows('.quota bdi').toContain(`Accessories (${one}) | Accessories (${other})`);
});

test.each(LOOKS)('in %s, axe finds nothing serious in the copy or in what a move affects', async (_, options) => {
  const world = await market();
  await world.setLimit(0, 'techExtras', 1);
  const page = await world.quotas(options);
  await inspect(page, '.quota');
  await page.locator('.tree-bar .verbs button').first().click();
  await page.locator('dialog .group-verbs button').first().click();
  await inspect(page, '.copy-lines li');
  await page.visit(`view=groups&channel=${world.channelId}&group=${world.groups.home}`);
  await page.locator('.group-detail .group-verbs button').nth(1).click();
  await page.locator('[name=parent]').selectOption('');
  await page.locator('.effect summary').first().click();
  await inspect(page, '.effect li');
});

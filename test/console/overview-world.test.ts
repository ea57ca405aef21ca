import { describe, expect, test } from 'vitest';
import { inspect, LOOKS, useConsole } from './console.js';
import { newWorld, YEAR } from './world.js';

const rig = useConsole({ example: false });
const { call, view } = rig;
const slotsOf = async ({ id }) => (await call('GET', `/v1/campaigns/${id}/summary`)).batches;
const overview = ({ id }, options?) => view(`view=overview&campaign=${id}`, options);
const load = (slot, applications) => call('POST', `/v1/batches/${slot}/applications`, { applications });
const approve = (slot, numbers, how?) =>
  call('POST', '/v1/applications/approve', { applicationIds: numbers.map((n) => `${slot}-${n}`), ...how });
const column = (page, slot) => page.shows(`.slot-grid td:nth-child(${slot + 3})`);
const cell = (page, group, slot) => page.shows(`.slot-grid tr:has(th:has-text("${group}")) td:nth-child(${slot + 3})`);

test('the remainder is rejected in slots whose ids are long', async () => {
  const { blackFriday } = await newWorld(rig);
  const page = await overview(blackFriday);
  await page.button('Reject the remainder…').click();
  await page.field('Reason').fill('The sale is full');
  await page.saved('Reject 24 applications');
  await expect
    .poll(async () => (await slotsOf(blackFriday)).map(({ counts }) => counts.rejected))
    .toEqual([12, 12, 0, 0, 0, 0]);
});

test('what is deleted is told from its namesakes, and a new campaign takes the zone of the others', async () => {
  const { blackFriday, doubleTwelve } = await newWorld(rig);
  const page = await overview(blackFriday, { timezoneId: 'Europe/London' });
  await page.locator('.slot-grid thead button').last().click();
  await page.button('Delete').click();
  await page.shows('dialog h2').toBe(`Delete “Evening prime time · Nov 27, ${YEAR}, 20:00”`);
  await page.keyboard.press('Escape');
  await page.button('Manage').click();
  await page.button('Delete channel').click();
  await page.refusal().toContain(`"Midnight doorbusters (${doubleTwelve.slots[0]})"`);
  await page.keyboard.press('Escape');
  await page.add('A campaign');
  expect(await page.locator('[name=timeZone]').inputValue()).toBe('Asia/Taipei');
});

test('the longest name gives ids and names that fit, twice over', async () => {
  const { channelId } = await newWorld(rig);
  const page = await view(`view=overview&channel=${channelId}`);
  for (const letter of ['x', 'y']) {
    const name = `${'Black Friday '.repeat(14)}sale ${letter}`;
    await page.add('A campaign');
    await page.field('Name').fill(name);
    await page.field('First day').fill('2090-03-25');
    await page.field('Start times on each day').fill('9, 20');
    await page.saved();
    await page.shows('.heading h2').toBe(name);
    await page.shows('.days button').toContain('2 slots');
  }
});

describe('the marks', () => {
  test('show a slot that nobody has applied for, and a closed one, as unfilled', async () => {
    const { doubleTwelve } = await newWorld(rig);
    await call('PUT', `/v1/batches/${doubleTwelve.slots[1]}`, { state: 'closed' });
    const page = await overview(doubleTwelve);
    // The quotas add up to 11, and the cap is 10.
    await cell(page, 'All groups', 2).toBe('0 of 11 10 unfilled');
    await cell(page, 'Headphones', 2).toBe('0 of 4 3–4 unfilled');
    await cell(page, 'All groups', 1).toBe('0 of 11 12 pending 10 unfilled');
    await cell(page, 'All groups', 0).toBe('0 of 11 12 pending 2 extra');
    await page.shows('.days .marks').toBe('1 oversubscribed 2 will not fill');
  });

  test('count an unassigned application for one group only', async () => {
    const { doubleTwelve, groups } = await newWorld(rig);
    const slot = doubleTwelve.slots[2];
    await call('PUT', `/v1/batches/${slot}`, { caps: null });
    await load(
      slot,
      [0, 1, 2].map((n) => ({ id: `${slot}-${n}`, title: 'Anything' })),
    );
    const page = await overview(doubleTwelve);
    await cell(page, 'All groups', 2).toBe('0 of 11 3 pending 8 unfilled');
    await cell(page, '廚房', 2).toBe('0 of 3 0–3 unfilled');
    await cell(page, 'Headphones', 2).toBe('0 of 4 1–4 unfilled');
    await cell(page, 'Consumer Electronics', 2).toBe('0 of 6 3–6 unfilled');
    const title = page.locator(`a.cell[href*="${groups.homeExtras}"]`).first().getAttribute('title');
    expect(await title).toMatch(/^Home, Kitchen & Small Appliances › Accessories, /);
  });

  test('show a slot at its total cap as full in every group', async () => {
    const { doubleTwelve, groups } = await newWorld(rig);
    const [slot] = doubleTwelve.slots;
    await call('PUT', `/v1/batches/${slot}`, { caps: { total: 2 } });
    await approve(slot, [0], { groupId: groups.kitchen });
    await approve(slot, [1], { groupId: groups.audio });
    const page = await overview(doubleTwelve);
    await page.shows('.slot-grid thead th:nth-child(3)').toContain('Cap of 2 reached');
    await cell(page, 'All groups', 0).toBe('2 of 11 10 pending Full 10 extra');
    await cell(page, 'Headphones', 0).toBe('1 of 4 2 pending Full 2 extra');
    await column(page, 0).not.toContain('unfilled');
    await page.shows('.days .marks').toMatch(/^1 full /);
  });
});

test('the pending figures say how many are on a waiting list', async () => {
  const { doubleTwelve, groups } = await newWorld(rig);
  await approve(doubleTwelve.slots[0], [0, 2, 4, 6, 8], { groupId: groups.kitchen, waitlist: true });
  expect((await slotsOf(doubleTwelve)).map(({ waitlisted }) => waitlisted)).toEqual([2, 0, 0]);
  const page = await overview(doubleTwelve);
  await page.shows('.days button').toContain('21 pending, 2 of them on a waiting list');
  await page.button('00:00').click();
  await page.shows('dialog').toContain('Pending 9 2 of them on a waiting list');
});

test('the checklist counts the open slots that lack quotas or applications, and leads to the first', async () => {
  const { blackFriday, channelId, groups } = await newWorld(rig);
  for (const [day, state] of [
    [28, 'closed'],
    [29, 'open'],
    [30, 'open'],
  ]) {
    const batch = {
      channelId,
      campaignId: blackFriday.id,
      name: 'Encore',
      startsAt: `${YEAR}-11-${day}T00:00:00Z`,
      state,
    };
    await call('PUT', `/v1/batches/encore-${day}`, batch);
  }
  await call('PUT', `/v1/groups/${groups.audio}`, { channelId, name: 'Audio', members: [] });
  const page = await overview(blackFriday);
  await page.shows('.checklist .step').toBe('✓ | 2 | ✓ | 4 | 5');
  await page
    .shows('.checklist small')
    .toBe('1 group with places to fill has no member. | No quotas in 2 of 8 open slots. | None in 6 of 8 open slots.');
  await page.button('Set quotas').click();
  await expect.poll(() => page.url()).toMatch(/(?=.*view=quotas)(?=.*batch=encore-29)/);
});

describe('reviewed fields', () => {
  const reviewedIn = async (campaign) => (await slotsOf(campaign)).map(({ reviewedFields }) => reviewedFields);

  test("are chosen among the channel's own, so that the choice protects them", async () => {
    const { doubleTwelve, channelId } = await newWorld(rig);
    const [slot] = doubleTwelve.slots;
    expect(await call('GET', `/v1/channels/${channelId}/attributes`)).toEqual({
      names: ['price', 'stock', '出貨說明'],
    });
    await call('PUT', `/v1/batches/${slot}`, { reviewedFields: ['attributes.Price'] });
    await approve(slot, [0]);
    const page = await overview(doubleTwelve);
    await page.button('00:00').click();
    await page.button('Edit').click();
    await page.shows('.reviewed div label').toBe('Price not in recent applications | price | Stock | 出貨說明');
    await page.getByLabel('not in recent').uncheck();
    await page.field('price').check();
    await page.saved();
    const edit = { applications: [{ id: `${slot}-0`, attributes: { price: 1 } }], merge: true };
    expect(await call('POST', `/v1/batches/${slot}/applications`, edit)).toMatchObject({ reopened: 1 });
  });

  test('pass from a campaign to a new slot, and none is dropped when its slots are made alike', async () => {
    const { doubleTwelve } = await newWorld(rig);
    const [own, other] = [
      ['title', 'attributes.stock'],
      ['sku', 'attributes.price'],
    ];
    for (const id of doubleTwelve.slots) await call('PUT', `/v1/batches/${id}`, { reviewedFields: own });
    const page = await overview(doubleTwelve);
    await page.add('One batch');
    await page.field('Name').fill('加場');
    await page.saved();
    expect(await reviewedIn(doubleTwelve)).toEqual(Array(4).fill(own));

    await call('PUT', `/v1/batches/${doubleTwelve.slots[0]}`, { reviewedFields: other });
    await page.reload();
    await page.button('Edit campaign').click();
    await page.getByLabel('The slots differ').check();
    await page.saved();
    expect(await reviewedIn(doubleTwelve)).toEqual(
      Array(4).fill(['title', 'sku', 'attributes.price', 'attributes.stock']),
    );
  });
});

test('adding slots again previews only the times that it saves', async () => {
  const { doubleTwelve } = await newWorld(rig);
  const page = await overview(doubleTwelve);
  await page.add('Slots from a pattern');
  await page.field('First day').fill(`${YEAR}-12-12`);
  await page.field('Length in hours').fill('3');
  await page.field('Start times on each day').fill('12');
  await page.shows('.preview').toMatch(/^No slot will be added Already there.* 12:00–14:00$/);
  await page.field('Start times on each day').fill('12, 16');
  await page.shows('.preview').toMatch(/^1 slot on 1 day.*12-11 16:00\..* 16:00–19:00 Already there.* 12:00–14:00$/);
  const sources = await page.locator('[name=source] option').allTextContents();
  expect(new Set(sources).size).toBe(10);
  await page.saved();
  await page.shows('.progress').toContain('1 slot added. Already there: 1 slot.');
  const ends = (await slotsOf(doubleTwelve)).map(({ endsAt }) => endsAt.slice(11, 16));
  expect(ends).toEqual(['18:00', '06:00', '11:00', '14:00']);
});

test("a refusal speaks of the form's fields, and not of the API's", async () => {
  const { doubleTwelve } = await newWorld(rig);
  await approve(doubleTwelve.slots[0], [0, 1]);
  const page = await overview(doubleTwelve, { locale: 'zh-TW' });
  await page.button('00:00').click();
  await page.button('編輯').click();
  await page.field('開賣時間').fill(`${YEAR}-12-13T00:00`);
  await page.confirm();
  await page.refusal().toBe('開賣時間：檔期的結束時間必須晚於開始時間。');
  await page.field('開賣時間').fill(`${YEAR}-12-12T00:00`);
  await page.field('總數').fill('1');
  await page.confirm();
  await page.refusal().toMatch(/^檔期中總共將有 2 件核准，超過 1 件的上限/);
});

test('Progress tells two groups of one name apart', async () => {
  const page = await view(`view=progress&campaign=${(await newWorld(rig)).doubleTwelve.id}`);
  await page.shows('.outlook-name strong').toContain('Consumer Electronics 消費性電子 › Accessories');
});

test.each(LOOKS)('in %s, the board and its dialogs fit, and axe finds nothing serious', async (_, options) => {
  const { blackFriday, groups } = await newWorld(rig);
  await approve(blackFriday.slots[0], [0, 2, 4], { groupId: groups.kitchen });
  const page = await overview(blackFriday, options);
  await inspect(page, 'td[data-mark=full]');
  await page.locator('.slot-list button, .slot-grid thead button').locator('visible=true').first().click();
  await inspect(page, '.slot-facts');
  await page.locator('dialog footer button').first().click();
  await inspect(page, '.reviewed div:has-text("出貨說明")');
});

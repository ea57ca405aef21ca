import { expect, test } from 'vitest';
import { inspect, interfere, isWrite, LOOKS, loseReply, unavailable, useConsole } from './console.js';

const { call, newSale, view, asReader } = useConsole();
const slotsOf = async (id) => (await call('GET', `/v1/campaigns/${id}/summary`)).batches;

const overview = (query, options?) => view(`view=overview&${query}`, options);

/** Two slots on two days in Taipei, and the division Living over Home and Toys. */
async function newCampaign() {
  const sale = await newSale({ limit: 0, count: 0 });
  const { id } = sale;
  const [toys, living, late] = [`${id}-toys`, `${id}-living`, `${id}-late`];
  await call('PUT', `/v1/groups/${living}`, { channelId: id, name: 'Living' });
  await call('PUT', `/v1/groups/${id}`, { channelId: id, name: 'Home', parentId: living });
  await call('PUT', `/v1/groups/${toys}`, { channelId: id, name: 'Toys', parentId: living });
  await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Winter', timeZone: 'Asia/Taipei' });
  await call('PUT', `/v1/batches/${id}`, { campaignId: id, startsAt: '2090-12-11T15:00:00Z' });
  await call('PUT', `/v1/batches/${late}`, {
    channelId: id,
    campaignId: id,
    name: 'Late',
    startsAt: '2090-12-11T16:00:00Z',
  });
  const quotas = [
    { batchId: id, groupId: id, limit: 1 },
    { batchId: id, groupId: toys, limit: 4 },
  ];
  await call('PUT', '/v1/quotas', { quotas });
  await sale.load([
    { id: `${id}-0`, title: 'Lamp', status: 'approved', chargedGroupId: id },
    { id: `${id}-1`, title: 'Rug', assignedGroupId: id },
    { id: `${id}-2`, title: 'Kite', assignedGroupId: toys },
    { id: `${id}-3`, title: 'Mug' },
  ]);
  return { id, late };
}

test('cells show use, limit and demand with their marks, add up, and open their applications', async () => {
  const page = await overview(`campaign=${(await newCampaign()).id}`);
  await page.shows('.slot-grid thead th').toBe('Group | Total | 23:00 Mon, Dec 11 | 00:00 Tue, Dec 12 No quotas');
  await page
    .shows('.slot-grid td:nth-child(3)')
    .toBe(
      '1 of 5 3 pending 1 extra 2 unfilled | 1 of 5 2 pending 1 extra 2 unfilled | 1 of 1 1 pending Full 1 extra | 0 of 4 1 pending 2 unfilled | – 1 pending',
    );
  await page.shows('.days .places').toBe('1 of 5 used | 1 of 5 used');
  await page.getByRole('button', { name: /^Will not fill/ }).click();
  await page.shows('tbody th').toBe('All groups | Living | Toys');
  await page.getByRole('button', { name: /^Will not fill/ }).click();
  await page.getByRole('searchbox').fill('hom');
  await page.shows('tbody th').toBe('All groups | Living | Home');
  await page.locator('td[data-mark=full] a').click();
  await page.shows('.title button').toBe('Rug');
});

test('a pattern that fails halfway is finished by sending it again, and overwrites nothing', async () => {
  const { id } = await newSale({ limit: 7 });
  await call('PUT', '/v1/campaigns/spring', { channelId: id, name: 'Older' });
  const page = await overview(`channel=${id}`);
  await page.add('A campaign');
  await page.field('Name').fill('Spring');
  await page.locator('[name=timeZone]').selectOption('Europe/Berlin');
  await page.field('First day').fill('2090-03-25');
  await page.field('Last day').fill('2090-03-26');
  await page.field('Start times on each day').fill('25');
  await page.shows('.preview').toContain('“25” is not a time of day');
  await page.field('Start times on each day').fill('2:30');
  await page.shows('.preview').toContain('skip 2090-03-26 02:30');
  await page.field('Start times on each day').fill('20, 9:30');
  await page.shows('.preview').toMatch(/^4 slots on 2 days.*09:30–11:30, 20:00–22:00/);
  await page.locator('[name=source]').selectOption(id);
  const pass = (route) => route.fallback();
  await interfere(page, isWrite, pass, pass, loseReply);
  await page.button('Create the campaign').click();
  await page.refusal().toContain('may or may not');
  await page.saved('Create the campaign');

  await page.shows('.heading h2').toBe('Spring');
  await page.shows('.progress').toBe('Spring: 4 slots added. Dismiss');
  expect(
    (await slotsOf('spring-2')).map((slot) => [
      slot.name,
      slot.startsAt.slice(5, 16),
      slot.closesAt.slice(5, 16),
      slot.groups[0].limit,
    ]),
  ).toEqual([
    ['Spring 03/25 09:30', '03-25T08:30', '03-24T08:30', 7],
    ['Spring 03/25 20:00', '03-25T19:00', '03-24T19:00', 7],
    ['Spring 03/26 09:30', '03-26T07:30', '03-25T07:30', 7],
    ['Spring 03/26 20:00', '03-26T18:00', '03-25T18:00', 7],
  ]);
  expect((await call('GET', '/v1/campaigns/spring')).name).toBe('Older');
});

test("an edit is told of a colleague's change, and then sends only its own, so that both stay", async () => {
  const { id } = await newCampaign();
  const page = await overview(`campaign=${id}`);
  await call('POST', `/v1/batches/${id}/applications`, {
    applications: [{ id: `${id}-4`, title: 'Pot', attributes: { price: 5 } }],
  });
  await page.button('Edit campaign').click();
  await page.field('Per seller').fill('3');
  for (const field of ['SKU', 'Seller', 'Link', 'Any other column, such as one added later'])
    await page.field(field).uncheck();
  await page.field('Price').check();
  await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Renamed', caps: { perProduct: 2 } });
  await page.button('Save').click();
  await page.refusal().toContain('Name Winter → Renamed; Cap per product none → 2.');
  await page.saved('Save');
  expect(await call('GET', `/v1/campaigns/${id}`)).toMatchObject({
    name: 'Renamed',
    caps: { perSeller: 3, perProduct: 2 },
  });

  await page.button('23:00').click();
  await page.shows('dialog').toContain('Reviewed fields Title, Price');
  await page.button('Edit').click();
  await page.field('In all').fill('0');
  await page.field('Reviewing ends').fill('2090-12-10T08:00');
  await call('PUT', `/v1/batches/${id}`, { name: 'Early' });
  await page.button('Save').click();
  await page.refusal().toContain(`Name Batch ${id} → Early.`);
  await page.button('Save').click();
  await page.refusal().toMatch(/cap/i);
  await page.field('In all').fill('9');
  await page.saved('Save');
  const reviewedFields = ['title', 'attributes.price'];
  expect(await slotsOf(id)).toMatchObject([
    { name: 'Early', caps: { total: 9 }, closesAt: expect.stringContaining('2090-12-10T00:00'), reviewedFields },
    { reviewedFields },
  ]);
});

test('an edit whose reply was lost is frozen, stays in doubt, and is not dropped by a reload unasked', async () => {
  const { id } = await newCampaign();
  const page = await overview(`campaign=${id}`);
  const asksFirst = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await page.button('23:00').click();
  await page.button('Edit').click();
  await page.field('In all').fill('5');
  await interfere(page, isWrite, loseReply, unavailable);
  for (const _ of ['lost', 'unavailable']) {
    await Promise.all([page.waitForRequest(isWrite), page.button('Save').click()]);
    await page.refusal().toContain('may or may not');
    await page.shows('.progress').toContain('may or may not');
  }
  expect(await page.locator('[inert] [name=total]').count()).toBe(1);
  await expect.poll(asksFirst).toBe(true);

  await page.saved('Save');
  expect((await slotsOf(id))[0].caps.total).toBe(5);
  await expect.poll(asksFirst).toBe(false);
});

test('a poll that hangs marks the page as out of date, once', async () => {
  const page = await overview(`campaign=${(await newCampaign()).id}`);
  await page.shows('.slot-grid thead th').toContain('Total');
  await page.route('**/v1/**', () => {});
  await page.shows('.stale:visible').toMatch(/^Not up to date[^|]*$/);
});

test('a campaign is closed, its remainder rejected, and a slot past its deadline reopened', async () => {
  const { id, late } = await newCampaign();
  const page = await overview(`campaign=${id}`);
  await page.button('Close 2 slots…').click();
  await page
    .shows('dialog')
    .toMatch(
      /Close Winter.*3 applications will stay pending.*Batch s\d+ Mon, Dec 11 23:00 3 pending Late .* 0 pending/,
    );
  await interfere(page, (request) => request.method() === 'PUT' && request.url().endsWith(late), unavailable);
  await page.button('Close 2 slots').click();
  await page.refusal().toContain('Stopped at Late, with 1 of 2 done.');
  await call('PUT', `/v1/batches/${late}`, { closesAt: '2020-01-01T00:00:00Z' });
  await page.button('Close 2 slots').click();
  await page.refusal().toContain('Status Open → Closed; Reviewing ends none → 2020-01-01 08:00.');
  await page.saved('Close 2 slots');

  await page.button('Reject the remainder…').click();
  await page.field('Reason').fill('The sale is full');
  await page.saved('Reject 3 applications');
  await page.shows('.progress').toContain('Rejected 3');
  expect((await call('GET', `/v1/applications/${id}-1`)).reason).toBe('The sale is full');

  await page.button('00:00').click();
  await page.button('Reopen 1 slot…').click();
  await page.field('New review deadline').fill('2021-01-01T00:00');
  await page.button('Reopen 1 slot').click();
  await page.refusal().toContain('That time has passed');
  await page.field('New review deadline').fill('');
  await page.saved('Reopen 1 slot');
  expect(await slotsOf(id)).toMatchObject([{ state: 'closed' }, { state: 'open', closesAt: null }]);
});

test('the checklist of a new channel ticks itself off', async () => {
  const page = await overview('');
  await page.add('A channel');
  await page.field('Name').fill('Night Market');
  await page.saved('Create the channel');
  await page.shows('.checklist .step').toBe('✓ | 2 | 3 | 4 | 5');
  await call('PUT', '/v1/groups/stalls', { channelId: 'night-market', name: 'Stalls', members: ['sam'] });
  await page.add('One batch');
  await page.field('Name').fill('Friday');
  await page.saved('Save');
  await page.shows('.checklist .step').toBe('✓ | ✓ | ✓ | 4 | 5');
  await call('PUT', '/v1/batches/friday/quotas/stalls', { limit: 1 });
  await call('POST', '/v1/batches/friday/applications', { applications: [{ id: 'tea', title: 'Tea' }] });
  await page.reload();
  await page.shows('.slot-grid thead th').toBe('Group | Friday');
  expect(await page.locator('.checklist').count()).toBe(0);
});

test('a reader sees the figures, and nothing that changes them', async () => {
  const page = await asReader(`view=overview&campaign=${(await newCampaign()).id}`);
  await page.button('23:00').click();
  await page.shows('dialog').toContain('1 of 5 used');
  await page.shows('dialog button').toBe('✕');
  expect(await page.locator('.heading :is(button, summary), .board > footer button, .checklist').count()).toBe(0);
});

test.each(LOOKS)('in %s, axe finds nothing serious, and nothing is wider than the screen', async (_, options) => {
  const page = await overview(`campaign=${(await newCampaign()).id}`, options);
  await inspect(page, '.slot-grid');
  await page.locator('.heading .menu > button').first().click();
  await page.locator(':popover-open button').first().click();
  await page.locator('dialog summary').click();
  await inspect(page, '.preview');
});

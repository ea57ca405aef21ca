import { describe, expect, test } from 'vitest';
import { useConsole } from './console.js';

const { call, newSale, open, view } = useConsole({ example: false });
const DEFAULT = ['*', '!attributes.stock'];
const reviewedIn = async (id) =>
  (await call('GET', `/v1/campaigns/${id}/summary`)).batches.map(({ reviewedFields }) => reviewedFields);

describe('reviewed fields', () => {
  test('start as all but the stock, in a new campaign and a new batch, and outlast other edits', async () => {
    const { id } = await newSale({ limit: 3 });
    const page = await view(`view=overview&channel=${id}`);
    await page.add('A campaign');
    await page.field('Name').fill('Spring');
    await page.field('First day').fill('2090-03-25');
    await page.field('Start times on each day').fill('9');
    await page.saved();
    await page.shows('.heading h2').toBe('Spring');
    await page.add('One batch');
    await page.field('Name').fill('Extra');
    await page.saved();
    await page.button('Extra').click();
    await page.shows('dialog').toContain('Reviewed fields All but Stock');
    await page.button('Edit').click();
    await page.field('In all').fill('9');
    await page.saved();
    expect(await reviewedIn('spring')).toEqual([DEFAULT, DEFAULT]);

    await page.reload();
    await page.button('Edit campaign').click();
    await page.shows('.reviewed label:has(:checked)').toMatch(/^Title . SKU . Seller . Link . Price . Any other[^|]*$/);
    await page.field('Link').uncheck();
    await page.field('Price').uncheck();
    await page.saved();
    expect(await reviewedIn('spring')).toEqual(Array(2).fill(['*', '!url', '!attributes.price', '!attributes.stock']));
  });

  test('that differ between slots are replaced only on request', async () => {
    const { id } = await newSale({ limit: 3 });
    await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Winter' });
    await call('PUT', `/v1/batches/${id}`, { campaignId: id });
    await call('PUT', `/v1/batches/${id}-b`, { channelId: id, campaignId: id, name: 'B', reviewedFields: [] });
    const page = await view(`view=overview&campaign=${id}`);
    await page.button('Edit campaign').click();
    await page.field('Name').fill('Frost');
    await page.saved();
    await page.shows('.heading h2').toBe('Frost');
    expect(await reviewedIn(id)).toEqual([DEFAULT, []]);
    expect((await call('GET', `/v1/campaigns/${id}`)).timeZone).toBeNull();

    await page.button('Edit campaign').click();
    await page.getByLabel('The slots differ').check();
    await page.saved();
    expect(await reviewedIn(id)).toEqual([DEFAULT, DEFAULT]);
  });
});

describe('with no deadline, reviewing ends with the sale', () => {
  test('in the heading and the slot, and an ended slot reopens only with a new one', async () => {
    const { id } = await newSale({ limit: 3 });
    await call('PUT', `/v1/batches/${id}`, { endsAt: new Date(Date.now() + 5.5 * 3_600_000).toISOString() });
    const page = await view(`view=quotas&batch=${id}`);
    await page.shows('.heading').toContain('Reviewing ends in 5 hours');

    await call('PUT', `/v1/batches/${id}`, { endsAt: '2020-06-15T12:00:00Z' });
    await page.visit(`view=overview&channel=${id}`);
    await page.button(`Batch ${id}`).click();
    await page.shows('dialog').toMatch(/Closed.*Reviewing ends Jun 1\d, 2020/);
    await page.locator('dialog').getByText('Reopen 1 slot…').click();
    await page.shows('dialog').toContain('has passed. Give a new one.');
    expect(await page.locator('[name=closesAt]:invalid').count()).toBe(1);
    await page.field('New review deadline').fill('2090-01-01T00:00');
    await page.saved();
    expect((await call('GET', `/v1/batches/${id}`)).state).toBe('open');
  });

  test("in a pattern's preview", async () => {
    const page = await view(`view=overview&channel=${(await newSale({ limit: 3 })).id}`);
    await page.add('A campaign');
    await page.field('First day').fill('2020-03-25');
    await page.field('Start times on each day').fill('9');
    await page.locator('[name=deadline]').selectOption({ label: 'When each slot ends' });

    await page.shows('.preview').toContain('ends at 2020-03-25 11:00. The deadline has passed for 1 slot');
  });
});

describe('a stored quota binds', () => {
  test('a parent group, which is exempt once it is removed', async () => {
    const { id, ann } = await newSale({ limit: 2 });
    await call('PUT', `/v1/groups/${id}-woks`, { channelId: id, name: 'Woks', parentId: id });
    await call('PUT', `/v1/batches/${id}/quotas/${id}-woks`, { limit: 5 });
    const [reviewer, page] = [await open(ann), await view(`view=overview&channel=${id}`)];
    await reviewer.shows('.meter').toBe('Home 0 of 2 used 2 places left');
    await page.shows('.slot-grid tbody tr').toMatch(/Home 0 of 7.*Home itself 0 of 2/);

    await page.visit(`view=quotas&batch=${id}`);
    await page.shows('.quota.subtotal').toMatch(/^Home Its own quota: 0 of 2 used 0 of 7 used/);
    await page.button('Remove the quota of Home').click();
    await page.shows('dialog').toContain('can approve any number');
    await page.saved();
    await page.shows('.quota.subtotal').toMatch(/^Home Exempt 0 of 5 used/);
    await reviewer.shows('.meter').toBe('Your approvals in this batch count against no quota.');
  });

  test('a group in a regular channel, also where an application is moved', async () => {
    const channelId = 'shop';
    await call('PUT', '/v1/channels/shop', { name: 'Shop', kind: 'regular' });
    await call('PUT', '/v1/groups/shop', { channelId, name: 'Till', members: ['tim'] });
    for (const name of ['A', 'B']) await call('PUT', `/v1/batches/shop-${name}`, { channelId, name });
    const applications = [0, 1].map((n) => ({ id: `shop-${n}`, title: `Item ${n}` }));
    await call('POST', '/v1/batches/shop-A/applications', { applications });
    const page = await view('view=quotas&batch=shop-A');
    await page.shows('.quota').toContain('Till Exempt');
    await page.getByLabel('Limit of Till').fill('1');
    await page.button('Save').click();
    await page.shows('.progress').toBe('Saved 1 limit. Dismiss');
    await page.shows('.quota').toContain('Till 0 of 1 used');

    await page.visit('view=find&channel=shop');
    await page.button('Move Item 0').click();
    await page.shows('.slot-choices .number > span').toBe('0 of 1 used | No quotas');
    const tim = await open('tim');
    await tim.getByLabel('Select all on this page').click();
    await tim.button('Approve').click();
    await tim.shows('td.state').toBe('Approved | Pending Quota is full: 1 of 1 used');
    await tim.shows('.meter').toBe('Till 1 of 1 used No places left');
  });

  test('and a lowest group in a flash sale that has none has no places', async () => {
    const { id } = await newSale({ limit: 2 });
    await call('PUT', `/v1/groups/${id}-toys`, { channelId: id, name: 'Toys', members: ['tom'] });
    await (await open('tom')).shows('.meter').toBe('Toys 0 of 0 used No places left');
  });
});

test.each([
  ['en', 'Approve', 'Pending Needs a seller, since the batch has a cap per seller', 'Lacks a seller or SKU 1'],
  ['zh-TW', '核准', '待審核 檔期設有每位賣家上限，必須填寫賣家', '缺少賣家或 SKU 1'],
])('in %s, an application that lacks what a cap counts by is told so', async (locale, approve, row, count) => {
  const { id, ann } = await newSale({ limit: 3, count: 1 });
  await call('PUT', `/v1/batches/${id}`, { caps: { perSeller: 1 } });
  const page = await open(ann, { locale });
  await page.locator('td.tick input').click();
  await page.shows('.forecast').toContain(count);
  await page.button(approve).click();

  await page.shows('td.state').toBe(row);
});

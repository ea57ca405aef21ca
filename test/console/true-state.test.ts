import { describe, expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { abort, asks, interfere, isRealApproval, late, loseReply, unavailable, useConsole } from './console.js';

const { call, newSale, open, view, lock } = useConsole();

async function approveFirst(page, ...fates) {
  await interfere(page, isRealApproval, ...fates);
  await page.tick(0);
  await page.button('Approve').click();
}

describe("a row's status is the server's", () => {
  test('after an undo, a colleague and paging away and back', async () => {
    const sale = await newSale({ limit: 3, count: 60 });
    await sale.decide('reject', 0);
    const page = await view(`view=review&batch=${sale.id}&status=all`);
    await page.tick(0);
    await page.button('Undo').click();
    await page.shows('td.state').toMatch(/^Pending/);
    await sale.decide('approve', 0);
    await page.button('Next').click();
    await page.shows('.title button').toMatch(/^Item 50/);
    await page.goBack();

    await page.shows('td.state').toMatch(/^Approved \|/);
  });

  test('after a lost reply, a retry that meets a 503, and a replay of what is no longer so', async () => {
    const sale = await newSale({ limit: 3, count: 2 });
    const page = await open(sale.ann);
    await approveFirst(page, loseReply, unavailable);
    await page.shows('.progress').toMatch(/^Approve 1 in Batch s\d+: Item 0 This may or may not/);
    await page.shows('td.state').toBe('Approved | Pending');
    await Promise.all([page.waitForResponse((reply) => reply.status() === 503), page.button('Try again').click()]);
    await page.shows('.progress').toMatch(/Item 0 This may or may not have been done[^|]*Try again Dismiss$/);
    await page.shows('.progress').not.toContain('Nothing changed');

    await sale.decide('revoke', 0);
    await page.tick(1);
    await page.button('Try again').click();
    await page.shows('.progress').toContain('Approved 1');
    await page.shows('td.state').toBe('Pending | Pending');
    await page.shows('.actions strong').toBe('1 selected');
  });

  test('and a failed read says that the page is not up to date', async () => {
    const sale = await newSale({ limit: 3 });
    const page = await open(sale.ann);
    await page.shows('td.state').toMatch(/^Pending/);
    await page.route('**/v1/applications?*', (route) => route.fulfill({ status: 429, body: 'Too Many Requests' }));

    await page.shows('[role=alert]').toMatch(/^Not up to date.*HTTP 429/);
    await page.unrouteAll();
    await page.shows('[role=alert]').toBe('');
  });
});

test('counts follow the filters and colleagues, and so does the forecast, with its reasons', async () => {
  const sale = await newSale({ limit: 3, count: 12 });
  await call('PUT', `/v1/groups/${sale.id}-toys`, { channelId: sale.id, name: 'Toys' });
  await sale.load([{ id: `${sale.id}-10`, assignedGroupId: `${sale.id}-toys` }]);
  const page = await open(sale.ann);
  await page.shows('.segments').toMatch(/^Pending ?11 /);
  await page.getByLabel('Assigned to').selectOption('Any group');
  await page.getByRole('searchbox').fill(`${sale.id}-1`);
  await page.shows('.segments').toMatch(/^Pending ?3 /);
  await page.getByLabel('Select all on this page').click();
  await page.shows('.forecast').toContain('2 of 3 can be approved Not for your group to decide 1');

  await sale.decide('reject', 1);
  await page.button('Refresh').click();
  await page.shows('.forecast').toContain('1 of 3 can be approved');
  await page.shows('.segments').toMatch(/^Pending ?2 Waiting list ?0 Approved ?0 Rejected ?1/);
});

test('selecting all that match keeps earlier ticks, and stops when the filter changes', async () => {
  const applications = [0, 1].map((n) => ({ id: `acme-${n}`, title: `Wok ${n}`, seller: 'Acme' }));
  const page = await open((await newSale({ limit: 3, applications })).ann);
  const gate = barrier();
  await interfere(page, asks(/limit=1000.*status=pending/), late(gate));
  await page.tick(4);
  await page.button('Select all that match').click();
  await gate.reached;
  await page.button('Acme').first().click();
  await page.shows('.actions').toContain('1 selected The filter changed');
  gate.open();

  await page.button('Select all that match').click();
  await page.shows('.actions strong').toBe('3 selected');
});

test('a job survives a lost poll and a failed Stop, and its refused rows can be read in a new tab', async () => {
  const sale = await newSale({ limit: 999, count: 1_001 });
  const page = await open(sale.ann);
  await lock('set', sale);
  await page.tick(0);
  await page.button('Select all that match').click();
  await page.shows('.forecast').toContain('At most 999 of 1,001 can be approved Quota is full 2');
  await page.button('Approve').click();
  await page.shows('.progress').toContain('0 of 1,001');
  await interfere(page, asks(/jobs\/[^/]+$/), abort);
  await interfere(page, asks(/cancel$/), unavailable);
  await page.button('Stop the job').click();
  await page.shows('.progress').toContain('Stop the job Not done.');
  await lock('del', sale);
  await page.shows('.progress').toContain('Finished · 1,001 of 1,001');

  const tab = await open(sale.ann);
  await tab.link('Jobs').click();
  await tab.button('Show what was refused').click();
  await tab.shows('dialog li').toMatch(/^Item 999 .*Quota is full: 999 of 999 used \| Item 1000 /);
});

test('the history keeps an imported decision with its reason, and shows edits', async () => {
  const imported = {
    id: 'old',
    title: 'Old',
    attributes: { price: 5 },
    status: 'rejected',
    decidedBy: 'lin',
    reason: 'Counterfeit',
  };
  const sale = await newSale({ limit: 3, count: 0, applications: [imported] });
  await call('PUT', `/v1/batches/${sale.id}`, { reviewedFields: ['title'] });
  await call('POST', '/v1/applications/old/revoke');
  await call('POST', '/v1/applications/old/approve');
  await sale.load([{ id: 'old', attributes: { price: 7 } }]);
  const page = await open(sale.ann);
  await page.getByRole('button', { name: /^Approved/ }).click();
  await page.link('Edited after the decision').click();

  await page.shows('dialog .notice').toBe('Changed since the decision Price: 5 → 7');
  await page
    .shows('.timeline > li')
    .toMatch(/^Imported .*Rejected lin .*Counterfeit \| Back to pending .* \| Approved .* \| Edited .*Price: 5 → 7$/);
  await page.goBack();
  await page.shows('dialog').toBe('');
});

test("a cap's refusal is explained, columns are chosen and sorted by, and the slot is named with its time left", async () => {
  const applications = [30, 10, 20].map((discount, n) => ({
    id: `d${n}`,
    title: `Item ${n}`,
    seller: 'A',
    sku: 'K',
    attributes: { discount },
  }));
  const sale = await newSale({ limit: 3, count: 0, applications });
  const closesAt = new Date(Date.now() + 5.5 * 3_600_000).toISOString();
  await call('PUT', `/v1/batches/${sale.id}`, { caps: { perProduct: 1 }, closesAt });
  const page = await open(sale.ann);
  await page.shows('.heading').toMatch(new RegExp(`^Batch ${sale.id} Open Reviewing ends in 5 hours`));
  await page.getByText('Columns').click();
  await page.getByLabel('discount', { exact: true }).check();
  await page.getByText('Columns').click();
  await page.button('discount').click();
  await page.shows('.title button').toBe('Item 1 | Item 2 | Item 0');

  // Upwards, so the lowest row is decided first.
  await page.tick(0);
  await page.tick(2, { modifiers: ['Shift'] });
  await page.button('Approve').dblclick();
  await page
    .shows('td.state')
    .toBe('Pending | Pending The batch’s cap per product is full: 1 of 1 used, by d0 | Approved');
  await page.shows('.progress').toContain('Approved 1 Cap reached 1');
  expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Select Item 2');
});

test('a reason of spaces is refused, and an emptied last page gives way to the one before', async () => {
  const sale = await newSale({ limit: 3, count: 51 });
  const page = await open(sale.ann);
  await page.button('Next').click();
  await page.tick(50);
  await page.button('Reject').click();
  await page.getByLabel('Reason').fill('   ');
  await page.locator('dialog .danger').click();
  await page.getByLabel('Reason').fill('Too dear');
  await page.locator('dialog .danger').click();
  await page.shows('td.state').toBe('Rejected');
  await page.button('Refresh').click();

  await page.shows('.pager').toContain('Page 1');
  expect(await sale.decisions()).toMatchObject([{ reason: 'Too dear' }]);
});

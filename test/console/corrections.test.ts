import { describe, expect, test } from 'vitest';
import { inspect, interfere, LOOKS, loseReply, unavailable, useConsole } from './console.js';
import { chooseFile } from './sheets.js';

const { call, newSale, open, view } = useConsole();
const countsOf = async (batchId) => (await call('GET', `/v1/application-counts?batchId=${batchId}`)).counts;
const usedIn = async (batchId) => (await call('GET', `/v1/batches/${batchId}`)).groups.map(({ used }) => used);
const stored = (id) => call('GET', `/v1/applications/${id}`);
const isReal = (verb) => (request) => request.url().endsWith(`/applications/${verb}`) && !request.postDataJSON().dryRun;
const through = (route) => route.fallback();
const slot = (page, name) => page.getByRole('radio', { name });
const selectPage = (page) => page.getByLabel('Select all on this page').click();

/** The sale, with a second batch called Evening. */
async function withEvening({ places = 3, caps = {}, ...options }) {
  const sale = await newSale({ limit: 5, ...options });
  const evening = `${sale.id}b`;
  await call('PUT', `/v1/batches/${evening}`, { channelId: sale.id, name: 'Evening', caps });
  await call('PUT', `/v1/batches/${evening}/quotas/${sale.id}`, { limit: places });
  return { ...sale, evening };
}

describe('200 rows that were imported into the wrong slot', () => {
  async function imported(id) {
    const page = await view(`view=import&batch=${id}`);
    await page.getByLabel('Into').selectOption({ label: `Batch ${id}` });
    const rows = Array.from({ length: 200 }, (_, n) => `${id}-new${n},New ${n}`);
    await chooseFile(page, 'wrong.csv', ['id,title', `${id}-0,Renamed`, ...rows].join('\n'));
    await page.button('Check the file').click();
    await page.button('Import 201 new or changed').click();
    return page;
  }

  test('are moved from the result, without those that were there before', async () => {
    const { id, evening } = await withEvening({ count: 2 });
    const page = await imported(id);
    await page.button('Move').click();
    expect(await slot(page, `Batch ${id}`).isDisabled()).toBe(true);
    await slot(page, 'Evening').check();
    await page.saved('Move 200 applications');

    await page.shows('.progress').toBe('Moved 200 Dismiss');
    expect([(await countsOf(id)).pending, (await countsOf(evening)).pending]).toEqual([2, 200]);
  });

  test('are deleted once despite a lost reply, but for one that a colleague decides, which is named', async () => {
    const { id, decide } = await newSale({ limit: 5, count: 2 });
    const page = await imported(id);
    await page.button('Delete').click();
    await page.shows('dialog').toMatch(/New 0 New 1 New 2 and 197 more.*cannot be undone.*200 of 200 will go through/);
    await decide('approve', 'new7');
    await interfere(page, isReal('delete'), loseReply);
    await page.saved('Delete 200 applications');
    await page.shows('.progress').toMatch(/^Delete 200 applications: New 0, .* may or may not/);
    await page.button('Try again').click();

    await page.shows('.progress').toContain('Deleted 199 Its status does not allow this 1');
    expect(await countsOf(id)).toMatchObject({ pending: 2, approved: 1 });
    await page.button('Show what was refused').click();
    await page.shows('dialog li').toBe(`New 7 ${id}-new7 Its status does not allow this`);
    await page.visit(`view=review&batch=${id}&open=${id}-new0`);
    await page.shows('dialog').toMatch(/^New 0 No longer exists History Deleted olivia/);
  });
});

test('withdrawn rows are restored, moved and reassigned by keyboard, and the history says so', async () => {
  const { id, evening, decide } = await withEvening({ count: 3 });
  for (const n of [0, 1]) await decide('withdraw', n);
  const page = await view(`view=find&channel=${id}`);
  await selectPage(page);
  await page.button('Restore').click();
  await page.shows('.prospect').toBe('2 of 3 will go through Was already pending 1');
  await page.saved('Restore 2 applications');
  await page.shows('td.state').toMatch(/^Pending \| Pending \| Pending/);

  await page.tick(0);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await page.locator('dialog label:has-text("Evening") input:focus').waitFor();
  await page.keyboard.press('Space');
  await page.button('Move 1 application').waitFor();
  await page.keyboard.press('Enter');
  await page.shows('tbody tr:first-child .slot').toMatch(/^Evening/);

  await page.tick(0);
  await page.button('Reassign').click();
  await page.getByLabel('Assign to').selectOption('Home');
  await page.getByLabel('Reason').fill('Kitchenware');
  await page.saved('Reassign 1 application');
  await expect
    .poll(() => stored(`${id}-0`))
    .toMatchObject({ status: 'pending', batchId: evening, assignedGroupId: id });
  await page.button('Item 0').click();
  await page
    .shows('.timeline > li')
    .toMatch(/^Withdrawn [^|]*\| Restored [^|]*\| Moved [^|]* → Evening \| Reassigned [^|]* → Home Kitchenware$/);
});

test('a move leaves what a colleague has moved or decided since', async () => {
  const { id, evening, decide } = await withEvening({ count: 3 });
  await call('PUT', `/v1/batches/${id}c`, { channelId: id, name: 'Night' });
  const page = await view(`view=review&batch=${id}`);
  await selectPage(page);
  await page.button('Move').click();
  await slot(page, 'Evening').check();
  await page.button('Move 3 applications').waitFor();
  await call('POST', `/v1/applications/${id}-0/move`, { batchId: `${id}c` });
  await decide('approve', 1);
  await page.saved();

  await page.shows('.progress').toContain('Changed since you saw it 2 Moved 1');
  const rows = await Promise.all([0, 1, 2].map((n) => stored(`${id}-${n}`)));
  expect(rows.map(({ batchId }) => batchId)).toEqual([`${id}c`, id, evening]);
});

test('past 1,000, the forecast promises no place twice, and a move that breaks off is finished once', async () => {
  const { id, evening } = await withEvening({ limit: 1_100, places: 1_050, count: 1_100 });
  const ids = Array.from({ length: 1_100 }, (_, n) => `${id}-${n}`);
  for (const applicationIds of [ids.slice(0, 1_000), ids.slice(1_000)])
    await call('POST', '/v1/applications/approve', { applicationIds, groupId: id });
  const page = await view(`view=review&batch=${id}&status=approved`);
  await page.tick(0);
  await page.button('Select all that match').click();
  await page.button('Move').click();
  await slot(page, 'Evening').check();
  await page.shows('.prospect').toMatch(/^1,000 of 1,100 will go through Up to 100 more will, if/);
  await interfere(page, isReal('move'), through, unavailable);
  await page.saved();
  await page.shows('.progress').toContain('Moved 1,000 The rest was not done.');
  await page.button('Try again').click();

  await page.shows('.progress').toContain('Moved 1,050 Quota is full 50');
  expect([await usedIn(id), await usedIn(evening)]).toEqual([[50], [1_050]]);
});

test.each(['pending', 'approved'])(
  'Move offers no batch whose cap denies an application that is %s',
  async (status) => {
    const { id, evening, load, decide } = await withEvening({ count: 2, caps: { perSeller: 1 } });
    await load(['Acme', 'Bolt'].map((seller, n) => ({ id: `${id}-${n}`, seller })));
    const applications = [{ id: `${id}-x`, title: 'Taken', seller: 'Acme', status: 'approved' }];
    await call('POST', `/v1/batches/${evening}/applications`, { applications });
    if (status === 'approved') for (const n of [0, 1]) await decide('approve', n);
    const page = await view(`view=find&channel=${id}`);
    await page.button('Move Item 0').click();
    await page.shows('.slot-choices .outcome').toBe('The batch’s cap per seller is full: 1 of 1 used');
    expect(await slot(page, 'Evening').isDisabled()).toBe(true);

    await page.button('Cancel').click();
    await page.button('Move Item 1').click();
    await slot(page, 'Evening').check();
    await page.saved('Move 1 application');
    await expect.poll(() => stored(`${id}-1`)).toMatchObject({ batchId: evening, status });
    expect(await countsOf(evening)).toMatchObject(status === 'pending' ? { approved: 1, pending: 1 } : { approved: 2 });
  },
);

describe("an operator's approval", () => {
  test('that corrects another stays in its quota, and any other is charged to its assigned group or says not', async () => {
    const { id, load } = await newSale({ limit: 5, count: 3 });
    await load([{ id: `${id}-1`, assignedGroupId: id }]);
    await call('POST', `/v1/applications/${id}-0/approve`, { groupId: id });
    const page = await view(`view=review&batch=${id}&status=all`);
    await page.tick(0);
    await page.button('Undo').click();
    await page.shows('td.state').toBe('Pending | Pending | Pending');
    await selectPage(page);
    await page.button('Approve').click();
    await page.shows('.prospect').toBe('3 of 3 will go through Charged to the quota of Home 2 Charged to no quota 1');
    await interfere(page, isReal('approve'), loseReply);
    await page.saved('Approve 3 applications');
    await page.button('Try again').click();

    await page.shows('.progress').toContain('Approved 3');
    const rows = await Promise.all([0, 1, 2].map((n) => stored(`${id}-${n}`)));
    expect(rows.map(({ chargedGroupId }) => chargedGroupId)).toEqual([id, id, null]);
    expect(await usedIn(id)).toEqual([2]);
  });

  test('for a chosen group is held to its quota', async () => {
    const { id } = await newSale({ limit: 1, count: 2 });
    const page = await view(`view=review&batch=${id}`);
    await selectPage(page);
    await page.button('Approve').click();
    await page.getByLabel('Approve for').selectOption('Home');
    await page.shows('.prospect').toBe('1 of 2 will go through Quota is full 1 Charged to the quota of Home 1');
    await page.saved('Approve 1 application');

    await page.shows('td.state').toBe('Approved | Pending Quota is full: 1 of 1 used');
  });
});

test("a row that is not a reviewer's to decide names its group", async () => {
  const { id, ann, load } = await newSale({ limit: 1, count: 1 });
  await call('PUT', `/v1/groups/${id}-toys`, { channelId: id, name: 'Toys' });
  await load([{ id: `${id}-0`, assignedGroupId: `${id}-toys` }]);
  const page = await open(ann);
  await page.visit(`batch=${id}&everyone=1`);
  await page.tick(0);
  await page.button('Approve').click();

  await page.shows('td.state').toBe('Pending Not for your group to decide: it is assigned to Toys');
});

test('an import whose rows differ only in the stock offers to leave it out', async () => {
  const { id, load } = await newSale({ limit: 1, count: 3 });
  await load([0, 1, 2].map((n) => ({ id: `${id}-${n}`, attributes: { stock: 99 } })));
  const page = await view(`view=import&batch=${id}`);
  await page.getByLabel('Into').selectOption({ label: `Batch ${id}` });
  const rows = [0, 1, 2].map((n) => `${id}-${n},Item ${n},${n},1,`);
  await chooseFile(page, 'old.csv', ['id,title,stock,revision,decidedRevision', ...rows].join('\n'));
  await page.button('Check the file').click();
  await page.getByLabel('Most differ only in stock').check();
  await page.button('Check with these answers').click();

  await page.shows('.import-report').toContain('No faults, and nothing to change.');
});

test.each(LOOKS)('in %s, axe finds nothing serious in correcting, and nothing is too wide', async (_, options) => {
  const page = await view('view=review&batch=double-twelve', options);
  await page.locator('th.tick input').click();
  const verbs = options.locale ? ['移動', '改派', '刪除', '核准'] : ['Move', 'Reassign', 'Delete', 'Approve'];
  for (const [index, verb] of verbs.entries()) {
    await page.button(verb).click();
    await inspect(page, ['.slot-choices .number > span', 'dialog select'][index] ?? '.prospect strong');
    await page.keyboard.press('Escape');
  }
});

import { expect, test } from 'vitest';
import { inspect, interfere, isWrite, LOOKS, loseReply, useConsole } from './console.js';

const { call, newSale, view, open } = useConsole({ example: false });
const namesOf = async (path) => (await call('GET', `/v1/${path}`)).items.map(({ name }) => name);

async function manage(page, what) {
  await page.getByText('Manage', { exact: true }).click();
  await page.button(what).click();
}

test('a mistyped group is deleted, and one that is in use is archived and brought back', async () => {
  const { id, ann, load } = await newSale({ limit: 1, count: 1 });
  await load([{ id: `${id}-0`, assignedGroupId: id }]);
  const page = await view(`view=groups&channel=${id}`);
  await page.button('Add a group').click();
  await page.field('Name').fill('Tyos');
  await page.saved();
  await page.shows('.group-detail h2').toBe('Tyos');
  await page.button('Delete').click();
  await page.shows('dialog').toContain('Delete “Tyos” This cannot be undone.');
  await interfere(page, (request) => isWrite(request) && !request.url().includes('dryRun'), loseReply);
  await page.saved();
  await page.shows('.group-tree bdi').toBe('Home');

  await page.locator('.group-tree a').click();
  await page.button('Delete').click();
  await page.refusal().toContain(`The group "Home" cannot be deleted while it has 1 application in "Batch ${id}".`);
  expect(await page.button('Delete for good').isDisabled()).toBe(true);
  await page.button('Cancel').click();
  await page.button('Archive').click();
  await page.shows('dialog').toContain(`Home will be removed, and can no longer review in this channel. ${ann}`);
  await page.saved();
  await page.shows('.group-tree bdi').toBe('');
  await page.getByLabel('Show archived').check();
  await page.button('Bring back').click();
  await page.saved();
  expect(await namesOf(`groups?channelId=${id}`)).toEqual(['Home']);

  await page.visit(`view=audit&batch=${id}&kind=group`);
  await page
    .shows('.change-log strong')
    .toContain('Group brought back | Group archived | Group deleted | Group created');
});

test('an empty batch is deleted, and a channel renamed', async () => {
  const { id } = await newSale({ limit: 1 });
  const page = await view(`view=overview&channel=${id}`);
  await page.add('One batch');
  await page.field('Name').fill('Fridya');
  await page.saved();
  await page.locator('.slot-grid thead').getByText('Fridya').click();
  await page.button('Delete').click();
  await page.saved('Delete for good');
  expect(await namesOf(`batches?channelId=${id}&archived=true`)).toEqual([`Batch ${id}`]);

  await manage(page, 'Rename channel');
  await page.field('Name').fill('Midnight');
  await page.saved();
  await page.shows('.overview-heading h2').toBe('Midnight');
});

test('a campaign on the wrong days is shifted, archived, brought back and deleted', async () => {
  const { id, ann } = await newSale({ limit: 1 });
  const page = await view(`view=overview&channel=${id}`);
  const slots = () => namesOf('batches?campaignId=gala');
  await page.add('A campaign');
  await page.field('Name').fill('Gala');
  await page.field('First day').fill('2090-11-12');
  await page.field('Last day').fill('2090-11-13');
  await page.locator('[name=hours]').fill('20:00');
  await page.saved();
  await page.shows('.slot-grid thead').toContain('Nov 13');

  await manage(page, 'Shift dates');
  await page.field('New first day').fill('2090-12-12');
  await page.shows('dialog').toContain('2 slots will move 30 days later. Gala 12/12 20:00');
  await page.saved();
  await page.shows('.slot-grid thead').toContain('Dec 13');
  await manage(page, 'Shift dates');
  await page.locator('dialog select').selectOption('2090-12-13');
  await page.field('New date').fill('2090-12-20');
  await page.saved();
  expect(await slots()).toEqual(['Gala 12/12 20:00', 'Gala 12/20 20:00']);

  await manage(page, 'Archive campaign');
  await page.saved();
  for (const each of [page, await open(ann)]) {
    await each.locator('.place > button').click();
    await each.shows('.places').toContain(id);
    await each.shows('.places').not.toContain('Gala');
    await each.keyboard.press('Escape');
  }
  await page.getByLabel('Show archived').check();
  await page.shows('.overview-heading h2').toBe('Gala Archived');
  await manage(page, 'Bring back campaign');
  await page.saved();
  expect(await slots()).toHaveLength(2);

  await manage(page, 'Delete campaign');
  await page.shows('dialog').toContain('2 empty slots will be deleted too: Gala 12/12 20:00, Gala 12/20 20:00');
  await page.saved();
  expect(await namesOf(`campaigns?channelId=${id}&archived=true`)).toEqual([]);
});

test("the audit puts an operator's corrections in words", async () => {
  const { id, decide } = await newSale({ limit: 1, count: 3 });
  const correct = (action, n, more = {}) =>
    call('POST', `/v1/applications/${action}`, { applicationIds: [`${id}-${n}`], ...more });
  await correct('move', 0, { assignedGroupId: id });
  await decide('withdraw', 1);
  await correct('restore', 1);
  await correct('delete', 2);
  const page = await view(`view=audit&batch=${id}&kind=application`);
  await page
    .shows('.change-log > li > div')
    .toBe(
      `Application deleted Item 2 Batch: Batch ${id} | Application restored Item 1 Batch: Batch ${id} | Application reassigned Item 0 Assigned to: none → Home`,
    );
});

test.each(LOOKS)('the dialogs can be read in %s', async (_, look) => {
  const { id } = await newSale({ limit: 1, count: 0 });
  await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Winter' });
  await call('PUT', `/v1/batches/${id}`, { campaignId: id, startsAt: '2090-12-11T15:00:00Z' });
  const page = await view(`view=overview&campaign=${id}`, look);
  await inspect(page, '.slot-grid');
  const choose = async (index) => {
    await page.locator('.heading .menu > button').last().click();
    await page.locator(':popover-open button').nth(index).click();
  };
  await choose(0);
  await page.locator('dialog [type=date]').fill('2090-12-24');
  await inspect(page, '.affected li');
  await page.keyboard.press('Escape');
  await choose(4);
  await inspect(page, 'dialog strong');
});

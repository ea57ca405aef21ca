import { describe, expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { interfere, isWrite, late, loseReply, useConsole } from './console.js';

// The page is one operator, and `call` is the other.
const { call, newSale, view } = useConsole({ example: false });

async function groupsView(options?) {
  const sale = await newSale({ limit: 3 });
  const { id } = sale;
  for (const name of ['Toys', 'Games']) await call('PUT', `/v1/groups/${id}-${name}`, { channelId: id, name });
  const page = await view(`view=groups&channel=${id}&group=${id}`, options);
  await page.shows('.members bdi').toContain(sale.ann);
  const join = (group, userId) => call('PUT', `/v1/groups/${group}/members?userId=${userId}`);
  const membersOf = async (group) => (await call('GET', `/v1/groups/${group}`)).members;
  return { ...sale, page, join, membersOf };
}

describe('a group', () => {
  test.each([
    ['en', 'Rename', /^Someone has changed “Home” since you opened this: Name Home → Kitchen\. Confirm again/],
    ['zh-TW', '重新命名', /^您開啟這個視窗後，有人修改了「Home」：名稱 Home → Kitchen。/],
  ])('that two browsers rename tells the later one, in %s, also after a poll', async (locale, rename, said) => {
    const { id, page } = await groupsView({ locale });
    await page.button(rename).click();
    await page.locator('dialog input').fill('Living');
    const other = await view(`view=groups&channel=${id}&group=${id}`);
    await other.button('Rename').click();
    await other.field('Name').fill('Kitchen');
    await other.saved();
    await page.poll();
    await page.shows('.group-detail > div > h2').toBe('Kitchen');
    await page.confirm();

    await page.refusal().toMatch(said);
    expect(await page.locator('dialog input').inputValue()).toBe('Living');
    expect((await call('GET', `/v1/groups/${id}`)).name).toBe('Kitchen');
    await page.saved();
    expect((await call('GET', `/v1/groups/${id}`)).name).toBe('Living');
  });

  test('that a colleague has moved stays there', async () => {
    const { id, page } = await groupsView();
    await page.button('Move the group').click();
    await page.locator('[name=parent]').selectOption(`${id}-Toys`);
    await page.shows('.effect').toContain('Toys will have a group under it');
    await call('PUT', `/v1/groups/${id}`, { channelId: id, name: 'Home', parentId: `${id}-Games` });
    await page.confirm();

    await page.refusal().toContain('What this affects has changed');
    await page.confirm();
    await page.refusal().toContain('Under none → Games');
    expect((await call('GET', `/v1/groups/${id}`)).parentId).toBe(`${id}-Games`);
  });

  test('that a colleague creates while the request is on its way is not overwritten', async () => {
    const { id, page } = await groupsView();
    const gate = barrier();
    await interfere(page, isWrite, late(gate));
    await page.button('Add a group').click();
    await page.field('Name').fill('Garden');
    await page.confirm();
    await gate.reached;
    await call('PUT', '/v1/groups/garden', { channelId: id, name: 'Plants' });
    gate.open();

    await page.refusal().toBe('Plants has this code already. Choose another.');
    expect((await call('GET', '/v1/groups/garden')).name).toBe('Plants');
  });
});

describe('a member whom a colleague has moved', () => {
  test('is moved on only after the page has said so', async () => {
    const { id, ann, page, join, membersOf } = await groupsView();
    await page.button(`Move ${ann}`).click();
    await page.locator('[name=to]').selectOption({ label: 'Toys' });
    await join(`${id}-Games`, ann);
    await page.poll();
    await page.shows('.members bdi').not.toContain(ann);
    await page.confirm();

    await page.refusal().toContain(`${ann} is in Games.`);
    expect(await membersOf(`${id}-Games`)).toEqual([ann]);
    await page.saved();
    expect(await membersOf(`${id}-Toys`)).toEqual([ann]);
  });

  test('is not taken by a paste, nor called removed', async () => {
    const { id, ann, page, join, membersOf } = await groupsView();
    await page.button('Add members').click();
    await page.getByLabel('Sign-in names').fill('kim, lee');
    await join(`${id}-Games`, 'lee');
    await page.confirm();
    await page.refusal().toMatch(/^Stopped at lee, after adding 1 member\..*lee is in Games\.$/);
    await page.button('Cancel').click();

    await page.button(`Remove ${ann}`).click();
    await join(`${id}-Games`, ann);
    await page.confirm();
    await page.refusal().toContain(`${ann} is in Games.`);
    expect(await membersOf(`${id}-Games`)).toEqual([ann, 'lee']);
  });

  test('back, after a lost reply, is not removed again by the retry', async () => {
    const { id, ann, page, join, membersOf } = await groupsView();
    await interfere(page, isWrite, loseReply);
    await page.button(`Remove ${ann}`).click();
    await page.saved();
    await join(id, ann);
    await page.button('Try again').click();

    await page.shows('.progress').toContain(`${ann} is in Home.`);
    expect(await membersOf(id)).toContain(ann);
  });
});

describe('a batch', () => {
  test('that a colleague reopened is not closed again by a retry, whatever a poll has read', async () => {
    const { id } = await newSale({ limit: 3 });
    const page = await view(`view=quotas&batch=${id}`);
    await interfere(page, isWrite, loseReply);
    await page.button('Close the batch').click();
    await page.confirm();
    await page.refusal().toContain('may or may not');
    await page.shows('.heading .badge').toBe('Closed');
    await call('PUT', `/v1/batches/${id}`, { state: 'open' });
    await page.poll();
    await page.shows('.heading .badge').toBe('Open');
    await page.confirm();

    await page.refusal().toContain(`Someone has changed “Batch ${id}”`);
    expect((await call('GET', `/v1/batches/${id}`)).state).toBe('open');
  });

  test("keeps a colleague's reviewed fields when all the campaign's are set", async () => {
    const { id } = await newSale({ limit: 3 });
    await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Winter' });
    await call('PUT', `/v1/batches/${id}`, { campaignId: id });
    const page = await view(`view=overview&campaign=${id}`);
    await page.button('Edit campaign').click();
    await page.field('Link').uncheck();
    await call('PUT', `/v1/batches/${id}`, { reviewedFields: ['*'] });
    await page.confirm();

    await page.refusal().toContain('Reviewed fields All but Stock → All.');
    expect((await call('GET', `/v1/batches/${id}`)).reviewedFields).toEqual(['*']);
  });

  test("from a pattern does not overwrite a colleague's slot at the same time", async () => {
    const { id } = await newSale({ limit: 3 });
    await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: 'Winter', timeZone: 'UTC' });
    const page = await view(`view=overview&campaign=${id}`);
    await page.add('Slots from a pattern');
    await page.field('First day').fill('2090-03-25');
    await page.field('Start times on each day').fill('9, 12');
    const theirs = { channelId: id, campaignId: id, name: 'Theirs', startsAt: '2090-03-25T09:00:00Z' };
    await interfere(page, isWrite, async (route) => {
      await call('PUT', new URL(route.request().url()).pathname, theirs);
      await route.fallback();
    });
    await page.confirm();

    await page.refusal().toContain('Confirm again to keep theirs');
    await page.saved();
    const { batches } = await call('GET', `/v1/campaigns/${id}/summary`);
    expect(batches.map(({ name }) => name)).toEqual(['Theirs', 'Winter 03/25 12:00']);
  });
});

test.each([
  ['A channel', 'channels', { kind: 'regular' }],
  ['A campaign', 'campaigns', {}],
  ['One batch', 'batches', {}],
])('%s is not created over one that a colleague has just made', async (what, path, more) => {
  const { id } = await newSale({ limit: 3 });
  const page = await view(`view=overview&channel=${id}`);
  await page.add(what);
  await page.field('Name').fill('Night');
  if (path === 'campaigns') {
    await page.field('First day').fill('2090-03-25');
    await page.field('Start times on each day').fill('9');
  }
  await call('PUT', `/v1/${path}/night`, { name: 'Theirs', ...(path === 'channels' ? more : { channelId: id }) });
  await page.confirm();

  await page.refusal().toContain('Someone has created “Theirs” since you opened this.');
  await page.saved();
  const { items } = await call('GET', `/v1/${path}`);
  expect(items.filter((item) => item.id.startsWith('night') && item.id.length < 8)).toMatchObject([
    { name: 'Theirs' },
    { name: 'Night' },
  ]);
});

describe('a quota', () => {
  test("that was not there does not replace a colleague's limit of 0", async () => {
    const { id } = await newSale({ limit: 3 });
    await call('PUT', `/v1/groups/${id}-toys`, { channelId: id, name: 'Toys' });
    const page = await view(`view=quotas&batch=${id}`);
    await page.getByLabel('Limit of Toys').fill('4');
    await call('PUT', `/v1/batches/${id}/quotas/${id}-toys`, { limit: 0 });
    await page.button('Save').click();

    await page.shows('.progress').toContain('The limit of Toys is 0 by now.');
    await page.shows('.quota small').toContain('Changed from none to 0');
    expect((await call('GET', `/v1/batches/${id}/quotas`)).items).toMatchObject([{ limit: 3 }, { limit: 0 }]);
  });

  test('that a colleague has changed is removed only after the page has said so', async () => {
    const { id } = await newSale({ limit: 3 });
    const page = await view(`view=quotas&batch=${id}`);
    await page.button('Remove the quota of Home').click();
    await call('PUT', `/v1/batches/${id}/quotas/${id}`, { limit: 6 });
    await page.poll();
    await page.shows('.quota .muted').toBe('0 of 6 used');
    await page.confirm();

    await page.refusal().toBe('The limit of Home is 6 by now.');
    await page.saved();
    expect((await call('GET', `/v1/batches/${id}/quotas`)).items).toEqual([]);
    await page.link('Audit').click();
    await page.shows('.change-log > li:first-child').toContain(`Quota removed Home · Batch ${id} Limit: 6 → none`);
  });
});

describe('Undo', () => {
  const statusOf = async (id) => (await call('GET', `/v1/applications/${id}-0`)).status;

  test("on a row that showed Pending leaves a colleague's rejection, until the row is selected with it", async () => {
    const sale = await newSale({ limit: 3, count: 1 });
    const page = await view(`view=review&batch=${sale.id}`);
    await page.tick(0);
    await sale.decide('reject', 0);
    await page.button('Undo').click();

    await page.shows('td.state').toBe('Rejected Changed since you saw it');
    expect(await statusOf(sale.id)).toBe('rejected');
    await page.tick(0);
    await page.button('Undo').click();
    await page.shows('td.state').toBe('Pending');
  });

  test.each([
    ['several', 3],
    ['a job', 1_001],
  ])('of %s leaves an approval that a colleague has made anew', async (_, count) => {
    const sale = await newSale({ limit: 3, count });
    for (const n of [0, 1]) await sale.decide('approve', n);
    const page = await view(`view=review&batch=${sale.id}&status=all`);
    await page.tick(0);
    await page.button('Select all that match').click();
    await page.shows('.actions strong').toBe(`${count.toLocaleString('en')} selected`);
    await page.button('Undo').click();
    for (const action of ['revoke', 'approve']) await sale.decide(action, 0);
    await page.locator('dialog .danger').click();

    await page.shows('.progress').toContain('Changed since you saw it 1');
    await page.shows('.progress').toContain('Back to pending 1');
    expect(await statusOf(sale.id)).toBe('approved');
  });
});

test('a ticked row that was corrected since is not withdrawn', async () => {
  const { id, load } = await newSale({ limit: 3, count: 2 });
  const page = await view(`view=find&channel=${id}`);
  await page.getByLabel('Select all on this page').click();
  await page.button('Withdraw').click();
  await load([{ id: `${id}-0`, attributes: { price: 990 } }]);
  await page.saved();

  await page.shows('td.state').toBe('Pending Changed since you saw it | Withdrawn');
});

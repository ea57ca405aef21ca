import { describe, expect, test } from 'vitest';
import { Client } from '../../clients/api/index.js';
import { barrier } from '../support/barrier.js';
import { abort, asks, inspect, interfere, isWrite, LOOKS, late, loseReply, useConsole } from './console.js';

const { rig, call, newSale, open, view, asReader } = useConsole();

const asOperator = (sale, name) => view(`view=${name}&batch=${sale.id}`);
const limitsOf = async (sale) => (await call('GET', `/v1/batches/${sale.id}/quotas`)).items.map(({ limit }) => limit);
const addGroup = (sale, name, more?) =>
  call('PUT', `/v1/groups/${sale.id}-${name}`, { channelId: sale.id, name, ...more });

async function transfer(page, amount) {
  await page.button('Transfer from Home').click();
  await page.locator('[name=to]').selectOption({ label: 'Toys' });
  await page.getByLabel('Places').fill(amount);
  await page.confirm();
}

describe('groups', () => {
  test('are added, renamed and moved in a channel with no batch, and overwrite nothing', async () => {
    await call('PUT', '/v1/channels/new', { name: 'New', kind: 'flash_sale' });
    const page = await view('view=groups&channel=new');
    await page.button('Add a group').click();
    await page.field('Name').fill('Garden');
    await call('PUT', '/v1/groups/garden', { channelId: 'new', name: 'Plants' });
    await page.confirm();
    await page.refusal().toBe('Plants has this code already. Choose another.');
    await page.field('Name').fill('園藝');
    await page.confirm();
    await page.shows('.group-detail h2').toBe('園藝');

    await page.button('Rename').click();
    await page.field('Name').fill('Tools');
    await page.confirm();
    await page.shows('.group-detail h2').toBe('Tools');
    const id = await page.locator('.group-detail code').innerText();
    await page.button('Move the group').click();
    await page.locator('[name=parent]').selectOption('garden');
    await page.shows('.effect').toContain('Plants will have a group under it, so its members can approve any number');
    await call('PUT', `/v1/groups/${id}`, { channelId: 'new', name: 'Spades', members: ['kim'] });
    await page.confirm();
    await page.refusal().toContain('Name Tools → Spades; Members added kim.');
    await page.saved();

    await page.shows('.group-tree li').toBe('Plants 0 members | Spades 1 member');
    expect(await call('GET', `/v1/groups/${id}`)).toMatchObject({ parentId: 'garden' });
  });

  test("have members pasted, found, moved and removed, beside a colleague's edits", async () => {
    const sale = await newSale({ limit: 3 });
    await addGroup(sale, 'Toys');
    const page = await asOperator(sale, 'groups');
    await page.link('Toys 0 members').click();
    await page.button('Add members').click();
    await page.getByLabel('Sign-in names').fill(`kim, a/b <i>\n\n${sale.ann}\nkim`);
    await page.shows('dialog .notice').toBe(`${sale.ann} will leave Home.`);
    await call('PUT', `/v1/groups/${sale.id}-Toys/members?userId=lee`);
    await interfere(page, asks(/members\?userId=a%2F/), loseReply);
    await page.button('Add 3 members').click();
    await page.button('Try again').click();
    await page.shows('.members bdi').toBe(`a/b <i> | ${sale.ann} | kim | lee`);

    await page.button('Remove a/b <i>').click();
    await page.confirm();
    await page.button('Move kim').click();
    await page.locator('[name=to]').selectOption({ label: 'Home' });
    await page.confirm();
    await page.shows('.members bdi').toBe(`${sale.ann} | lee`);
    await page.getByRole('searchbox').fill('KIM');
    await page.shows('.group-tree li').toBe('Home kim 2 members');

    await page.link('Home kim 2 members').click();
    await page.button('Add a group under it').click();
    await page.field('Name').fill('Woks');
    await page.confirm();
    await page.shows('.group-detail h2').toBe('Woks');
    expect(await limitsOf(sale)).toEqual([3]);
  });
});

describe('quotas', () => {
  test('follow the tree, with subtotals and demand, and several are saved at once or not at all', async () => {
    const sale = await newSale({ limit: 5 });
    await addGroup(sale, 'Play');
    for (const name of ['Games', 'Toys']) await addGroup(sale, name, { parentId: `${sale.id}-Play` });
    await sale.load([0, 1, 2].map((n) => ({ id: `${sale.id}-${n}`, assignedGroupId: `${sale.id}-Toys` })));
    const page = await asOperator(sale, 'quotas');
    await page.getByLabel('Limit of Games').fill('4');
    await page.getByLabel('Limit of Toys').fill('x');
    await page.shows('.actions').toContain('A limit is a whole number');
    await page.getByLabel('Limit of Toys').fill('2');
    await page.getByRole('searchbox').fill('toys');
    await page.shows('.actions').toContain('2 limits not saved Places in all: +6 1 not shown');
    await call('PUT', `/v1/batches/${sale.id}/quotas/${sale.id}-Toys`, { limit: 1 });
    await page.button('Save').click();
    await page.shows('.quota small').toContain('Changed from none to 1 since you began.');
    await page.shows('.progress').toContain('The limit of Toys is 1 by now.');
    expect(await limitsOf(sale)).toEqual([5, 1]);

    await page.reload();
    await page.button('Keep mine').click();
    await page.button('Save').click();
    await page
      .shows('.quota')
      .toMatch(/^Play Exempt 0 of 6 used 3 +\| Toys 0 of 2 used 1 won’t fit 3 Transfer Remove$/);
    await page.shows('.actions').toBe('');
    expect(await limitsOf(sale)).toEqual([5, 4, 2]);
  });

  test('are edited and transferred, the batch is closed and reopened, and the audit tells it', async () => {
    const sale = await newSale({ limit: 5 });
    await addGroup(sale, 'Toys');
    const page = await asOperator(sale, 'quotas');
    await page.getByLabel('Limit of Home').fill('8');
    await page.keyboard.press('Enter');
    await page.shows('.quota .muted').toBe('0 of 8 used | 0 of 0 used');
    await page.shows('.progress').toContain('Saved 1 limit.');

    await transfer(page, '9');
    await page.shows('dialog').toMatch(/8 unused.*Home has used 0 of 8, so it can give up at most 8/);
    await page.getByLabel('Places').fill('3');
    await page.confirm();
    await page.shows('.quota .muted').toBe('0 of 5 used | 0 of 3 used');

    await page.button('Close the batch').click();
    await page.shows('dialog').toMatch(RegExp(`Close Batch ${sale.id} .* 5 applications will stay pending`));
    await page.confirm();
    await page.shows('.heading .badge').toBe('Closed');
    await page.link('Audit').click();
    await page.shows('main').toMatch(/Every counter equals.*Checked.*Status: Open → Closed.*Home: 8 → 5 Toys: 0 → 3/);

    await call('PUT', `/v1/batches/${sale.id}`, { closesAt: '2020-01-01T00:00:00Z' });
    await page.link('Quotas').click();
    await page.button('Reopen the batch').click();
    await page.shows('dialog').toContain('Give a new one, or leave this empty to review until the sale ends');
    await page.confirm();
    await page.shows('.heading .badge').toBe('Open');
  });

  test("lose no change behind a slow one, and undo none of a colleague's", async () => {
    const sale = await newSale({ limit: 5 });
    const page = await asOperator(sale, 'quotas');
    const limit = page.getByLabel('Limit of Home');
    await limit.fill('8');
    await limit.hover();
    await page.mouse.wheel(0, -120);
    await call('PUT', `/v1/batches/${sale.id}/quotas/${sale.id}`, { limit: 6 });
    await page.shows('main').toContain('0 of 6 used');
    expect(await limit.inputValue()).toBe('8');

    const gate = barrier();
    await interfere(page, isWrite, late(gate));
    await limit.press('Enter');
    await gate.reached;
    await page.button('Close the batch').click();
    await call('PUT', `/v1/batches/${sale.id}`, { name: 'Renamed' });
    await page.confirm();
    gate.open();

    await page.shows('.progress').toContain('is 6 by now');
    await page.refusal().toContain('→ Renamed');
    await page.confirm();
    await page.shows('.heading h2').toBe('Renamed Closed');
    expect(await limitsOf(sale)).toEqual([6]);
  });

  test('make a second transfer after the reply to an equal one was lost', async () => {
    const sale = await newSale({ limit: 9 });
    await addGroup(sale, 'Toys');
    const page = await asOperator(sale, 'quotas');
    await interfere(page, asks(/quota-transfers/), loseReply);
    for (const said of ['may or may not', 'Transferred 2 ']) {
      await transfer(page, '2');
      await page.shows('.progress').toContain(said);
    }
    await page.button('Try again').click();
    await page.shows('.progress').toMatch(/^Transferred 2 from Home to Toys\. +Dismiss$/);

    expect(await limitsOf(sale)).toEqual([5, 4]);
  });
});

describe('the audit', () => {
  test('puts what differs first, and shows no all-clear once it cannot be read', async () => {
    const page = await asOperator(await newSale({ limit: 3 }), 'audit');
    await page.shows('main').toContain('Every counter equals');
    await page.route('**/audit', abort);
    await page.button('Refresh').click();
    await page.shows('[role=alert]').toContain('Not up to date');
    await page.shows('main').not.toContain('Every counter equals');

    const counter = { limit: 3, used: 1, rows: 1, solr: null };
    const groups = [
      { ...counter, groupId: 'a' },
      { ...counter, groupId: 'm', limit: 0 },
      { ...counter, groupId: 'z', rows: 2 },
    ];
    const caps = [{ ...counter, scope: 'batch', id: 'b', per: 'product', key: '😀:\tK1', rows: 0 }];
    await page.route('**/audit', (route) => route.fulfill({ json: { consistent: false, groups, caps } }));
    await page.button('Refresh').click();
    await page
      .shows('.counters td:first-child')
      .toBe('The batch’s cap per product: 😀: · K1 Differs | z Differs | m Above its limit | a');
  });

  test('filters by batch, kind and user, in names', async () => {
    const sale = await newSale({ limit: 3 });
    await call('PUT', `/v1/batches/${sale.id}-late`, { channelId: sale.id, name: 'Late' });
    await call('POST', `/v1/applications/${sale.id}-0/move`, { batchId: `${sale.id}-late` });
    const api = new Client({ url: rig.stack.url, token: await rig.stack.sign('setup', { operator: true }) });
    await api.call('deleteApplication', { id: `${sale.id}-1` });
    const page = await asOperator(sale, 'audit');
    await page
      .shows('.change-log strong')
      .toBe('Application deleted | Application moved | Applications imported | Quota set | Batch created');
    await page.shows('.change-log').toContain(`Application moved Item 0 Batch: Batch ${sale.id} → Late`);

    await page.getByLabel('Kind').selectOption('Group');
    await page
      .shows('.change-log > li:first-child')
      .toContain(`Group created Home Channel: ${sale.id} Members added: ${sale.ann}, ${sale.bob}`);
    await page.getByLabel('Made by').fill('nobody');
    await page.keyboard.press('Enter');
    await page.shows('.empty').toBe('No change matches.');
  });
});

test.each(LOOKS)('in %s, axe finds nothing serious, and no view is wider than the screen', async (_, options) => {
  const sale = await newSale({ limit: 3 });
  await addGroup(sale, 'Toys', { name: '玩具'.repeat(50), members: ['x'.repeat(255)] });
  await addGroup(sale, 'Dolls', { parentId: `${sale.id}-Toys` });
  const page = await open('olivia', options);
  for (const [name, ready, opener] of [
    ['quotas', '.quota', '.quota td button'],
    ['groups', '.members li', '.group-verbs button:last-child'],
    ['audit', '.change-log li'],
  ]) {
    await page.visit(`view=${name}&batch=${sale.id}&group=${sale.id}-Toys&scope=all`);
    await inspect(page, ready);
    if (!opener) continue;
    await page.locator(opener).first().click();
    await inspect(page, 'dialog[open]');
  }
});

test('a reader sees groups and quotas, with no control that changes anything', async () => {
  const sale = await newSale({ limit: 3 });
  const page = await asReader('');
  for (const [name, text] of [
    ['quotas', '0 of 3 used'],
    ['groups', sale.ann],
  ]) {
    await page.visit(`view=${name}&batch=${sale.id}&group=${sale.id}`);
    await page.shows('main').toContain(text);
    expect(await page.locator('main section :is(button, input:not([type=search]), select, textarea)').count()).toBe(0);
  }
});

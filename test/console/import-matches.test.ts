import { expect, test } from 'vitest';
import { inspect, LOOKS, useConsole } from './console.js';
import { chooseFile, newSeason } from './sheets.js';

const rig = useConsole({ example: false });
const { call, view } = rig;
const importInto = (id, options?) => view(`view=import&campaign=${id}&batch=${id}`, options);
const into = (page) => page.getByLabel('Into').locator('option:checked');
const readAs = (page, header) => page.getByLabel(`Read ${header} as`);

test('matches are remembered by the headers and the user, and can be changed and forgotten', async () => {
  const { id } = await newSeason(rig);
  const page = await importInto(id);
  await chooseFile(page, 'a.csv', `Handle,Item,When,Note\n${id}-x,Tea,${id},-`);
  for (const [header, target] of Object.entries({ Handle: 'id', Item: 'title', When: 'batchId', Note: '' }))
    await readAs(page, header).selectOption(target);

  const again = async (on = page) => {
    await on.visit(`view=import&campaign=${id}&batch=${id}`);
    await chooseFile(on, 'b.csv', `Item,HANDLE,Note,When\nTea,${id}-x,-,${id}b`);
    await readAs(on, 'Note').waitFor();
  };
  await again();
  await page.shows('.kept-matches').toContain('These matches are remembered');
  await page.button('Check the file').click();
  await page.button('Import 1 new or changed').click();
  await page.shows('.import-report h3').toBe('Imported');
  const { title, batchId, attributes } = await call('GET', `/v1/applications/${id}-x`);
  expect([title, batchId, attributes]).toEqual(['Tea', `${id}b`, {}]);

  await readAs(page, 'Note').selectOption('seller');
  await again();
  expect(await readAs(page, 'Note').inputValue()).toBe('seller');
  // A single batch has no column for the batch.
  await page.getByLabel('Into').selectOption({ index: 2 });
  await expect.poll(() => readAs(page, 'When').inputValue()).toBe('attributes.when');
  expect(await readAs(page, 'HANDLE').inputValue()).toBe('id');

  await chooseFile(page, 'c.csv', 'Handle,Item,Colour\nx,Tea,red');
  await readAs(page, 'Colour').waitFor();
  expect(await readAs(page, 'Handle').inputValue()).toBe('attributes.handle');

  const authorization = `Bearer ${await rig.rig.stack.sign('oscar', { operator: true })}`;
  await page.context().route('**/v1/**', (route) => route.continue({ headers: { authorization } }));
  await again();
  expect(await readAs(page, 'HANDLE').inputValue()).toBe('attributes.handle');
  await page.context().unroute('**/v1/**');

  await again();
  await page.button('Forget the matches').click();
  await page.shows('.notice').toBe('Choose the column for: Application ID, Title.');
  await again();
  expect(await readAs(page, 'HANDLE').inputValue()).toBe('attributes.handle');
});

test('the matches on show are those that the import uses, once another has changed them', async () => {
  const { id } = await newSeason(rig);
  const page = await importInto(id);
  await chooseFile(page, 'a.csv', `Handle,Link\n${id}-0,shop`);
  expect(await readAs(page, 'Link').inputValue()).toBe('url');
  await readAs(page, 'Handle').selectOption('id');
  await expect.poll(() => readAs(page, 'Link').inputValue()).toBe('attributes.link');
  await page.button('Check the file').click();
  await page.shows('.import-report').toContain('link (blank) → shop');
});

test('the dry run of groups names who leaves and who joins', async () => {
  const { id, ann, bob } = await newSeason(rig);
  const page = await importInto(id);
  await page.button('Groups').click();
  await chooseFile(page, 'a.csv', `id,name,userId\n${id},House,${ann}\n${id}-toys,Toys,${bob}`);
  await page.button('Check the file').click();
  await page
    .shows('.row-changes td:last-child')
    .toBe(`Name Home → House Members who leave ${bob} | New Name Toys Members who join ${bob}`);
});

test('a column that no application has is pointed out, and can be matched or left out', async () => {
  const { id, load } = await newSeason(rig);
  await load([{ id: `${id}-4`, attributes: { listPrice: 10 } }]);
  const page = await importInto(id);
  await chooseFile(page, 'a.csv', `id,Sale Price,Was,Memo,stock\n${id}-0,990,1200,call,0`);
  await page.button('Check the file').click();
  await page.shows('.new-columns bdi').toBe('Sale Price | Was | Memo');
  const offer = (header) => page.locator('.new-columns label', { hasText: header }).locator('select');
  await offer('Sale Price').selectOption({ label: 'Read as Price' });
  await page.shows('.new-columns bdi').toBe('Was | Memo');
  await offer('Was').selectOption({ label: 'Read as listPrice' });
  await page.shows('.new-columns bdi').toBe('Memo');
  await offer('Memo').selectOption({ label: 'Leave out' });
  await page.shows('.new-columns').toBe('');
  expect(await readAs(page, 'Was').inputValue()).toBe('attributes.listPrice');
  await page.button('Import 1 new or changed').click();
  await page.shows('.import-report h3').toBe('Imported');
  expect((await call('GET', `/v1/applications/${id}-0`)).attributes).toEqual({ price: 990, listPrice: 1200, stock: 0 });
});

test('Into follows the campaign on view, and leaves no dry run for a slot of another', async () => {
  const [{ id: first }, { id: second }] = [await newSeason(rig), await newSeason(rig)];
  const page = await importInto(first);
  await page.getByLabel('Into').selectOption({ index: 2 });
  await chooseFile(page, 'a.csv', `id,title\n${first}-x,Tea`);
  await page.button('Check the file').click();
  await page.button('Import 1 new or changed').waitFor();
  await page.link('Search').click();
  await page.link('Import').click();
  expect(await into(page).innerText()).toBe('Evening · Dec 12, 2099, 20:00');

  await page.link('Search').click();
  await page.pick(`Season ${second}`);
  await page.link('Import').click();
  expect(await into(page).innerText()).toBe(`Season ${second}`);
  expect(await page.locator('.import-report').count()).toBe(0);

  await page.pick(`Season ${first}`);
  await page.link('Search').click();
  await page.shows('h2').toBe(`Season ${first}`);
});

test('the list after an import has what it created, and nothing else', async () => {
  const { id } = await newSeason(rig);
  const page = await importInto(id);
  const rows = Array.from({ length: 51 }, (_, n) => `${id}-new${n},New ${n},Evening`);
  await chooseFile(page, 'a.csv', ['id,title,batchId', `${id}-0,Renamed,`, ...rows].join('\n'));
  await page.button('Check the file').click();
  await page.button('Import 52 new or changed').click();
  await page.button('Open the list').click();
  await page.shows('.found .title button').toMatch(/^(New \d+( \| |$)){50}$/);
  await page.button('Next').click();
  await page.shows('.found .title button').toBe('New 50');
  await page.button('New 50').click();
  await page.shows('dialog').toContain(`${id}-new50`);
});

test.each(LOOKS)('in %s, the dry run names what changes, and the cells that are no numbers', async (_, options) => {
  const { id, decide } = await newSeason(rig);
  await decide('approve', 0);
  const page = await importInto(id, options);
  const rows = [`0,Item 0,990,,`, `1,Item 1,1990,,`, `2,Pot,n/a,,Home`, 'x,Tea,45,Evening,'];
  const lines = rows.map((row) => `${id}-${row},`);
  await chooseFile(page, 'a.csv', ['id,title,price,batchId,assignedGroupId,Memo', ...lines].join('\n'));
  await page.button(options.locale ? '檢查檔案' : 'Check the file').click();
  const [reopened, edited, created] = options.locale
    ? ['退回待審核 售價 1990 → 990', ['品名 Item 2 → Pot', '（空白） → Home'], '新增']
    : ['Goes back to review Price 1990 → 990', ['Title Item 2 → Pot', '(blank) → Home'], 'New'];
  await page.shows('.row-changes td.number').toBe('2 | 4 | 5');
  const row = (n) => page.shows(`.row-changes tbody tr:nth-child(${n})`);
  await row(1).toBe(`2 Item 0 ${id}-0 ${reopened}`);
  for (const text of [...edited, '1990 → n/a']) await row(2).toContain(text);
  await row(3).toContain(`5 Tea ${id}-x ${created}`);
  await page.shows('.faults tbody tr').toBe('4 price n/a');
  await inspect(page, '.new-columns option:nth-child(3) >> xpath=..');
});

import { expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { interfere, loseReply, seriousAxeFindings, useConsole } from './console.js';
import { chooseFile, exported, newSeason } from './sheets.js';

const { call, newSale, view, asReader } = useConsole();
const countsOf = async (id) => (await call('GET', `/v1/application-counts?campaignId=${id}`)).counts;

const season = (options?) => newSeason({ call, newSale }, options);
const openView = (name, id) => view(`view=${name}&campaign=${id}&batch=${id}`);
const store = (page) => page.getByRole('button', { name: /^Import [\d,]+ new/ }).click();

async function answer(page, ...labels) {
  for (const label of labels) await page.getByLabel(label).check();
  await page.button('Check with these answers').click();
}

test('every question is asked at once, and the answers are followed', async () => {
  const { id, load } = await season();
  await load([0, 1].map((n) => ({ id: `${id}-${n}`, seller: 'Acme', sku: 'S' })));
  const page = await openView('import', id);
  await page.getByLabel('Into').selectOption({ index: 1 });
  const rows = [`${id}-0,Mine,Acme,,${id}`, `${id}-1,Taken,Bolt,S,${id}`, `${id}-x,Late,Bolt,,${id}b`];
  await chooseFile(page, 'all.csv', ['id,title,seller,sku,batchId', ...rows].join('\n'));
  await page.button('Check the file').click();
  await page
    .shows('.question legend')
    .toMatch(/another batch: 1 \| Blank cells .*: 1 \| Rows that conflict with what is stored: 1$/);
  await answer(page, 'Send each row to its own batch', 'Keep the stored values', 'Leave these rows out');
  await store(page);
  await page.shows('.import-report').toMatch(/^Imported .* New 1 Changed 1 Unchanged 0 Conflicts left out: 1/);
  expect(await Promise.all(['0', '1', 'x'].map((n) => call('GET', `/v1/applications/${id}-${n}`)))).toMatchObject([
    { title: 'Mine', sku: 'S' },
    { seller: 'Acme' },
    { batchId: `${id}b` },
  ]);
});

test("a seller's sheet is matched, mended and imported, and its status approves nothing", async () => {
  const { id, decide } = await season();
  await decide('approve', 0);
  const page = await openView('import', id);
  await page.getByLabel('Into').selectOption({ index: 1 });
  expect(page.workers()).toEqual([]);
  async function check() {
    await page.getByLabel('Read Handle as').selectOption({ label: 'Application ID' });
    await page.getByLabel('Read 品名 as').selectOption({ label: 'Title' });
    await page.getByLabel('Read 售價 as').selectOption({ label: 'Price' });
    await page.button('Check the file').click();
  }
  const header = 'Handle,品名,售價,Status\n';
  await chooseFile(page, 'shop.csv', `${header}a,,1,\nb,Tea,"1,234",\nb,Tea,2,`);
  await check();
  await page
    .shows('.faults tbody tr')
    .toMatch(/^2 B 品名 must not be empty\. \| 3 C 售價 .* Choose above .* \| 4 A Handle "b" is a duplicate of line 3/);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await page.locator('.settings [lang]').click();
  await page.button('檢查檔案').click();
  await page.shows('.faults tbody tr').toMatch(/^2 B 品名 不可空白。.*"b" 與第 3 列重複。$/);
  await page.locator('.settings [lang]').click();

  await chooseFile(page, 'shop.csv', `${header}${id}-0,Item 0,5,\n${id}-new,烏龍茶,990,Approved`);
  await check();
  await page.shows('.question').toMatch(/already decided: 1 .* would arrive approved, against no quota/);
  expect(await page.button('Check with these answers').isDisabled()).toBe(true);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await answer(page, 'Store these decisions');
  await page.shows('.import-report').toContain('approved against no quota: 1');
  await check();
  await answer(page, 'Make them pending');
  await page.shows('.import-report').toMatch(/New 1 Changed 1 Unchanged 0 Back to pending, .*: 1/);
  expect(await countsOf(id)).toMatchObject({ pending: 4, approved: 1 });
  await store(page);
  await page.shows('.import-report h3').toBe('Imported');
  expect(await countsOf(id)).toMatchObject({ pending: 6, approved: 0 });
  expect((await call('GET', `/v1/applications/${id}-new`)).attributes).toEqual({ price: 990 });
});

test('groups, batches and a grid of quotas import, and a workbook of each comes back unchanged', async () => {
  const { id } = await season();
  const page = await openView('import', id);
  const files = {
    Groups: `id,name,userId\n${id}-toys,玩具,cat-${id}`,
    Batches: `id,name,startsAt\n${id}c,Night,2099-12-12 23:00`,
    Quotas: `batchId,玩具\n${id}c,7`,
  };
  for (const [kind, text] of Object.entries(files)) {
    await page.button(kind).click();
    await chooseFile(page, 'new.csv', text);
    await page.button('Check the file').click();
    await store(page);
    await page.shows('.import-report').toMatch(/^Imported .* New 1 Changed 0/);
    await page.link('Search').click();
    const { name, bytes } = await exported(page, `${kind}: Excel`);
    await page.link('Import').click();
    await chooseFile(page, name, bytes);
    await page.button('Check the file').click();
    await page.shows('.import-report h3').toBe('No faults, and nothing to change.');
  }
  expect(await call('GET', `/v1/batches/${id}c`)).toMatchObject({
    startsAt: '2099-12-12T15:00:00.000Z',
    groups: [{ groupId: `${id}-toys`, limit: 7 }],
  });
});

test('an import goes on in another view, says what a stop left stored, and can be finished', async () => {
  const { id } = await season({ count: 1 });
  const page = await openView('import', id);
  const left = barrier();
  const expired = { status: 401, json: { code: 'unauthorized', detail: 'Not now.' } };
  let failures = 1;
  await page
    .context()
    .route(`**/v1/batches/${id}b/applications`, (route) =>
      !route.request().postDataJSON().dryRun && failures-- > 0
        ? left.wait().then(() => route.fulfill(expired))
        : route.fallback(),
    );
  await chooseFile(page, 'two.csv', `id,title,batchId\n${id}-x,X,${id}\n${id}-y,Y,${id}b\n${id}-z,Z,${id}b`);
  await page.button('Check the file').click();
  await store(page);
  await page.shows('.import-report').toContain('Storing part 2 of 2');
  await page.link('Review').click();
  await page.shows('.notes').toContain(`Import two.csv into Season ${id} Importing…`);
  left.open();
  await page.shows('.notes').toContain('Not finished');
  await page.link('Show').click();
  await page.shows('.import-report').toContain('it stored 1 and did not store 2');
  expect((await countsOf(id)).pending).toBe(2);
  await page.button('Finish the import').click();
  await page.shows('.import-report').toMatch(/^Imported .* New 2 Changed 0 Unchanged 1/);
  expect((await countsOf(id)).pending).toBe(4);
});

test('a reload during an import asks first, and afterwards says that it did not finish', async () => {
  const { id } = await season({ count: 1 });
  const page = await openView('import', id);
  await page
    .context()
    .route(`**/v1/batches/${id}/applications`, (route) => route.request().postDataJSON().dryRun && route.fallback());
  await chooseFile(page, 'one.csv', `id,title,batchId\n${id}-x,X,${id}`);
  await page.button('Check the file').click();
  await store(page);
  await page.shows('.import-report').toContain('Storing part 1 of 1');
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.reload();
  expect(await asked).toBe('beforeunload');
  await page.shows('.notice').toMatch(/one\.csv .* did not finish/);
});

test("a move that is tried again does not undo a colleague's", async () => {
  const { id } = await season();
  const page = await openView('find', id);
  await page.button('Move Item 1').click();
  await page.getByRole('radio', { name: 'Evening' }).check();
  await interfere(page, (request) => request.url().endsWith('/move') && !request.postDataJSON().dryRun, loseReply);
  await page.saved('Move 1 application');
  await page.shows('.progress').toContain('may or may not');
  await call('PUT', `/v1/batches/${id}c`, { channelId: id, name: 'Night' });
  await call('POST', `/v1/applications/${id}-1/move`, { batchId: `${id}c` });

  await page.button('Try again').click();
  await page.shows('.progress').toBe('Moved 1 Dismiss');
  expect((await call('GET', `/v1/applications/${id}-1`)).batchId).toBe(`${id}c`);
});

test("Search shows each row's slot, moves one, and withdraws a seller's and a selection", async () => {
  const { id, load, decide } = await season();
  await load([0, 1, 2].map((n) => ({ id: `${id}-${n}`, seller: 'Acme' })));
  await decide('approve', 0);
  const page = await openView('find', id);
  await page.button('Move Item 1').click();
  await page
    .shows('.slot-choices label:last-child')
    .toMatch(/^Evening Dec 12, 2099, 20:00 GMT\+8 Season s\d+ 0 of 3 used 0 pending/);
  await page.getByRole('radio', { name: 'Evening' }).check();
  expect(await seriousAxeFindings(page)).toEqual([]);
  await page.saved('Move 1 application');
  await page.shows('tbody tr:nth-child(2) .slot').toMatch(/^Evening/);

  await page.button('Acme').first().click();
  await page.shows('.segments').toMatch(/Pending ?2 Waiting list ?0 Approved ?1 .* All ?3/);
  const { name, rows } = await exported(page, 'This list: CSV');
  expect(name).toBe(`Season ${id} - Applications.csv`);
  expect(rows.map(({ title, batchId }) => [title, batchId])).toEqual([
    ['Item 0', id],
    ['Item 1', `${id}b`],
    ['Item 2', id],
  ]);
  await page.button('Withdraw this seller’s applications').click();
  await page.shows('dialog').toContain('Pending 2 Approved 1');
  await page.button('Withdraw 3 applications').click();
  await page.shows('.notes').toContain('Withdrawn 3');

  await page.getByRole('button', { name: 'Seller: Acme' }).click();
  await page.tick(4);
  await page.button('Withdraw').click();
  await page.button('Withdraw 1 application').click();
  await expect.poll(() => countsOf(id)).toMatchObject({ pending: 1, approved: 0, withdrawn: 4 });
  await page.button('Item 4').click();
  await page.shows('dialog .timeline').toContain('Withdrawn');
});

test('a reader searches and exports, and has nothing that changes anything', async () => {
  const { id, load } = await season();
  await load([{ id: `${id}-0`, seller: 'Acme' }]);
  const page = await asReader(`view=find&campaign=${id}`);
  await page.button('Acme').click();
  expect((await exported(page, 'Quotas: Excel')).rows.map(({ limit }) => limit)).toEqual([5, 3]);
  expect(await page.getByRole('button', { name: /^(Move|Withdraw this)/ }).count()).toBe(0);
  expect(await page.locator('.tick, nav a[href*=import]').count()).toBe(0);
  expect(await seriousAxeFindings(page)).toEqual([]);
});

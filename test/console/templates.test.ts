import { expect, test } from 'vitest';
import { useConsole } from './console.js';
import { chooseFile, downloaded, newSeason } from './sheets.js';

const rig = useConsole({ example: false });
const { call, view } = rig;

/** Two batches share a name, and so do two groups. */
async function withNamesakes(options?) {
  const { id } = await newSeason(rig);
  await call('PUT', `/v1/batches/${id}c`, {
    channelId: id,
    campaignId: id,
    name: 'evening',
    startsAt: '2099-12-13T20:00:00Z',
  });
  await call('PUT', `/v1/groups/${id}-all`, { channelId: id, name: '全部, "3C"' });
  for (const n of [1, 2])
    await call('PUT', `/v1/groups/${id}-${n}`, { channelId: id, name: 'Toys', parentId: `${id}-all` });
  return { id, page: await view(`view=import&campaign=${id}&batch=${id}`, options) };
}

async function template(page, kind) {
  await page.button(kind).click();
  return (await downloaded(page, 'Template: CSV')).bytes.toString();
}
async function check(page, text) {
  await chooseFile(page, 'filled.csv', text);
  await page.button('Check the file').click();
}
async function store(page, text) {
  await check(page, text);
  await page.button('Import 1 new or changed').click();
  await page.shows('.import-report h3').toBe('Imported');
}

test.each([
  [
    'Excel',
    undefined,
    ['Applications', 'Quotas', 'Groups', 'Batches'],
    'Template',
    'Check the file',
    'nothing to change',
  ],
  ['CSV', { locale: 'zh-TW' }, ['報名商品', '配額', '小組', '檔期'], '範本', '檢查檔案', '沒有需要變更'],
])(
  'an untouched template in %s changes nothing',
  async (format, options, kinds, word, checkIt, nothing) => {
    const { page } = await withNamesakes(options);
    async function comesBack(kind) {
      await page.locator('.segments').getByText(kind).click();
      const { name, bytes } = await downloaded(page, `${word}: ${format}`);
      expect(name).toContain(`${kind} - ${word}.`);
      await chooseFile(page, name, bytes);
      await page.button(checkIt).click();
      await page.shows('.import-report').toContain(nothing);
      expect(await page.locator('.notice').allInnerTexts()).toEqual([]);
    }
    for (const kind of kinds) await comesBack(kind);
    await page.locator('.segments').getByText(kinds[0]).click();
    await page.locator('.into select').selectOption({ index: 1 });
    for (const kind of kinds.slice(0, 2)) await comesBack(kind);
  },
  120_000,
);

test('a template has names, or ids where a name fits two, and imports without matching once it is filled in', async () => {
  const { id, page } = await withNamesakes();
  const applications = await template(page, 'Applications');
  expect(applications).toContain(`Names for batchId:,Batch ${id},${id}b,${id}c,`);
  expect(applications).toContain('id,title,sku,seller,url,batchId,assignedGroupId,price,stock\r\n');
  await store(page, `${applications}${id}-x,Tea,,,,Batch ${id},Home,45,3`);
  expect(await call('GET', `/v1/applications/${id}-x`)).toMatchObject({
    batchId: id,
    assignedGroupId: id,
    attributes: { price: 45 },
  });

  const quotas = await template(page, 'Quotas');
  expect(quotas).toContain(
    `batchId,Home,${id}-1,${id}-2,"全部, ""3C"""\r\nBatch ${id},,,,\r\n${id}b,,,,\r\n${id}c,,,,`,
  );
  await store(page, quotas.replace(`${id}c,`, `${id}c,7`));
  expect((await call('GET', `/v1/batches/${id}c`)).groups).toMatchObject([{ groupId: id, limit: 7 }]);

  const groups = await template(page, 'Groups');
  expect(groups).toContain(`${id}-1,Toys,"全部, ""3C""",`);
  await store(page, `${groups}${id}-3,Books,"全部, ""3C""",cat-${id}`);
  expect(await call('GET', `/v1/groups/${id}-3`)).toMatchObject({ parentId: `${id}-all`, members: [`cat-${id}`] });

  await store(page, `${await template(page, 'Batches')}${id}d,Night,,2099-12-12 23:00`);
  expect((await call('GET', `/v1/batches/${id}d`)).startsAt).toBe('2099-12-12T15:00:00.000Z');
}, 120_000);

test("an old template does not undo a colleague's change", async () => {
  const { id, page } = await withNamesakes();
  const [Groups, Batches, grid] = [
    await template(page, 'Groups'),
    await template(page, 'Batches'),
    await template(page, 'Quotas'),
  ];
  await page.getByLabel('Into').selectOption({ index: 1 });
  const Quotas = await template(page, 'Quotas');
  await call('PUT', `/v1/batches/${id}/quotas/${id}`, { limit: 9 });
  await call('PUT', `/v1/groups/${id}-1`, { channelId: id, name: 'Games' });
  await call('PUT', `/v1/batches/${id}c`, { channelId: id, name: 'Night' });

  for (const [kind, text] of Object.entries({ Quotas, Groups, Batches })) {
    await page.button(kind).click();
    await check(page, text);
    await page.shows('.question legend').toBe('Rows that conflict with what is stored: 1');
  }
  await page.button('Quotas').click();
  await store(page, grid.replace(`${id}c,`, `${id}c,7`));
  expect((await call('GET', `/v1/batches/${id}`)).groups).toMatchObject([{ limit: 9 }]);
}, 120_000);

import { expect, test } from 'vitest';
import { useConsole } from './console.js';
import { chooseFile, exported } from './sheets.js';

const { open } = useConsole({ example: false });

test('an empty deployment gets to an exported list of approved deals, in the browser alone', async () => {
  const page = await open('olivia');
  const fill = (label, text) => page.locator('dialog').getByLabel(label).fill(text);

  await page.button('Create a channel').click();
  await fill(/^Name/, 'Midnight');
  await page.saved();

  await page.button('Set up groups').click();
  await page.button('Add a group').click();
  await fill(/^Name/, '居家生活');
  await page.saved();
  await page.button('Add members').click();
  await fill('Sign-in names', 'kim');
  await page.saved();
  await page.shows('.members bdi').toBe('kim');

  await page.link('Overview').click();
  await page.button('Plan the slots').click();
  await fill(/^Name/, 'Winter');
  await page.locator('[name=timeZone]').selectOption('Asia/Taipei');
  await fill('First day', '2090-12-12');
  await fill('Last day', '2090-12-12');
  await fill('Start times on each day', '12, 20');
  await page.saved();

  await page.button('Set quotas').click();
  await page.getByLabel('Limit of 居家生活').fill('2');
  await page.button('Save').click();
  await page.shows('.quota').toContain('0 of 2 used');

  await page.link('Overview').click();
  await page.button('Import a sheet').click();
  await page.getByLabel('Into').selectOption({ index: 1 });
  await chooseFile(page, 'deals.csv', '編號,品名,Price\n007,鑄鐵鍋,1990\n008,=檯燈,590\n009,地毯,2490');
  await page.getByLabel('Read 編號 as').selectOption({ label: 'Application ID' });
  await page.getByLabel('Read 品名 as').selectOption({ label: 'Title' });
  await page.button('Check the file').click();
  await page.button('Import 3 new or changed').click();
  await page.shows('.import-report h3').toBe('Imported');

  const kim = await open('kim');
  await kim.getByLabel('Select all on this page').click();
  await kim.button('Approve').click();
  await kim.shows('.notes').toContain('Approved 2 Quota is full 1');

  await page.link('Search').click();
  await page.getByRole('button', { name: /^Approved/ }).click();
  await page.shows('.title button').toBe('鑄鐵鍋 | =檯燈');
  const { name, rows } = await exported(page, 'This list: Excel');
  expect(name).toBe('Winter - Applications - Approved.xlsx');
  const approved = { status: 'approved', decidedBy: 'kim', startsAt: '2090-12-12T12:00:00+08:00' };
  expect(rows).toMatchObject([
    { id: '007', title: '鑄鐵鍋', price: 1990, ...approved },
    { id: '008', title: '=檯燈', price: 590, ...approved },
  ]);

  await kim.getByRole('button', { name: /^Pending/ }).click();
  expect((await exported(kim, 'This list: CSV')).rows).toMatchObject([{ id: '009', status: 'pending' }]);
}, 120_000);

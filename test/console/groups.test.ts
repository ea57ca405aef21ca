import { describe, expect, test } from 'vitest';
import { barrier } from '../support/barrier.js';
import { interfere, loseReply, useConsole } from './console.js';

const { rig, sale: newSale, open } = useConsole();
const asks = (pattern) => (request) => pattern.test(request.url());
const late = (gate) => (route) => gate.wait().then(() => route.fallback());
const abort = (route) => route.abort();

async function asOperator(sale, view) {
  const page = await open('olivia');
  await page.goto(`${rig.stack.url}/console?view=${view}&batch=${sale.id}`);
  return page;
}

test('an operator edits and transfers quota, closes the batch and reads the audit', async () => {
  const sale = await newSale({ limit: 5 });
  await rig.operator.call('PUT', `/v1/groups/${sale.id}-toys`, { channelId: sale.id, name: 'Toys' });
  const page = await open('olivia');
  await page.getByLabel('Batch', { exact: true }).selectOption(sale.id);
  await page.link('Quotas').click();
  await page.getByLabel('Limit of Home').fill('8');
  await page.keyboard.press('Enter');
  await page.shows('.quota .muted').toBe('0 of 8 used | 0 of 0 used');
  await page.shows('.progress').toContain('The limit of Home is now 8.');

  await page.locator('[name=from]').selectOption({ label: 'Home' });
  await page.locator('[name=to]').selectOption({ label: 'Toys' });
  await page.getByLabel('Places').fill('9');
  await page.button('Transfer').click();
  await page.shows('.progress').toContain('can give up at most 8');
  await page.locator('[name=from]').selectOption({ label: 'Home' });
  await page.locator('[name=to]').selectOption({ label: 'Toys' });
  await page.getByLabel('Places').fill('3');
  await page.button('Transfer').click();
  await page.shows('.quota .muted').toBe('0 of 5 used | 0 of 3 used');

  await page.button('Close the batch').click();
  await page.locator('dialog .danger').click();
  await page.shows('.heading .badge').toBe('Closed');
  await page.link('Audit').click();
  await page.shows('main').toMatch(/Every counter equals.*state: open → closed.*8 → 5.*0 → 3/);
});

describe('an operator', () => {
  const limitsOf = async (sale) =>
    (await rig.operator.call('GET', `/v1/batches/${sale.id}/quotas`)).items.map(({ limit }) => limit);

  test('sees no all-clear once the audit cannot be read', async () => {
    const page = await asOperator(await newSale({ limit: 3 }), 'audit');
    await page.shows('main').toContain('Every counter equals');
    await page.route('**/audit', abort);
    await page.button('Refresh').click();

    await page.shows('[role=alert]').toContain('Not up to date');
    await page.shows('main').not.toContain('Every counter equals');
  });

  test("loses no change behind a slow one, and undoes none of a colleague's", async () => {
    const sale = await newSale({ limit: 5 });
    const page = await asOperator(sale, 'quotas');
    const limit = page.getByLabel('Limit of Home');
    await limit.fill('8');
    await limit.hover();
    await page.mouse.wheel(0, -120);
    await rig.operator.call('PUT', `/v1/batches/${sale.id}/quotas/${sale.id}`, { limit: 6 });
    await page.shows('main').toContain('0 of 6 used');
    expect(await limit.inputValue()).toBe('8');

    const gate = barrier();
    await interfere(page, (request) => request.method() === 'PUT', late(gate));
    await limit.press('Enter');
    await gate.reached;
    await page.button('Close the batch').click();
    await rig.operator.call('PUT', `/v1/batches/${sale.id}`, { name: 'Renamed' });
    await page.locator('dialog .danger').click();
    gate.open();

    await page.shows('.progress').toContain('is 6 by now');
    await page.shows('.heading h2').toBe('Renamed Closed');
    expect(await limitsOf(sale)).toEqual([6]);
  });

  test('makes a second transfer after the reply to an equal one was lost', async () => {
    const sale = await newSale({ limit: 9 });
    await rig.operator.call('PUT', `/v1/groups/${sale.id}-toys`, { channelId: sale.id, name: 'Toys' });
    const page = await asOperator(sale, 'quotas');
    await interfere(page, asks(/quota-transfers/), loseReply);
    for (const said of ['may or may not', 'Transferred 2.']) {
      await page.locator('[name=from]').selectOption({ label: 'Home' });
      await page.locator('[name=to]').selectOption({ label: 'Toys' });
      await page.getByLabel('Places').fill('2');
      await page.button('Transfer').click();
      await page.shows('.progress').toContain(said);
    }
    await page.button('Try again').click();
    await page.shows('.progress').toMatch(/^Transferred 2\. +Dismiss$/);

    expect(await limitsOf(sale)).toEqual([5, 4]);
  });
});

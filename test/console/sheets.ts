import { readFile } from 'node:fs/promises';
import { readGrids } from '../../clients/sheets/table/read-file.js';

export const chooseFile = (page, name, content) =>
  page.locator('.drop input').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

/** A campaign of the sale's batch, and of a second with a limit of 3. */
export async function newSeason({ call, newSale }, options?) {
  const sale = await newSale({ limit: 5, ...options });
  const { id } = sale;
  await call('PUT', `/v1/campaigns/${id}`, { channelId: id, name: `Season ${id}`, timeZone: 'Asia/Taipei' });
  await call('PUT', `/v1/batches/${id}`, {
    campaignId: id,
    startsAt: '2099-12-12T12:00:00+08:00',
    reviewedFields: ['attributes.price'],
  });
  await call('PUT', `/v1/batches/${id}b`, {
    channelId: id,
    campaignId: id,
    name: 'Evening',
    startsAt: '2099-12-12T20:00:00+08:00',
  });
  await call('PUT', `/v1/batches/${id}b/quotas/${id}`, { limit: 3 });
  return sale;
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.button(button).click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Uses the Export menu, and reads the download back as an object per row. */
export async function exported(page, item) {
  await page.getByText('Export', { exact: true }).click();
  const { name, bytes } = await downloaded(page, item);
  const [grid] = await readGrids({ name, bytes });
  const lines = [];
  for await (const { cells } of grid.rows()) lines.push(cells);
  const [header, ...rows] = lines;
  return { name, bytes, rows: rows.map((cells) => Object.fromEntries(header.map((key, n) => [key, cells[n]]))) };
}

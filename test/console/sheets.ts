import { readFile } from 'node:fs/promises';
import { readGrids } from '../../clients/sheets/table/read-file.js';

export const chooseFile = (page, name, content) =>
  page.locator('.drop input').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

/** Uses the Export menu, and reads the download back as an object per row. */
export async function exported(page, item) {
  await page.getByText('Export', { exact: true }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), page.button(item).click()]);
  const [name, bytes] = [download.suggestedFilename(), await readFile(await download.path())];
  const [grid] = await readGrids({ name, bytes });
  const lines = [];
  for await (const { cells } of grid.rows()) lines.push(cells);
  const [header, ...rows] = lines;
  return { name, bytes, rows: rows.map((cells) => Object.fromEntries(header.map((key, n) => [key, cells[n]]))) };
}

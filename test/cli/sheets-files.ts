import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll } from 'vitest';
import writeXlsx from 'write-excel-file/node';

/** Files in a folder that lasts as long as one test file. Workbooks come from a library that the product does not use. */
export function useFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'checklock-sheets-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  let count = 0;
  const path = (extension) => join(folder, `file${++count}.${extension}`);
  return {
    folder,
    path,
    text(content, extension = 'csv') {
      const file = path(extension);
      writeFileSync(file, content);
      return file;
    },
    async workbook(sheets) {
      const file = path('xlsx');
      await writeXlsx(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toFile(file);
      return file;
    },
    /** For what that library cannot write. Each row is the XML of its cells. */
    async rawWorkbook(rows, { after = '', rowAttributes = {} } = {}) {
      const data = rows.map((cells, index) => `<row ${rowAttributes[index + 1] ?? ''}>${cells}</row>`).join('');
      const bytes = zip({
        'xl/workbook.xml': '<workbook xmlns:r="r"><sheets><sheet name="Raw" r:id="a"/></sheets></workbook>',
        'xl/_rels/workbook.xml.rels': '<Relationships><Relationship Id="a" Target="/xl/a.xml"/></Relationships>',
        'xl/a.xml': `<worksheet><sheetData>${data}</sheetData>${after}</worksheet>`,
      });
      const file = path('xlsx');
      writeFileSync(file, bytes);
      return file;
    },
  };
}

export const zip = (parts, options = {}) =>
  zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]),
    ),
    options,
  );

export const inline = (...texts) => texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('');

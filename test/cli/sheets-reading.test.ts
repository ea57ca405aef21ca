import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openFile } from '../../clients/cli/open-file.js';
import { exportText } from '../../clients/sheets/formats/escape.js';
import { readIds } from '../../clients/sheets/import/read-ids.js';
import { attributeHeader, attributeName } from '../../clients/sheets/table/headers.js';
import { readTime } from '../../clients/sheets/table/times.js';
import { asAttribute, asCode } from '../../clients/sheets/table/values.js';
import { inline, useFiles } from './sheets-files.js';
import { readApplications } from './sheets-read.js';

const files = useFiles();

const idsIn = async (file) => readIds(await openFile(file), {});
const read = async (file, options) => (await readApplications(file, options)).rows;

describe('text files', () => {
  const clean = 'id,title,sku,unitPrice\n007,"水壺, 2\n""big""",0042,990\n8,27" pan,,12.5\n';
  const expected = [
    { id: '007', title: '水壺, 2\n"big"', sku: '0042', unitPrice: 990 },
    { id: '8', title: '27" pan', sku: null, unitPrice: 12.5 },
  ];
  const split = (delimiter) => clean.replace(/,(?! )/g, delimiter);

  test.each(
    Object.entries({
      clean,
      'a byte-order mark': `\ufeff${clean}`,
      CRLF: clean.replaceAll('\n', '\r\n'),
      'lone CR': clean.replaceAll('\n', '\r'),
      'semicolons and decimal commas': split(';').replace('12.5', '12,5'),
      tabs: split('\t'),
      'a sep line': `sep=;\n${split(';')}`,
      'a title': `Sale list, "final"; v2\n\n${clean}`,
      'a title that starts with a quote': `"Final" list\n${clean}`,
      'empty rows and columns': clean.replace('Price\n', 'Price,,\n,,,\n\n').replace('990', '990,,,,'),
      'other spellings of headers': clean.replace('id,title,sku,unitPrice', 'Application ID,TITLE, S K U ,UNIT_PRICE'),
      'spaces around cells': split(' , '),
      'a header that is repeated': clean.replace('\n8', '\nid,title,sku,unitPrice\n8'),
      'other columns first': 'Unit Price,sku,id,title\n990,0042,007,"水壺, 2\n""big"""\n12.5,,8,27" pan',
    }),
  )('%s', async (_, content) => {
    expect(await read(files.text(content))).toEqual(expected);
  });

  test('a cell may begin with a quoted word', async () => {
    expect(await read(files.text('id\ttitle\n1\t"Best" kettle\n'))).toEqual([{ id: '1', title: '"Best" kettle' }]);
  });

  test('a formula that failed is a fault in CSV too', async () => {
    await expect(read(files.text('id,title,price\n1,#N/A,#DIV/0!'))).rejects.toThrow(/error #N\/A.*error #DIV/s);
  });

  test('a quote left open does not swallow the rows after it', async () => {
    await expect(read(files.text('id,title\n1,"Wok\n2,Pan\n3,"Pot"\n'))).rejects.toThrow(
      'line 2: a quote is never closed',
    );
    expect(await read(files.text('id,title\r\n1,"""Wok""\r\nset"\r\n'))).toEqual([{ id: '1', title: '"Wok"\nset' }]);
  });

  test('another encoding is refused until it is named', async () => {
    const big5 = files.text(Buffer.from('id,title\n1,\xa4\xf4\xb3\xfd\n', 'latin1'));
    await expect(read(big5)).rejects.toThrow('--encoding');
    await expect(read(big5, { encoding: 'klingon' })).rejects.toThrow('"klingon" is no known encoding');
    expect(await read(big5, { encoding: 'big5' })).toEqual([{ id: '1', title: '水壺' }]);
    expect(await read(files.text(Buffer.from(`\ufeff${clean}`, 'utf16le')), { encoding: 'utf-16le' })).toEqual(
      expected,
    );
  });

  test('every fault is named at once, at its true line', async () => {
    const lines = [
      'Title',
      'id,title,price,decidedAt,Price',
      '1,"a\r\nb",5',
      '1.23E+17,,"1,234"',
      '3,c,1,01/02/2026,,x',
      '4,"d',
    ];
    const { message } = await read(files.text(lines.join('\r\n'))).catch((error) => error);
    expect(message.split('\n').slice(1)).toEqual([
      expect.stringMatching(/line 2, column E \(Price\): is a duplicate of column C/),
      expect.stringMatching(/line 5, column A \(id\): "1.23E\+17" has been rounded/),
      expect.stringMatching(/line 5, column B \(title\): must not be empty/),
      expect.stringMatching(/line 5, column C \(price\): "1,234" reads two ways/),
      expect.stringMatching(/line 6, column D \(decidedAt\): .* day first or month first/),
      expect.stringMatching(/line 6, column F: "x" has no header/),
      expect.stringMatching(/line 7: a quote is never closed/),
    ]);
  });

  test('a fault in every row leaves room for the others', async () => {
    const file = files.text(`id,title\n${'a b,x\n'.repeat(500)}ok,\n`);
    await expect(read(file)).rejects.toThrow(/501 faults.*line 502, column B.*and 480 more/s);
  });

  test('a missing column, an empty file and a huge one are named', async () => {
    await expect(read(files.text('id;name\n1;a'))).rejects.toThrow('line 1: the header has no column "title"');
    await expect(read(files.text('\n'))).rejects.toThrow('is empty');
    const huge = files.text('');
    truncateSync(huge, 50_000_001);
    await expect(read(huge)).rejects.toThrow('limit of 50 MB');
  });
});

describe('workbooks', () => {
  const header = ['id', 'title', 'sku', 'extra'];

  test('cells are read as the sheet shows them', async () => {
    const day = { value: new Date('2026-11-11'), format: 'mm/dd/yyyy' };
    const rows = [
      ['Sale'],
      [],
      header,
      [{ value: 7, format: '000' }, 2026, 4711, day],
      [123456789012345, 'b', '007', 0.1 + 0.2],
    ];
    expect(await read(await files.workbook({ Notes: [['Read me']], Data: rows }))).toEqual([
      { id: '007', title: '2026', sku: '4711', extra: '2026-11-11' },
      { id: '123456789012345', title: 'b', sku: '007', extra: 0.3 },
    ]);
  });

  test('rounded numbers and codes that became dates are faults', async () => {
    const file = await files.workbook({
      A: [header, [1.23e17, 'a', { value: new Date('2026-01-02'), format: 'd-mmm' }]],
    });
    await expect(read(file)).rejects.toThrow(/line 2, column A.*rounded.*line 2, column C.*made this a date/s);
  });

  test('a formula gives its stored value; errors, missing values and merged cells are faults', async () => {
    const first = [inline(...header), `${inline('a')}<c t="str"><f>X</f><v>Wok</v></c><c/><c><f>1+1</f><v>2</v></c>`];
    expect(await read(await files.rawWorkbook(first))).toEqual([{ id: 'a', title: 'Wok', sku: null, extra: 2 }]);
    const file = await files.rawWorkbook([...first, `${inline('b', 'Pan')}<c t="e"><v>#N/A</v></c><c><f>1+1</f></c>`], {
      after: '<mergeCells><mergeCell ref="C2:C3"/></mergeCells>',
    });
    await expect(read(file)).rejects.toThrow(/merged down to line 3.*#N\/A.*never calculated/s);
  });

  test('of two sheets that fit, one must be named', async () => {
    const file = await files.workbook({ Old: [header, ['a', 'A']], New: [header, ['b', 'B']] });
    await expect(read(file)).rejects.toThrow('--sheet: "Old", "New"');
    await expect(read(file, { sheet: 'Newer' })).rejects.toThrow('no such sheet');
    expect(await read(file, { sheet: 'new' })).toMatchObject([{ id: 'b' }]);
  });

  test('Chinese text is whole in a workbook of many pieces', async () => {
    const titles = Array.from({ length: 3_000 }, (_, index) => `磁吸行動電源😀${index}`.repeat(5));
    const file = await files.workbook({ A: [header, ...titles.map((title, index) => [index, title])] });
    expect((await read(file)).map(({ title }) => title)).toEqual(titles);
  });

  test('what is no workbook is refused', async () => {
    await expect(read(files.text('id,title\n', 'xlsx'))).rejects.toThrow('is no .xlsx workbook');
  });
});

describe('lists of ids', () => {
  test.each(['007\r\n\r\nb\r\n007', 'ID\n007\nb\n007\n', 'outcome;Application ID\nx;007\nx;b\nx;007'])(
    '%j',
    async (content) => {
      expect((await idsIn(files.text(content, 'txt'))).ids).toEqual(['007', 'b', '007']);
    },
  );

  test('several columns need a header, and hidden rows are refused', async () => {
    await expect(idsIn(files.text('a;Wok\nb;Pan'))).rejects.toThrow('no header with "id"');
    const filtered = await files.rawWorkbook([inline('a'), inline('b')], { rowAttributes: { 2: 'hidden="1"' } });
    await expect(idsIn(filtered)).rejects.toThrow(/line 2.*hidden row/);
  });

  test('long ids look rounded only if all of them end in zeros', async () => {
    await expect(idsIn(files.text('123456789012345000\n'))).rejects.toThrow('looks rounded');
    expect((await idsIn(files.text('123456789012345000\n123456789012345678'))).ids).toHaveLength(2);
  });
});

const FAULT = { said: expect.objectContaining({ text: expect.any(String) }) };

test.each([
  ['2026-11-11 09:30:00 +0800', undefined, '2026-11-11T09:30:00+08:00'],
  ['2026/1/2 9:30 PM UTC', undefined, '2026-01-02T21:30Z'],
  ['25.12.2026 09:30', '+01:00', '2026-12-25T09:30+01:00'],
  ['2026-11-11T09:30:00', undefined, FAULT],
  ['01/02/2026 09:30Z', undefined, FAULT],
])('the time %s with the offset %s is %j', (text, offset, time) => {
  expect(readTime(text, offset)).toEqual(time);
});

test('any exported text or header reads back the same, and starts no formula', () => {
  const pieces = [
    "'",
    '=',
    '-',
    '@',
    ' ',
    '\t',
    '\r',
    '\n',
    '0',
    '1',
    '234',
    ',',
    '.',
    'E+17',
    'E-2',
    '５',
    '#N/A',
    '$',
    '%',
    '元',
    'a',
    'B',
    '_',
    'id',
    'attributes.',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 }), (text) => {
      expect(asAttribute(exportText(text, 'attribute', 'csv'))).toBe(text);
      expect(asAttribute(exportText(text, 'attribute', 'xlsx'))).toBe(text);
      expect(asCode(exportText(text, 'text', 'csv'), {})).toBe(text);
      expect(exportText(text, 'text', 'csv')).not.toMatch(/^[=+\-@\s]|^$/);
      expect(attributeName(attributeHeader(text))).toBe(text);
    }),
    { numRuns: 5_000 },
  );
});

import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { readSheet } from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { writeTable } from '../../clients/sheets/formats/write-file.js';
import { readGrids } from '../../clients/sheets/table/read-file.js';
import { asAttribute, asCode, asTime } from '../../clients/sheets/table/values.js';
import { inline, zip } from './sheets-files.js';

const links = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, to]) => `<Relationship Id="${type}" Type="x/${type}" Target="${to}"/>`)
    .join('')}</Relationships>`;
const BOOK = '<workbook xmlns:r="r"><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>';
const sheet = (cells) => `<worksheet><sheetData><row>${cells}</row></sheetData></worksheet>`;
const styled = (pattern) =>
  `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='${pattern}'/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>`;
const parts = (cells = inline('A-1'), more = {}) => ({
  '_rels/.rels': links({ officeDocument: 'xl/workbook.xml' }),
  'xl/workbook.xml': BOOK,
  'xl/_rels/workbook.xml.rels': links({ worksheet: 'a.xml', styles: 'styles.xml', sharedStrings: 'texts.xml' }),
  'xl/a.xml': sheet(cells),
  ...more,
});
const renamed = (rename) => Object.fromEntries(Object.entries(parts()).map(([name, xml]) => [rename(name), xml]));

async function cellsOf(bytes, name = 'a.xlsx') {
  const [grid] = await readGrids({ name, bytes });
  const cells = [];
  for await (const row of grid.rows()) cells.push(...row.cells);
  return cells;
}

async function exported(values) {
  const pieces = [];
  const table = { columns: [{ header: 'a', holds: 'attribute' }], rows: values.map((value) => [value]) };
  for await (const piece of writeTable(table, 'xlsx', 'A')) pieces.push(piece);
  return Buffer.concat(pieces);
}

const attributes = (cells) => cells.map((cell) => asAttribute(cell)).map((value) => value.point ?? value);
const saying = (words) => ({ said: expect.objectContaining({ text: expect.stringContaining(words) }) });

describe("a workbook's parts", () => {
  test.each(
    Object.entries({
      'styles and shared texts that are linked and missing': parts(),
      backslashes: renamed((name) => name.replaceAll('/', '\\')),
      'another case': renamed((name) => name.toUpperCase()),
      'leading slashes': renamed((name) => `/${name}`),
      'no xl folder, and other names': {
        '_rels/.rels': links({ officeDocument: '/book.xml' }),
        'book.xml': BOOK,
        '_rels/book.xml.rels': links({ worksheet: 'x/../my%20sheet.xml' }),
        'my sheet.xml': sheet(inline('A-1')),
      },
    }),
  )('are found with %s', async (_, files) => {
    expect(await cellsOf(zip(files))).toEqual(['A-1']);
  });

  test.each(['\ufeff', ''])('in UTF-16 are refused as that', async (mark) => {
    const bytes = zip(parts('', { 'xl/workbook.xml': Buffer.from(mark + BOOK, 'utf16le') }));
    await expect(cellsOf(bytes)).rejects.toThrow('holds xl/workbook.xml in UTF-16');
  });

  test('a changed byte, a lost text and a lost sheet are damage', async () => {
    const stored = Buffer.from(zip(parts(), { level: 0 }));
    expect(await cellsOf(stored)).toEqual(['A-1']);
    stored.write('B', stored.indexOf('A-1'));
    await expect(cellsOf(stored)).rejects.toThrow('is damaged');
    await expect(cellsOf(zip(parts('<c t="s"><v>0</v></c>')))).rejects.toThrow('is damaged');
    await expect(cellsOf(zip(renamed((name) => name.replace('a.xml', 'b.xml'))))).rejects.toThrow('is damaged');
  });

  test('too much to unpack is refused, whether or not the zip admits it', async () => {
    const claiming = (size) => {
      const bytes = Buffer.from(zip(parts(inline('a'.repeat(1e6)))));
      bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
      return bytes;
    };
    await expect(cellsOf(claiming(400_000_001))).rejects.toThrow('limit of 400 MB');
    await expect(cellsOf(claiming(100))).rejects.toHaveProperty('cause.message', 'Invalid uncompressed size');
  });
});

describe('cells', () => {
  test.each([
    '<c t="inlineStr"><v>A-1</v><is><t>A-1</t></is></c>',
    '<c t="inlineStr"><is><r><t>A</t></r><r><t>-1</t></r></is><v>0</v></c>',
    '<c t="str"><v>A-1</v><is><t>A-1</t></is></c>',
    '<c t="inlineStr"><v>A-1</v></c>',
    '<c><is><t>A-1</t></is></c>',
    '<c r="a1"><v>A-1</v></c>',
  ])('%s', async (cell) => {
    expect(await cellsOf(zip(parts(cell)))).toEqual(['A-1']);
  });

  const formatted = (value, pattern) =>
    cellsOf(zip(parts(`<c><v>${value}</v></c>`, { 'xl/styles.xml': styled(pattern) })));

  test.each([
    [46368 + 20 / 24, 'h:mm', '2026-12-12T20:00:00'],
    [20 / 24, '[$-409]h:mm AM/PM', '20:00:00'],
    [20 / 24, 'yyyy-mm-dd h:mm', '20:00:00'],
    [1.5, 'h:mm', '36:00:00'],
    [90 / 1440, '[mm]', '01:30:00'],
    [90 / 1440, '[s]', '01:30:00'],
    [-90 / 1440, '[h]:mm', '-01:30:00'],
    [400, '[h]', '9600:00:00'],
    [46368, '[Red]mmm', '2026-12-12'],
    [46368, 'yyyy-mm-dd h:mm', '2026-12-12'],
    [4710088412345, 'yyyy-mm-dd', saying('is no date')],
  ])('%d in the format %s is %j', async (value, pattern, text) => {
    expect(attributes(await formatted(value, pattern))).toEqual([text]);
  });

  test.each([
    ['19:59:59.9999999999968050', '20:00:00'],
    ['1899-12-31T20:00:00', '20:00:00'],
    ['PT1H30M0.000S', '01:30:00'],
    ['-P1DT12H', '-36:00:00'],
    ['2027-12-12T19:59:59.99999979045242400', '2027-12-12T20:00:00'],
    ['2027-12-31T23:59:59.99999979Z', '2028-01-01'],
    ['2027-12-12T20:00:00.250+08:00', '2027-12-12T20:00:00.250+08:00'],
    ['2027-12-12', '2027-12-12'],
  ])('%s in Strict Open XML is %s', async (value, text) => {
    expect(attributes(await cellsOf(zip(parts(`<c t="d"><v>${value}</v></c>`))))).toEqual([text]);
  });

  test('a number has its format beside it, a built-in one too', async () => {
    const styles = { 'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="2"/></cellXfs></styleSheet>' };
    const [grid] = await readGrids({ name: 'a.xlsx', bytes: zip(parts('<c><v>12.1</v></c>', styles)) });
    expect((await grid.rows().next()).value).toMatchObject({ cells: [12.1], formats: ['0.00'] });
  });

  test('columns may be numbered', async () => {
    expect(await cellsOf(zip(parts('<c r="0"><v>1</v></c><c r="2"><v>3</v></c>')))).toEqual([1, undefined, 3]);
    await expect(cellsOf(zip(parts('<c r="1A"><v>1</v></c>')))).rejects.toThrow('is damaged');
  });

  test('midnight is a time where the format shows it', async () => {
    const [cell] = await formatted(46368, 'yyyy-mm-dd h:mm');
    expect(cell).toEqual({ date: '2026-12-12', showsMidnight: true });
    expect(asTime(cell, { utcOffset: '+08:00' })).toBe('2026-12-12T00:00:00+08:00');
    expect(await formatted(46368, 'yyyy-mm-dd')).toEqual([{ date: '2026-12-12' }]);
  });

  test.each([
    ['.5', '.5', 0.5],
    ['-.25', '-.25', -0.25],
    ["'.5", '.5', '.5'],
    ['",5"', ',5', { text: ',5', comma: 0.5 }],
    ['="00123"', '00123', '00123'],
    ['"=""990"""', '990', '990'],
    ['\'="1"', '="1"', '="1"'],
    ['="a"&"b"', '="a"&"b"', '="a"&"b"'],
    ['1.00012E11', saying('rounded'), saying('rounded')],
    ['1.2345678E7', saying('rounded'), 12345678],
    ['2E10', '2E10', '2E10'],
  ])('%s in CSV is the code %j and the attribute %j', async (text, code, attribute) => {
    const [cell] = await cellsOf(Buffer.from(text), 'a.csv');
    expect([asCode(cell, {}), ...attributes([cell])]).toEqual([code, attribute]);
  });
});

describe('text in an exported workbook', () => {
  const texts = ['4710088412345', '1.5', '#N/A', "'990", '1.2E+17', '.5'];

  test('has no apostrophe added for other readers', async () => {
    expect((await readSheet(await exported(texts))).flat()).toEqual(['a', ...texts]);
  });

  test('reads back the same, whatever it is', async () => {
    const unit = fc.constantFrom(...'\'=- \t\r\n015５,.a"$%元', 'E11', 'E+17', '#N/A', '_x000D_');
    const values = [...texts, 990, 0.1 + 0.2, ...fc.sample(fc.string({ unit, maxLength: 5 }), 20_000)];
    expect(attributes(await cellsOf(await exported(values)))).toEqual(['a', ...values]);
  });

  test('stays literal once saved with shared texts and renumbered styles, unlike what is added', async () => {
    const [, name] = /<cellStyle name="([^"]+)" xfId="1"/.exec(
      strFromU8(unzipSync(await exported([]))['xl/styles.xml']),
    );
    const saved = parts('<c s="1" t="s"><v>0</v></c><c t="s"><v>0</v></c><c s="1"><v>5</v></c>', {
      'xl/texts.xml': '<sst><si><t>990</t></si></sst>',
      'xl/styles.xml': `<styleSheet><cellXfs><xf numFmtId="49" xfId="0"/><xf numFmtId="49" xfId="7"/></cellXfs>
        <cellStyles><cellStyle name="${name}" xfId="7"/></cellStyles></styleSheet>`,
    });
    expect(attributes(await cellsOf(zip(saved)))).toEqual(['990', 990, 5]);
  });

  test('of the first release, which has apostrophes and no named style, reads as it did', async () => {
    const styles = { 'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="49" xfId="0"/></cellXfs></styleSheet>' };
    const cells = inline("'990", "' a '", '0.30000000000000004', '.5', "'.5", '1.00012E11', '="1"');
    expect(attributes(await cellsOf(zip(parts(cells, styles))))).toEqual([
      '990',
      ' a ',
      0.1 + 0.2,
      '.5',
      "'.5",
      '1.00012E11',
      '="1"',
    ]);
  });
});

test("bundled for a browser, both formats are written and read without Node's globals", async () => {
  const contents = `
    import { readGrids } from './table/read-file.js';
    import { writeTable } from './formats/write-file.js';
    export async function roundTrip(table, format) {
      const pieces = [], rows = [];
      for await (const piece of writeTable(table, format, 'A')) pieces.push(piece);
      const [grid] = await readGrids({ name: 'a.' + format, bytes: new Blob(pieces) });
      for await (const { cells } of grid.rows()) rows.push(cells);
      return JSON.stringify(rows);
    }`;
  const options = { bundle: true, platform: 'browser', write: false };
  expect((await build({ ...options, entryPoints: ['clients/sheets/**/*.ts'], outdir: 'unused' })).warnings).toEqual([]);
  const { outputFiles } = await build({
    ...options,
    stdin: { contents, resolveDir: 'clients/sheets' },
    globalName: 'sheets',
  });
  const web = {
    AbortController,
    Blob,
    CompressionStream,
    DecompressionStream,
    ReadableStream,
    TextDecoder,
    TextEncoder,
    TransformStream,
    URL,
    WritableStream,
    setTimeout,
    clearTimeout,
  };
  const { roundTrip } = runInNewContext(`var self = globalThis; ${outputFiles[0].text}; sheets`, web);

  const rows = Array.from({ length: 3_000 }, (_, index) => [`水壺😀, "${index}"`]);
  for (const format of ['csv', 'xlsx']) {
    const read = await roundTrip({ columns: [{ header: 'title', holds: 'text' }], rows }, format);
    expect(JSON.parse(read)).toEqual([['title'], ...rows]);
  }
});

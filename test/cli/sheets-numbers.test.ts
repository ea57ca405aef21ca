import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FaultsError } from '../../clients/sheets/table/faults.js';
import { asCount } from '../../clients/sheets/table/values.js';
import { useFiles } from './sheets-files.js';
import { readApplications } from './sheets-read.js';

const files = useFiles();
const FORMS = { csv: ',', semicolons: ';', tsv: '\t', xlsx: undefined };
const write = (form, rows) =>
  FORMS[form] ? files.text(stringify(rows, { delimiter: FORMS[form] })) : files.workbook({ A: rows });

async function column(cells, { form = 'csv', stored = [], ...options } = {}) {
  const file = await write(form, [['id', 'title', 'X'], ...cells.map((cell, at) => [`a${at}`, 'Wok', cell])]);
  const known = Object.fromEntries(stored.map((x, at) => [`a${at}`, { x }]));
  const { rows, ...warnings } = await readApplications(file, options, known);
  return { values: rows.map(({ x }) => x), ...warnings };
}
const cellsIn = (text) => text.split(' | ');

test.each(['Shoe size', '尺碼'])('in the column %s, EUR 38 is no price and XL is no mistake', async (header) => {
  const cells = ['EUR 38', 'EUR 39', '40', 'XL'];
  const file = await write('csv', [['id', 'title', header], ...cells.map((cell, at) => [`a${at}`, 'Boot', cell])]);
  const { rows, notNumbers } = await readApplications(file, {}, {});
  expect(rows.map((row) => row.shoeSize ?? row[header])).toEqual(['EUR 38', 'EUR 39', 40, 'XL']);
  expect(notNumbers).toBeUndefined();
});

describe.each(['csv', 'xlsx'])('a column in %s', (form) => {
  test.each([
    ['NT$1,299 | $45 | 1299元 | 20 | TWD 5 | NT$7元', [1299, 45, 1299, 20, 5, 7]],
    ['1 299,50 | 12,5 | 1.990', [1299.5, 12.5, 1990]],
    ["1'299.50 | CHF 1’000 | 1.990", [1299.5, 1000, 1.99]],
    ['１，２９９ | ￥４５ | １０', [1299, 45, 10]],
    ['-$4.50 | $-3 | −2 | $.99', [-4.5, -3, -2, 0.99]],
    ['1.299 € | 45 EUR', [1299, 45]],
    ['₹1,23,456 | ₹5', [123456, 5]],
    ['15% | 7.1 % | n/a', [0.15, 0.071, 'n/a']],
    ['1.990 | 12,50', [1990, 12.5]],
    ['1.299 € | 12,50 €', [1299, 12.5]],
    ['15% | 0.2 | 0', [0.15, 0.2, 0]],
    ['1,990 | 45 | 1,299', [1990, 45, 1299]],
    ['1,234 | 12.5', [1234, 12.5]],
    ['1,234 | 0,5', [1.234, 0.5]],
    ['1,234 | 1,234,567', [1234, 1234567]],
    ['1,234.5 | 1.234,5 | 1.99E+03', [1234.5, 1234.5, 1990]],
    ['38 | 40 | XL', [38, 40, 'XL']],
    ["$45 | '$45 | '15%", [45, '$45', '15%']],
  ])('%s is %j', async (cells, values) => {
    expect((await column(cellsIn(cells), { form })).values).toEqual(values);
  });

  test.each([
    '100% | cotton',
    '$5 | gift | wrapped',
    '1-2 | 3M | 5 kg | 10x20 | 4K | 2 XL',
    '02134 | 114 55 | 02134-1234 | $007',
    '912 345 678 | +886 912 345 678 | 0912 345 678 | 1 800 555 123',
    'AMD 5600 | PHP 8 | TOP 10 | R50',
    "5'10 | 1,20,300 | 38，40 | 192.168.1.1 | 10²",
    '12345678901234567890 | $12345678901234567',
    '$5-$10 | $5 off | $5€',
  ])('%s stays text', async (cells) => {
    expect((await column(cellsIn(cells), { form })).values).toEqual(cellsIn(cells));
  });

  test.each([
    ['1.990 | 20', 'reads two ways, 1.99 or 1990'],
    ['1,250 | 2500', 'reads two ways'],
    ['1,234', 'reads two ways'],
    ['38,40 | 40,42', 'reads two ways'],
    ['1,234 | 1.5 | 0,5', 'reads two ways'],
    ['1,799 €', 'reads two ways'],
    ['$3.499', 'reads two ways'],
    ['NT$1,299 | NT$12,99', 'reads two ways'],
    ['1,299元 | 1,29元', 'reads two ways'],
    ['15% | 20', 'the column also has 20'],
    ['4.71E+12', 'rounded'],
    ['$45 | €50', '"€50" is not in the currency or unit of "$45" on line 2'],
    ['$1 | NT$45 | US$50', '"US$50" is not in the currency or unit of "NT$45" on line 3'],
    ['$5 | 15%', 'currency or unit'],
  ])('%s is refused', async (cells, words) => {
    await expect(column(cellsIn(cells), { form })).rejects.toThrow(words);
  });
});

test('a named decimal mark settles every cell', async () => {
  expect((await column(['1,234', '€1.234'], { decimal: 'comma' })).values).toEqual([1.234, 1234]);
  expect((await column(['1,234'], { decimal: 'point', stored: [1.234] })).values).toEqual([1234]);
  for (const cell of ['12.5', '$12.5'])
    await expect(column([cell], { decimal: 'comma' })).rejects.toThrow('does not go with');
});

test('what is stored stays', async () => {
  const stored = ['$45', '€50', '15%', "'$45", '1 299', 1.99];
  expect((await column([...stored.slice(0, -1), '1.990'], { stored })).values).toEqual(stored);
  expect((await column(['15%', 'a', 'b'], { stored: [0.15] })).values).toEqual([0.15, 'a', 'b']);
  expect((await column(['100%'], { stored: ['wool', 'silk'] })).values).toEqual(['100%']);
  expect((await column(['$46'], { stored: ['$45', '$50'] })).values).toEqual([46]);
  await expect(column(['1.990', '0,5'], { stored: [1.99] })).rejects.toThrow('reads two ways');
});

test('text among numbers is listed by row', async () => {
  expect(await column(['5', 'n/a', '6', 'abc'])).toMatchObject({
    notNumbers: [
      { line: 3, header: 'X', value: 'n/a' },
      { line: 5, header: 'X', value: 'abc' },
    ],
  });
  const many = await column(Array(150).fill('abc'), { stored: [5] });
  expect([many.notNumbers.length, many.notNumbersCount]).toEqual([100, 150]);
  expect(await column(['S', 'M', '38'])).toEqual({ values: ['S', 'M', 38] });
});

test('number cells have their currency in their format', async () => {
  const cells = (...formats) => formats.map((format) => ({ value: 5, format }));
  const alike = cells('"NT$"#,##0', '_($* #,##0.00_)', '[$-409]0.0', '0"元"');
  expect((await column(alike, { form: 'xlsx' })).values).toEqual([5, 5, 5, 5]);
  const mixed = cells('"$"0', '#,##0 [$€-407]');
  await expect(column(mixed, { form: 'xlsx' })).rejects.toThrow('"€5" is not in the currency');
  expect((await column(mixed, { form: 'xlsx', stored: [5, 5] })).values).toEqual([5, 5]);
});

const FAULT = { said: expect.objectContaining({ text: expect.any(String) }) };

test.each([
  ['1,000', {}, 1000],
  ['1.000', { semicolons: true }, 1000],
  ['1.000', {}, FAULT],
  ['1,000', { semicolons: true }, FAULT],
  ['1.000', { decimal: 'point' }, 1],
  ['1 000', {}, 1000],
  ['１，０００', {}, 1000],
  ['10.0', {}, 10],
  ['$10', {}, FAULT],
  ['100%', {}, FAULT],
  ['1-2', {}, FAULT],
])('the count %s with %j is %j', (text, style, count) => {
  expect(asCount(text, style)).toEqual(count);
});

const LOCALES = Object.entries({
  'en-US': 'USD',
  'zh-TW': 'TWD',
  'ja-JP': 'JPY',
  'de-DE': 'EUR',
  'de-CH': 'CHF',
  'fr-FR': 'EUR',
  'pt-BR': 'BRL',
  'sv-SE': 'SEK',
  'pl-PL': 'PLN',
  'en-IN': 'INR',
});

test('records in any locale read back equal, or are refused', { timeout: 120_000 }, async () => {
  const seed = Number(process.env.SEED ?? Date.now() % 2 ** 31);
  console.log(`SEED=${seed}`);
  const scaled = (min, max, by) => fc.integer({ min, max }).map((whole) => whole / by);
  const record = fc.record({
    sku: fc.stringMatching(/^0\d{1,6}$/),
    price: fc.oneof(scaled(1, 9_999, 1), scaled(-99_999, 999_999_999, 100)),
    weight: fc.oneof(scaled(1, 20_000, 1_000), scaled(1, 50, 10)),
    stock: scaled(0, 3_000, 1),
    discount: scaled(0, 1_000, 1_000),
    size: fc.constantFrom('XL', '1-2', '3M', '10x20', '5 kg'),
  });
  const sheet = fc.record({
    records: fc.array(record, { minLength: 1, maxLength: 30, size: 'max' }),
    locale: fc.constantFrom(...LOCALES),
    form: fc.constantFrom(...Object.keys(FORMS)),
    currencyDisplay: fc.constantFrom('symbol', 'code', 'narrowSymbol'),
    typedSpaces: fc.boolean(),
    groupsStock: fc.boolean(),
  });
  const runs = { read: 0, refused: 0 };
  const readsBack = async ({
    records,
    locale: [locale, currency],
    form,
    currencyDisplay,
    typedSpaces,
    groupsStock,
  }) => {
    const shown = (value, options) => {
      const text = value.toLocaleString(locale, options);
      return typedSpaces ? text.replace(/\s/g, ' ') : text;
    };
    const rows = records.map(({ sku, price, weight, stock, discount, size }, at) => [
      ...[`a${at}`, 'Wok', sku],
      shown(price, {
        style: 'currency',
        currency,
        currencyDisplay,
        minimumFractionDigits: 0,
        maximumFractionDigits: 2,
      }),
      shown(weight),
      shown(stock, { useGrouping: groupsStock }),
      shown(discount, { style: 'percent', maximumFractionDigits: 1 }),
      size,
    ]);
    const file = await write(form, [['id', 'title', 'sku', 'price', 'weight', 'stock', 'discount', 'size'], ...rows]);
    const read = await readApplications(file).catch((error) => {
      if (!(error instanceof FaultsError)) throw error;
      expect(new Set(error.faults.map(({ code }) => code))).toEqual(new Set(['two_numbers']));
    });
    runs[read ? 'read' : 'refused']++;
    // The answer to the question must always be enough.
    const decimal = shown(0.5).includes(',') ? 'comma' : 'point';
    expect(read ?? (await readApplications(file, { decimal }))).toEqual({
      rows: records.map((each, at) => ({ id: `a${at}`, title: 'Wok', ...each })),
    });
  };
  await fc.assert(fc.asyncProperty(sheet, readsBack), { seed, numRuns: 300 });
  console.log(runs);
  expect(runs.read).toBeGreaterThan(runs.refused);
});

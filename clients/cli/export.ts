import { extname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Argument, type Command } from 'commander';
import { deals } from '../sheets/export/deals.js';
import { EXPORTS, type ExportKind, exportTable, RECORDS } from '../sheets/export/tables.js';
import type { ExportRow, ExportTable } from '../sheets/formats/cell.js';
import { writeTable } from '../sheets/formats/write-file.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { type FilterOptions, filterOf, narrows, withFilters } from './options.js';
import { note, plain, print } from './output.js';
import { writeWhole } from './write-whole.js';

/** What Excel changes as it opens a CSV file, quoted or not: 007 to 7, and twelve digits to 1.23457E+11. */
const ALTERED_BY_EXCEL = /^(?:0\d+|\d{12,})$/;

interface Options extends ApiOptions, FilterOptions {
  out?: string;
  at?: string;
  revisions?: boolean;
  attribute?: string[];
}

/** What is to be exported, in either of its forms. */
interface Source {
  records(): AsyncIterable<unknown>;
  table(): Promise<ExportTable>;
}

async function sheetSource(kind: ExportKind, options: Options): Promise<Source> {
  const filter = filterOf(options);
  const { batchId, campaignId, channelId } = filter;
  if (!(batchId || campaignId || channelId)) throw new Error('Give --batch, --campaign or --channel.');
  if (narrows(filter) && kind !== 'applications') throw new Error('Only applications take that filter.');
  if (options.at !== undefined) throw new Error('Only deals take --at.');
  if (options.attribute && (kind !== 'applications' || (options.json && options.out === undefined)))
    throw new Error('--attribute chooses the columns of a spreadsheet of applications, or the attributes of deals.');
  const api = await connect(options);
  // A filter on a mistyped id would give an empty list, and no error.
  await api.call('findApplications', { query: { batchId, campaignId, channelId, limit: 1 } });
  return {
    records: () => RECORDS[kind](api, filter),
    table: () => exportTable(api, kind, filter, { revisions: options.revisions, attributes: options.attribute }),
  };
}

async function dealSource(options: Options): Promise<Source> {
  const { campaignId, channelId, ...others } = filterOf(options);
  if (Object.keys(others).length > 0) throw new Error('Deals take only the filters --campaign, --channel and --at.');
  const query = { campaignId, channelId, at: options.at, attributes: options.attribute?.join(',') };
  const api = await connect(options);
  // So that a refusal comes before the header is written.
  await api.call('listDeals', { query: { ...query, limit: 1 } });
  return { records: () => api.list('listDeals', { query }), table: () => deals(api, query) };
}

async function toFile(source: Source, kind: string, file: string, options: Options): Promise<void> {
  const format = extname(file).toLowerCase();
  if (format !== '.csv' && format !== '.xlsx') throw new Error('--out must end in .csv or .xlsx.');
  let rows = 0;
  let fragile: unknown;
  async function* counted(table: ExportTable): AsyncGenerator<ExportRow> {
    for await (const row of table.rows) {
      rows++;
      fragile ??= row.find((value) => typeof value === 'string' && ALTERED_BY_EXCEL.test(value));
      yield row;
    }
  }

  await writeWhole(file, async () => {
    const whole = await source.table();
    const table = { ...whole, rows: counted(whole) };
    return writeTable(table, format === '.csv' ? 'csv' : 'xlsx', kind);
  });
  if (format === '.csv' && fragile)
    note(`Excel opens text such as ${fragile} in a CSV file as a number. Use .xlsx to keep it.`);
  print(options, { file, rows }, () => [`Wrote ${rows} ${rows === 1 ? 'row' : 'rows'} to ${file}.`]);
}

async function toStandardOutput(source: Source, options: Options): Promise<void> {
  if (options.json) {
    const records: unknown[] = [];
    for await (const record of source.records()) records.push(record);
    return print(options, records, () => []);
  }
  const { csvPieces } = await import('../sheets/formats/write-csv.js');
  const pieces = csvPieces(await source.table(), false);
  // A file or a pipe gets the text as it is stored, but a terminal would obey its escape sequences.
  const shown = process.stdout.isTTY ? Readable.from(pieces).map(plain) : pieces;
  await pipeline(shown, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had all that it wants.
    if (error.code !== 'EPIPE') throw error;
  });
}

export function exportCommand(): Command {
  const command = apiCommand(
    'export',
    'write applications, deals, quotas, decisions, groups or batches as a spreadsheet',
    [
      'export applications --batch double-twelve --out applications.xlsx',
      'export deals --campaign twelve-twelve --attribute price --out storefront.csv',
      'export quotas --batch double-twelve --out quotas.csv',
      'export decisions --batch double-twelve | head',
    ],
  );
  return withFilters(command)
    .addArgument(new Argument('<what>', 'what to export').choices([...EXPORTS, 'deals']))
    .option('--channel <id>', 'everything in this channel')
    .option('--at <time>', 'only deals whose slot is running at this time, with its offset')
    .option('--out <file>', 'a .csv or .xlsx file for Excel, in place of CSV on standard output')
    .option(
      '--attribute <name>',
      'give a column to this attribute and no other; repeats',
      (name, names: string[] = []) => [...names, name],
    )
    .option('--no-revisions', 'leave out the last columns, by which import and approve --file notice later changes')
    .action(async (kind: ExportKind | 'deals', options: Options) => {
      const source = await (kind === 'deals' ? dealSource(options) : sheetSource(kind, options));
      await (options.out === undefined
        ? toStandardOutput(source, options)
        : toFile(source, kind, options.out, options));
    });
}

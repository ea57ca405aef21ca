import { Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../api/index.js';
import { importApplications } from '../sheets/import-applications.js';
import { importGroups } from '../sheets/import-groups.js';
import { importQuotas } from '../sheets/import-quotas.js';
import type { ImportOptions, ImportResult } from '../sheets/importing.js';
import type { SheetFile } from '../sheets/read-file.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { openFile } from './open-file.js';
import { print, showProgress } from './output.js';

type Options = ApiOptions & ImportOptions & Record<'batch' | 'channel', string>;
type Importer = (api: Client, file: SheetFile, into: string, options: ImportOptions) => Promise<ImportResult>;

function describe(kind: string, result: ImportResult, dryRun: boolean): string[] {
  const { created, updated, unchanged, attributes, ignoredColumns, statusKept, membersMoved, membersRemoved } = result;
  return [
    `${dryRun ? 'Would import' : 'Imported'} ${kind}: ${created} created, ${updated} updated, ${unchanged} unchanged.`,
    result.reopened &&
      `${dryRun ? 'Would go' : 'Went'} back to pending, as a reviewed field changes: ${result.reopened}.`,
    result.editedAfterDecision &&
      `${dryRun ? 'Would be edited' : 'Edited'} after their decision, which stays: ${result.editedAfterDecision}.`,
    attributes?.length && `Columns taken as attributes: ${attributes.join(', ')}.`,
    ignoredColumns?.length && `Columns passed over: ${ignoredColumns.join(', ')}.`,
    statusKept && `Known applications that keep a status other than the file's: ${statusKept}.`,
    membersMoved && `Members moved from another group: ${membersMoved}.`,
    membersRemoved && `Members removed, as the file does not list them: ${membersRemoved}.`,
    dryRun && 'This was a dry run: nothing was changed.',
  ].filter((line) => typeof line === 'string');
}

function utcOffset(value: string): string {
  if (/^(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)$/.test(value)) return value;
  throw new InvalidArgumentError('Write it as +08:00, -05:00 or Z.');
}

const decimalOption = (): Option =>
  new Option('--decimal <mark>', 'the decimal mark, where a number such as 1,234 reads two ways').choices([
    'point',
    'comma',
  ]);

function importOf(kind: string, columns: string, into: 'batch' | 'channel', run: Importer): Command {
  const target = `--${into} ${into === 'batch' ? 'double-twelve' : 'midnight-deals'}`;
  return apiCommand(kind, `create or update ${kind}. Columns: ${columns}.`, [
    `import ${kind} ${kind}.csv ${target} --dry-run`,
    `import ${kind} ${kind}.csv ${target} --encoding big5`,
    `import ${kind} sale.xlsx ${target} --sheet ${kind}`,
  ])
    .argument('<file>', 'a CSV, TSV or .xlsx file')
    .requiredOption(`--${into} <id>`, `the ${into} to import into`)
    .option('--dry-run', 'check the file and count what would change')
    .option('--encoding <name>', 'of a text file that is not UTF-8, such as big5, gb18030 or utf-16le')
    .option('--sheet <name>', 'the sheet to read, where several fit')
    .action(async (file: string, options: Options) => {
      const result = await run(await connect(options), await openFile(file), options[into], {
        ...options,
        showProgress,
      });
      const dryRun = options.dryRun ?? false;
      print(options, { ...result, dryRun }, () => describe(kind, result, dryRun));
    });
}

export function importCommand(): Command {
  const applicationColumns = 'id, title and optionally sku, seller, url, assignedGroupId; others become attributes';
  return new Command('import')
    .description('load applications, quotas or groups from a spreadsheet')
    .addCommand(
      importOf('applications', applicationColumns, 'batch', importApplications)
        .addOption(decimalOption())
        .option('--utc-offset <offset>', 'for times in decidedAt that have none, such as +08:00', utcOffset),
    )
    .addCommand(importOf('quotas', 'groupId, limit', 'batch', importQuotas).addOption(decimalOption()))
    .addCommand(importOf('groups', 'id, name, parentId, userId, with a row per member', 'channel', importGroups));
}

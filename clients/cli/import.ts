import { Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../api/index.js';
import { importApplications } from '../sheets/import/applications.js';
import { importBatches } from '../sheets/import/batches.js';
import { importGroups } from '../sheets/import/groups.js';
import type { ImportOptions, ImportResult, Target } from '../sheets/import/importing.js';
import { importQuotas } from '../sheets/import/quotas.js';
import { quoted } from '../sheets/table/messages.js';
import type { SheetFile } from '../sheets/table/read-file.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { bare, describeChanges, describeColumns } from './import-changes.js';
import { openFile } from './open-file.js';
import { columnOption } from './options.js';
import { print, showProgress } from './output.js';

type Into = 'batch' | 'campaign' | 'channel';
type Options = ApiOptions & ImportOptions & Partial<Record<Into, string>> & { column?: Record<string, string> };
type Importer = (api: Client, file: SheetFile, into: string, options: Options) => Promise<ImportResult>;

const EXAMPLE_IDS = { batch: 'double-twelve', campaign: 'twelve-twelve', channel: 'midnight-deals' };

const targetOf = (id: string, { batch }: Options): Target =>
  batch === undefined ? { campaignId: id } : { batchId: id };

function describeDecided({ approved = 0, rejected = 0, withdrawn = 0, uncharged = 0 } = {}): string | false {
  const total = approved + rejected + withdrawn;
  return (
    total > 0 &&
    `New applications that arrive decided: ${total} (${approved} approved, ${uncharged} of them against no quota; ` +
      `${rejected} rejected; ${withdrawn} withdrawn).`
  );
}

function describe(kind: string, result: ImportResult, dryRun: boolean): string[] {
  const { created, updated, unchanged, attributes, ignoredColumns, statusKept, membersMoved, membersRemoved } = result;
  return [
    // First, so that a long list does not push the counts and warnings off the screen.
    ...(dryRun ? describeChanges(result) : []),
    `${dryRun ? 'Would import' : 'Imported'} ${kind}: ${created} created, ${updated} updated, ${unchanged} unchanged.`,
    describeDecided(result.arriveDecided),
    result.valuesCleared &&
      `Stored values ${dryRun ? 'that would be ' : ''}erased by a blank cell: ${result.valuesCleared}.`,
    result.conflictsSkipped && `Conflicts left out: ${result.conflictsSkipped}.`,
    result.conflictsOverwritten &&
      `Conflicts ${dryRun ? 'that would be ' : ''}overwritten: ${result.conflictsOverwritten}.`,
    result.erased && `Rows passed over, as their seller was erased: ${result.erased}.`,
    result.variantsSkipped && `Variant rows passed over: ${result.variantsSkipped}.`,
    result.reopened &&
      `${dryRun ? 'Would go' : 'Went'} back to pending, as a reviewed field changes: ${result.reopened}.`,
    result.editedAfterDecision &&
      `${dryRun ? 'Would be edited' : 'Edited'} after their decision, which stays: ${result.editedAfterDecision}.`,
    result.closed && `Open batches that ${dryRun ? 'would close at once' : 'are now closed'}: ${result.closed}.`,
    result.unlisted && `Applications that ${dryRun ? 'would leave' : 'left'} a waiting list: ${result.unlisted}.`,
    attributes?.length && `Columns taken as attributes: ${attributes.map(bare).join(', ')}.`,
    result.notNumbersCount && `Warning: cells that stay text in a column of numbers: ${result.notNumbersCount}.`,
    ...(result.notNumbers ?? []).map(({ line, header, value }) => `  line ${line} (${header}): ${quoted(value)}`),
    ignoredColumns?.length && `Columns passed over: ${ignoredColumns.map(bare).join(', ')}.`,
    ...describeColumns(result),
    statusKept && `Known applications that keep a status other than the file's: ${statusKept}.`,
    membersMoved && `Members moved from another group: ${membersMoved}.`,
    membersRemoved && `Members removed, as the file does not list them: ${membersRemoved}.`,
    result.becomeExempt?.length &&
      `Groups that get a first child, so that their members approve without limit where they have no quota: ${result.becomeExempt.join(', ')}.`,
    result.becomeLimited?.length &&
      `Groups that lose their last child, so that their members approve nothing where they have no quota: ${result.becomeLimited.join(', ')}.`,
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

const blanksOption = (): Option =>
  new Option('--blanks <answer>', 'what a blank cell does to a stored value').choices(['keep', 'clear']);

function importOf(kind: string, columns: string, intos: [Into, ...Into[]], run: Importer): Command {
  const target = `--${intos[0]} ${EXAMPLE_IDS[intos[0]]}`;
  const command = apiCommand(kind, `create or update ${kind}. Columns: ${columns}.`, [
    `import ${kind} ${kind}.csv ${target} --dry-run`,
    `import ${kind} ${kind}.csv ${target} --encoding big5`,
    `import ${kind} ${kind}.csv ${target} --column ${kind === 'quotas' ? 'limit=Places' : 'id=Handle'} --skip Notes`,
    `import ${kind} sale.xlsx ${target} --sheet ${kind}`,
  ])
    .argument('<file>', 'a CSV, TSV or .xlsx file')
    .option('--dry-run', 'check the file and list what would change')
    .option('--encoding <name>', 'of a text file that is not UTF-8, such as big5, gb18030 or utf-16le')
    .option('--sheet <name>', 'the sheet to read, where several fit')
    .addOption(columnOption())
    .addOption(
      new Option('--conflicts <answer>', 'for rows that changed since the export, or name another seller').choices([
        'skip',
        'overwrite',
      ]),
    )
    .option('--skip <header>', 'leave this column out; repeats', (header, skip: string[] = []) => [...skip, header]);
  for (const into of intos) command.option(`--${into} <id>`, `the ${into} to import into`);
  return command.action(async (file: string, options: Options) => {
    const [into, another] = intos.flatMap((each) => options[each] ?? []);
    if (into === undefined || another !== undefined) {
      throw new Error(`Give ${intos.length > 1 ? 'either ' : ''}${intos.map((each) => `--${each}`).join(' or ')}.`);
    }
    const result = await run(await connect(options), await openFile(file), into, {
      ...options,
      columns: options.column,
      showProgress,
    });
    const dryRun = options.dryRun ?? false;
    print(options, { ...result, answered: undefined, dryRun }, () => describe(kind, result, dryRun));
  });
}

export function importCommand(): Command {
  const applicationColumns =
    'id, title, with --campaign batchId, and optionally sku, seller, url, assignedGroupId; others become attributes';
  const batchColumns =
    'id and any of name, state, startsAt, endsAt, closesAt, reviewedFields, capTotal, capPerSeller, capPerProduct';
  const quotaColumns = 'groupId, limit and with --campaign batchId; or with --campaign batchId and a column per group';
  return new Command('import')
    .description('load applications, quotas, groups or batches from a spreadsheet')
    .addCommand(
      importOf('applications', applicationColumns, ['batch', 'campaign'], (api, file, id, options) =>
        importApplications(api, file, targetOf(id, options), options),
      )
        .addOption(decimalOption())
        .option('--utc-offset <offset>', 'for times in decidedAt that have none, such as +08:00', utcOffset)
        .addOption(blanksOption())
        .addOption(
          new Option('--history', 'store the decisions that the file gives to new rows').conflicts('skipHistory'),
        )
        .option('--skip-history', 'leave out status, chargedGroupId, decidedBy, decidedAt and reason')
        .option('--skip-variants', 'leave out rows that repeat an id and have no title'),
    )
    .addCommand(
      importOf('quotas', quotaColumns, ['batch', 'campaign'], (api, file, id, options) =>
        importQuotas(api, file, targetOf(id, options), options),
      ).addOption(decimalOption()),
    )
    .addCommand(
      importOf('groups', 'id, name, parentId, userId, with a row per member', ['channel'], importGroups)
        .addOption(blanksOption())
        .addOption(
          new Option('--members <answer>', 'whether members whom the file leaves out stay').choices(['add', 'replace']),
        ),
    )
    .addCommand(
      importOf('batches', batchColumns, ['campaign'], importBatches)
        .addOption(decimalOption())
        .addOption(blanksOption()),
    );
}

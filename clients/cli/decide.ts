import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import * as v from 'valibot';
import { type Action, countOutcomes, isRefusal, isUndecided, type Result } from '../../shared/contract/command.js';
import { explain, explainCap, explainIncomplete } from '../../shared/contract/explain.js';
import { idText, LIMITS } from '../../shared/contract/fields.js';
import { explainIssue } from '../../shared/contract/parse.js';
import type { JobRecord } from '../../shared/contract/records.js';
import { ApiError, type Client, type Input } from '../api/index.js';
import { type Filter, selectToWithdraw } from '../sheets/export/filter.js';
import { type Listed, readIds } from '../sheets/import/read-ids.js';
import { type ApiOptions, connect } from './api.js';
import { apiCommand } from './command.js';
import { openFile } from './open-file.js';
import { columnOption, type FilterOptions, filterOf, withFilters } from './options.js';
import { countsInWords, EXIT, note, print, showProgress, table } from './output.js';

const POLL_MS = 300;
const MAX_LISTED = 50;

interface Options extends ApiOptions, FilterOptions {
  column?: Record<string, string>;
  yes?: boolean;
  file?: string;
  encoding?: string;
  sheet?: string;
  reason?: string;
  atomic?: boolean;
  dryRun?: boolean;
  key?: string;
}

interface Decided {
  results: Result[];
  replayed?: boolean;
  job?: JobRecord;
}

const DESCRIPTIONS: Record<Action, string> = {
  approve: "approve applications, within your group's quota",
  reject: 'reject pending applications',
  revoke: 'undo approvals and rejections',
  withdraw: 'take applications out for good (operators and submitters)',
};

function readId(value: string): string {
  const [issue] = v.safeParse(idText, value).issues ?? [];
  if (issue) throw new InvalidArgumentError(`It ${explainIssue(issue).en}`);
  return value;
}

export function decideCommand(action: Action): Command {
  const who = action === 'withdraw' ? '' : ' --as alice';
  const examples = [`${action} FS-1001 FS-1002${who}`, `${action} --file ids.csv --dry-run`];
  if (action === 'withdraw') examples.push('withdraw --campaign twelve-twelve --seller Voltway --yes');
  const command = apiCommand(action, DESCRIPTIONS[action], examples)
    .argument('[ids...]', 'application ids, with spaces between', (id, ids: string[] = []) => [...ids, readId(id)])
    .option('--file <file>', 'read the ids from a list, or from a sheet with an id column')
    .option('--encoding <name>', "the file's encoding, if not UTF-8: big5, gb18030, utf-16le")
    .option('--sheet <name>', 'the sheet of an .xlsx file')
    .addOption(columnOption())
    .option('--atomic', `all or nothing; ${LIMITS.bulkIds} ids at most`)
    .option('--dry-run', `show the outcomes and change nothing; ${LIMITS.bulkIds} ids at most`)
    .option('--key <key>', 'the request id; with the same one, running this again never acts twice', readId);
  if (action !== 'approve') command.option('--reason <text>', 'kept with each decision');
  if (action === 'withdraw')
    withFilters(command).option('--yes', 'withdraw what the filters find, and not only count it');
  return command.action((ids: string[], options: Options) => {
    const filter = filterOf(options);
    if (Object.keys(filter).length === 0) return run(action, ids, options);
    // A filter finds other ids each time, and a key belongs to one list of them.
    if (ids.length > 0 || options.file || options.key) throw new Error('Filters do not go with ids, --file or --key.');
    return withdrawFiltered(filter, options);
  });
}

async function withdrawFiltered(filter: Filter, options: Options): Promise<void> {
  if (!(filter.batchId || filter.campaignId || filter.seller)) throw new Error('Add --batch, --campaign or --seller.');
  const { ids, counts } = await selectToWithdraw(await connect(options), filter);
  const found = `Applications to withdraw: ${ids.length}${ids.length > 0 ? ` (${countsInWords(counts)})` : ''}.`;
  if (ids.length === 0 || options.dryRun) {
    const dryRun = options.dryRun ?? false;
    return print(options, { dryRun, matched: ids.length, statuses: counts, counts: {}, results: [] }, () => [
      `${found} Nothing changed.`,
    ]);
  }
  if (ids.length > LIMITS.jobIds) throw new Error(`${found} The limit is ${LIMITS.jobIds}: add --batch or --status.`);
  if (!options.yes) throw new Error(`${found} A withdrawal is final, so add --yes. Nothing changed.`);
  note(found);
  return run('withdraw', ids, options, true);
}

async function run(action: Action, given: string[], options: Options, filtered = false): Promise<void> {
  const file: Listed = options.file
    ? await readIds(await openFile(options.file), { ...options, columns: options.column, action })
    : { ids: [] };
  // The file's batch says nothing about ids that are given beside it.
  const seen = given.length > 0 ? { ...file.seen, batchId: undefined } : file.seen;
  const listed = [...given, ...file.ids];
  const applicationIds = [...new Set(listed)];
  if (applicationIds.length < listed.length) note(`Repeated ids left out: ${listed.length - applicationIds.length}.`);
  if (applicationIds.length === 0) throw new Error('Give at least one application id, or a --file that has one.');
  const asJob = applicationIds.length > LIMITS.bulkIds;
  if (asJob && (options.atomic || options.dryRun)) {
    throw new Error(
      `--atomic and --dry-run take at most ${LIMITS.bulkIds} ids, and there are ${applicationIds.length}.`,
    );
  }

  const api = await connect(options);
  const { reason, atomic, dryRun = false, key = randomUUID() } = options;
  const again = `Run it again${filtered ? '' : ` with --key ${key}`} to finish; nothing is done twice.`;
  const deciding: Promise<Decided> = asJob
    ? runJob(api, key, { action, applicationIds, reason, ...seen }, filtered)
    : api.call(`${action}Many`, { body: { applicationIds, reason, atomic, dryRun, ...seen }, key });
  const {
    results,
    job,
    replayed = false,
  } = await deciding.catch((error) => {
    const settled = error instanceof ApiError && error.status >= 400 && error.status < 500 && !error.mayHaveApplied;
    throw settled ? error : new Error(`${error.message}\n${again}`);
  });

  const counts = countOutcomes(results);
  print(options, { requestId: key, dryRun, replayed, counts, results, job }, () => describe(results, counts));
  if (dryRun) note('This was a dry run: nothing changed.');
  else if (replayed && !job) note('These outcomes were already stored under this key, by an earlier run or try.');
  // The other outcomes speak for themselves.
  for (const outcome of ['forbidden', 'invalid_state'] as const) {
    const first = results.find((result) => result.outcome === outcome);
    if (first) note(explain(outcome, first).en);
  }
  if (counts.batch_closed) {
    note(
      'Those marked batch_closed are in a closed batch. An operator can reopen it with `checklock batch ID --state open`, and a later --closes-at if its time has passed. Then use a new --key or none.',
    );
  }
  if (counts.changed) {
    note(
      `Those marked changed were ${action === 'revoke' ? 'decided' : 'edited or moved'} since the file was made. Export them again, review, and use a new --key or none.`,
    );
  }
  if (results.some(({ outcome, quota }) => outcome === 'approved' && !quota)) {
    note('Some approvals count against no quota.');
  }

  if (job?.state === 'cancelled') throw new Error(`The job was cancelled after ${job.decided} of ${job.total}.`);
  if (job?.state === 'failed')
    throw new Error(`The job failed after ${job.decided} of ${job.total}: ${job.error}\n${again}`);
  if (results.some(({ outcome }) => isUndecided(outcome))) throw new Error(`Some were left undecided. ${again}`);
  if (results.some(({ outcome }) => isRefusal(outcome))) process.exitCode = EXIT.refused;
}

async function runJob(api: Client, key: string, body: Input<'createJob'>['body'], filtered: boolean): Promise<Decided> {
  const created = await api.call('createJob', { body, key });
  let job: JobRecord = created.state === 'failed' ? await api.call('retryJob', { id: key }) : created;
  const follow = filtered ? '' : `; the same command with --key ${key} follows it again`;
  note(`Job ${key} has ${job.total} ids. It goes on if you stop this${follow}.`);
  while (job.state === 'queued' || job.state === 'running') {
    showProgress(job.decided, job.total);
    await sleep(POLL_MS);
    job = await api.call('getJob', { id: key });
  }
  showProgress();
  return { results: await api.all('listJobResults', { id: key }), job, replayed: created.replayed };
}

/** Every result of a short list; of a long one, the first of those that need a look. */
function describe(results: Result[], counts: Record<string, number>): string[] {
  const wrong = ({ outcome }: Result): boolean => isRefusal(outcome) || isUndecided(outcome);
  const shown = results.length > MAX_LISTED ? results.filter(wrong).slice(0, MAX_LISTED) : results;
  const rows = shown.map((result) => {
    const { applicationId, outcome, quota, cap } = result;
    const capped = cap && (outcome === 'incomplete' ? explainIncomplete(applicationId, cap) : explainCap(cap));
    return [
      `${wrong(result) ? '✗' : '✓'} ${applicationId}`,
      outcome,
      capped ? capped.en : quota ? `${quota.groupId}: ${quota.used} of ${quota.limit}` : '',
    ];
  });
  return [...table(rows), countsInWords(counts) + (shown.length < results.length ? ' (--json lists them all)' : '')];
}

import type { Status } from '../../../shared/contract/command.js';
import type { Client, LoadRecord } from '../../api/index.js';
import type { Value } from '../formats/cell.js';
import type { Column } from '../table/faults.js';
import { say } from '../table/messages.js';
import type { SheetFile } from '../table/read-file.js';
import { Table } from '../table/table.js';
import { asZonedTime } from '../table/values.js';
import { readEffects, storedAttributes } from './application-changes.js';
import { keepUnmatched, resolveNames } from './application-names.js';
import {
  headersOf,
  type ImportOptions,
  type ImportResult,
  readScope,
  type Scope,
  sendSteps,
  type Target,
} from './importing.js';
import { addKnown, addMoved, findErased, keepReassignments, readDeleted, type Stored } from './known.js';
import { ONLY_IF_NEW, pastLimits, postLoad, type Trial, tryLoads } from './loads.js';
import { Questions } from './questions.js';
import {
  type ApplicationField,
  type ApplicationTable,
  type ApplicationValues,
  applicationLayout,
  attributeColumns,
  cellsOver,
  DESCRIPTION,
  type GivenRow,
  readRows,
  SLOT_HEADERS,
  showSkus,
} from './read-applications.js';
import { AttributeReader } from './read-attributes.js';

interface Planned {
  line: number;
  batchId: string;
  application: ApplicationValues & { attributes?: object; ifRevision?: number };
  given: GivenRow;
  before: Stored | undefined;
}

interface Run {
  api: Client;
  table: ApplicationTable;
  /** The columns of attributes. */
  columns: Map<string, Column>;
  questions: Questions;
  options: ImportOptions;
}

function batchOf(
  table: ApplicationTable,
  scope: Scope,
  { line, id, values }: GivenRow,
  before?: Stored,
): string | undefined {
  const { campaign, batches } = scope;
  if (!campaign) return [...batches.keys()][0];
  const named = values.batchId as string | null | undefined;
  const batchId = named ?? before?.batchId;
  if (batchId && batches.has(batchId)) return batchId;
  if (named === undefined) throw table.missing('batchId');
  table.fault(line, 'batchId', say('needs_batch', { value: id }));
  return undefined;
}

/**
 * A blank cell is sent only over a value that was seen. While that question is open it is tried as clearing, which
 * brings out every conflict that an answer could lead to.
 */
function toApplication(
  { table, columns, options }: Run,
  given: GivenRow,
  before: Stored | undefined,
  operator: boolean,
): Planned['application'] {
  const { batchId: _, status, chargedGroupId, decidedBy, decidedAt, reason, ...described } = given.values;
  const clears = (stored: Value | null | undefined): boolean => options.blanks !== 'keep' && (stored ?? '') !== '';
  for (const name of DESCRIPTION) if (described[name] === null && !clears(before?.[name])) delete described[name];
  const cleared = Object.entries(before?.attributes ?? {}).flatMap(([name, stored]) =>
    columns.has(name) && !Object.hasOwn(given.attributes, name) && clears(stored) ? [[name, null]] : [],
  );
  const attributes = cleared.length > 0 ? { ...given.attributes, ...Object.fromEntries(cleared) } : given.attributes;
  // A known application keeps its decision. Its status is sent to be counted, by whoever may name it.
  const history = before
    ? { status: (operator || status === 'pending' ? status : null) ?? undefined }
    : { status: status ?? undefined, chargedGroupId, decidedBy, decidedAt, reason };
  // An export without revisions may be older than any edit, so its row for an edited application must change nothing.
  const assumed = before && before.revision > 1 && table.isExport() ? ONLY_IF_NEW : undefined;
  return {
    ...described,
    ...history,
    attributes: columns.size > 0 ? attributes : undefined,
    ifRevision: before && (given.revision ?? assumed),
  };
}

/** An exported row whose application is gone is a conflict, unless it never was here, or is skipped as erased. */
async function settleDeleted({ api, questions, options }: Run, channelId: string, rows: Planned[]): Promise<Planned[]> {
  const isGone = ({ given, before }: Planned): boolean => Boolean(given.revision && !before);
  if (!rows.some(isGone)) return rows;
  const deleted = await readDeleted(api, channelId);
  const wasHere = (row: Planned): boolean => isGone(row) && deleted.has(row.given.id);
  const erased = await findErased(api, rows.filter(wasHere));
  return rows.filter((row) => {
    if (!wasHere(row) || erased.has(row.line)) return true;
    questions.add('conflicts', row.line, undefined, say('deleted', { value: row.given.id }));
    return options.conflicts === 'overwrite';
  });
}

/** Has the API try the rows, and again once its conflicts are settled as the options say. */
async function settleConflicts(run: Run, rows: Planned[]): Promise<{ rows: Planned[]; trial: Trial }> {
  const { api, table, columns, questions, options } = run;
  const trial = await tryLoads(api, rows, options);
  const conflicts = new Map(
    trial.refusals.flatMap(({ row: line, code }) =>
      ['changed', 'seller_mismatch'].includes(code) ? [[line, code]] : [],
    ),
  );
  const settled = rows.flatMap((row) => {
    const { line, given, before, application } = row;
    if (!before || !conflicts.has(line)) return row;
    if (conflicts.get(line) === 'changed') {
      const differences = cellsOver(table, columns, given, before)
        .filter(({ value, stored }) => value !== stored && (value !== null || options.blanks !== 'keep'))
        .map(({ column, value, stored }) => ({ header: column.header, file: value, stored }));
      questions.differing.push(differences.map(({ header }) => header));
      const message = say('changed_since', { value: given.id, differences, unsure: !given.revision });
      questions.add('conflicts', line, undefined, message);
    } else {
      const sellers = { value: given.id, stored: before.seller ?? '', file: String(given.values.seller ?? '') };
      questions.add('conflicts', line, table.columns.get('seller'), say('other_seller', sellers));
    }
    return options.conflicts === 'skip' ? [] : { ...row, application: { ...application, ifRevision: before.revision } };
  });
  if (conflicts.size === 0 || !options.conflicts) return { rows, trial };
  return { rows: settled, trial: await tryLoads(api, settled, options) };
}

/** Notes the new rows that are decided and the blanks over stored values, and counts the former. */
function askOfRows({ table, columns, questions }: Run, rows: Planned[]): ImportResult['arriveDecided'] {
  const decided = { approved: 0, rejected: 0, withdrawn: 0, uncharged: 0 };
  for (const { line, given, before } of rows) {
    const { status, chargedGroupId } = given.values;
    for (const { column, value, stored } of before ? cellsOver(table, columns, given, before) : []) {
      if (value !== null || stored === null || stored === '') continue;
      questions.add('blanks', line, column, say('blank_over', { value: given.id, stored }));
    }
    if (before || !status || status === 'pending') continue;
    const uncharged = status === 'approved' && !chargedGroupId;
    decided[status as keyof typeof decided]++;
    if (uncharged) decided.uncharged++;
    const message = say('arrives_decided', { value: given.id, status: status as Status, uncharged });
    questions.add('history', line, table.columns.get('status'), message);
  }
  return decided;
}

function sum(answers: (LoadRecord | undefined)[]): ImportResult {
  const total = (name: Exclude<keyof LoadRecord, 'dryRun' | 'counters'>): number =>
    answers.reduce((soFar, each) => soFar + (each?.[name] ?? 0), 0);
  return {
    created: total('created'),
    updated: total('updated'),
    unchanged: total('unchanged'),
    statusKept: total('statusKept'),
    reopened: total('reopened'),
    editedAfterDecision: total('editedAfterDecision'),
    erased: total('erased') || undefined,
  };
}

/**
 * Each row names the revision that was checked, so that neither it nor its retry undoes a later change. The trial went
 * without, since a revision also allows another seller.
 */
async function store({ api, options }: Run, rows: Planned[], { loads, answers }: Trial): Promise<void> {
  const revisions = new Map(rows.map(({ line, before }) => [line, before?.revision ?? ONLY_IF_NEW]));
  const steps = loads.flatMap((load, index) => {
    const { batchId, lines } = load;
    const size = lines.length - (answers[index]?.unchanged ?? 0);
    // A decision since the trial changes what a load reopens, so the stored load's counts replace the trial's.
    const send = async (): Promise<void> => {
      const applications = load.applications.map((each, at) => ({
        ...each,
        ifRevision: revisions.get(lines[at] ?? 0),
      }));
      const stored = await postLoad(api, { ...load, applications }, false);
      // A load that was sent again after a lost reply finds nothing left to change.
      if (stored.unchanged !== lines.length) answers[index] = stored;
    };
    return size > 0 ? { line: lines[0] ?? 0, size, batchId, send } : [];
  });
  options.willCreate?.(rows.flatMap(({ given, before }) => (before ? [] : given.id)));
  await sendSteps(steps, 'new and changed rows', options);
}

export async function importApplications(
  api: Client,
  file: SheetFile,
  target: Target,
  options: ImportOptions,
): Promise<ImportResult> {
  const scope = await readScope(api, target);
  const layout = applicationLayout(scope.campaign && asZonedTime(scope.campaign), options.skipHistory);
  const [{ operator }, known] = await Promise.all([api.call('getMe'), addKnown(api, new Map(), target)]);
  const stored = storedAttributes(known);
  const table = await Table.open(file, layout, { ...options, stored });
  const slotColumns = scope.campaign ? SLOT_HEADERS.flatMap((header) => table.other(header) ?? []) : [];
  const columns = attributeColumns(table, slotColumns);
  const newColumns = new Map([...columns].filter(([name]) => !stored.has(name)));
  const newAttributes = known.size > 0 ? [...newColumns.keys()].sort() : undefined;
  const questions = new Questions(table.faults.source, options);
  const run = { api, table, columns, questions, options };

  const reader = new AttributeReader(table, columns, known);
  const { rows: read, variantsSkipped } = await readRows(table, reader, known, options.skipVariants);
  await addMoved(api, known, scope, read);
  showSkus(read, known);
  const warnings = reader.settle(read);
  const givenRows = await resolveNames({ api, table, operator }, scope, known, read, newColumns);
  keepUnmatched(table, known, givenRows);
  await keepReassignments(api, known, givenRows);
  const planned = givenRows.flatMap((given) => {
    const { line, id, ignoredBatch } = given;
    const before = known.get(id);
    if (!before && !table.columns.has('title')) throw table.missing('title');
    // A title cannot be erased, so a blank one keeps what is stored.
    if (table.columns.has('title') && !given.values.title && (!before || options.blanks === 'clear')) {
      table.fault(line, 'title', say('blank'));
      return [];
    }
    const batchId = batchOf(table, scope, given, before);
    if (ignoredBatch && ignoredBatch !== batchId) {
      questions.add('batch', line, undefined, say('names_batch', { value: id, batchId: ignoredBatch }));
    }
    return batchId ? { line, batchId, given, before, application: toApplication(run, given, before, operator) } : [];
  });
  const { rows, trial } = await settleConflicts(run, await settleDeleted(run, scope.channelId, planned));
  const someErased = trial.answers.some((answer) => answer?.erased);
  const erased = await findErased(api, someErased ? rows.filter(({ before }) => !before) : []);
  const taken = rows.filter(({ line }) => !erased.has(line));
  const arriveDecided = askOfRows(run, taken);

  // What the API refuses under one reading it may take under the other.
  if (questions.open().length === 0) {
    for (const { row: line, field, why } of trial.refusals)
      table.fault(line, field as ApplicationField, say('refused', { why }));
    for (const fault of pastLimits(trial)) table.fault(...fault);
  }
  table.faults.throwIfAny();
  questions.throwIfOpen();

  const effects = await readEffects(api, scope, taken, options.dryRun);
  if (!options.dryRun) await store(run, rows, trial);
  return {
    ...sum(trial.answers),
    ...questions.counts(),
    ...warnings,
    variantsSkipped,
    arriveDecided,
    ...effects,
    newAttributes,
    likelyColumns: table.likely.filter(({ field }) => field in layout.fields),
    attributes: [...columns.keys()].sort(),
    ignoredColumns: headersOf(slotColumns),
  };
}

// The command's spreadsheet code, off the page's thread. A worker does one task, and is then ended.
import { type ApiError, Client } from '../../api/index.js';
import type { Filter } from '../../sheets/export/filter.js';
import { type ExportKind, exportTable } from '../../sheets/export/tables.js';
import {
  applicationsTemplate,
  batchesTemplate,
  type Captions,
  groupsTemplate,
  quotasTemplate,
} from '../../sheets/export/templates.js';
import { columnLetters, type ExportRow, type ExportTable } from '../../sheets/formats/cell.js';
import { FlawedFile } from '../../sheets/formats/flaws.js';
import { writeTable } from '../../sheets/formats/write-file.js';
import { importApplications } from '../../sheets/import/applications.js';
import { importBatches } from '../../sheets/import/batches.js';
import { importGroups } from '../../sheets/import/groups.js';
import {
  type ImportOptions,
  type ImportResult,
  ImportStopped,
  isOvertaken,
  type Target,
} from '../../sheets/import/importing.js';
import { type Inspection, inspect } from '../../sheets/import/inspect.js';
import { type Question, QuestionsError } from '../../sheets/import/questions.js';
import { importQuotas } from '../../sheets/import/quotas.js';
import { type Fault, FaultsError, FileError } from '../../sheets/table/faults.js';
import { readGrids, type SheetFile } from '../../sheets/table/read-file.js';
import { commonTexts } from '../language/common.js';
import type { Language } from '../language/translated.js';
import { withFieldsInWords } from './field-words.js';
import { word } from './messages.js';

export type ImportKind = Exclude<ExportKind, 'decisions'>;

type Format = 'csv' | 'xlsx';

export interface ImportTask {
  file: File;
  kind: ImportKind;
  into: { type: 'campaign' | 'batch' | 'channel'; id: string };
  options: Omit<ImportOptions, 'showProgress' | 'willCreate'>;
}

export interface Progress {
  done: number;
  total: number;
  phase: 'checking' | 'storing';
  /** The applications that are about to be created. */
  created?: string[];
}

/** The first of `count` places in a file, each with what is said of it. */
export interface Places {
  count: number;
  listed: { line: number; column: string; text: string }[];
}

/** An error in the user's language, as plain data: its class would not survive the way to the page. */
export interface Failure {
  message: string;
  faults?: Places;
  questions?: (Places & Pick<Question, 'topic' | 'mostly'>)[];
  stopped?: ImportStopped['counts'];
  /** Someone else changed what the import was about to replace. */
  overtaken?: boolean;
}

export type Tasks = typeof TASKS;
export type Asked = { task: keyof Tasks; input: unknown; token: string; language: Language };
export type Answer = { progress: Progress } | { result: unknown } | { failure: Failure };

const answer = (message: Answer): void => postMessage(message);
const sheetFile = (file: File): SheetFile => ({ name: file.name, bytes: file });
const targetOf = ({ type, id }: ImportTask['into']): Target =>
  type === 'batch' ? { batchId: id } : { campaignId: id };

async function toBlob(table: ExportTable, format: Format, sheet: string): Promise<Blob> {
  const pieces: BlobPart[] = [];
  for await (const piece of writeTable(table, format, sheet)) pieces.push(piece.slice());
  return new Blob(pieces);
}

const TASKS = {
  sheets: async (file: File): Promise<string[]> =>
    (await readGrids(sheetFile(file))).flatMap(({ sheet }) => sheet ?? []),

  inspect: ({ file, kind, into, options }: ImportTask): Promise<Inspection> =>
    inspect(sheetFile(file), kind, { ...options, acrossBatches: into.type === 'campaign' }),

  import({ file, kind, into, options: given }: ImportTask, api: Client): Promise<ImportResult> {
    const options: ImportOptions = {
      ...given,
      willCreate: (created) =>
        created.length > 0 && answer({ progress: { done: 0, total: 1, phase: 'storing', created } }),
      showProgress: (done = 0, total = 0, phase) => phase && answer({ progress: { done, total, phase } }),
    };
    if (kind === 'groups') return importGroups(api, sheetFile(file), into.id, options);
    if (kind === 'batches') return importBatches(api, sheetFile(file), into.id, options);
    return (kind === 'quotas' ? importQuotas : importApplications)(api, sheetFile(file), targetOf(into), options);
  },

  async export(
    { kind, filter, format }: { kind: ExportKind; filter: Filter; format: Format },
    api: Client,
  ): Promise<{ blob: Blob; rows: number }> {
    const table = await exportTable(api, kind, filter);
    let rows = 0;
    async function* counted(): AsyncGenerator<ExportRow> {
      for await (const row of table.rows) {
        rows++;
        yield row;
      }
    }
    const blob = await toBlob({ ...table, rows: counted() }, format, kind);
    return { blob, rows };
  },

  async template(
    { kind, into, format, captions }: Pick<ImportTask, 'kind' | 'into'> & { format: Format; captions: Captions },
    api: Client,
  ): Promise<Blob> {
    const table = await {
      applications: () => applicationsTemplate(api, targetOf(into), captions),
      quotas: () => quotasTemplate(api, targetOf(into)),
      groups: () => groupsTemplate(api, into.id),
      batches: () => batchesTemplate(api, into.id),
    }[kind]();
    return toBlob(table, format, kind);
  },
};

function describe(error: Error, language: Language): Failure {
  if (error instanceof FileError || error instanceof FlawedFile) return { message: word(error.said, language) };
  if (error instanceof ImportStopped) {
    return { message: (error.cause as Error).message, stopped: error.counts, overtaken: isOvertaken(error.cause) };
  }
  const places = (count: number, faults: Fault[]): Places => ({
    count,
    listed: faults.map((fault) => ({
      line: fault.line,
      column: fault.column ? `${columnLetters(fault.column.index)} ${fault.column.header}` : '',
      text: word(fault, language),
    })),
  });
  if (error instanceof FaultsError) return { message: '', faults: places(error.count, error.faults) };
  if (!(error instanceof QuestionsError)) return { message: error.message };
  return {
    message: '',
    questions: error.questions.map(({ topic, mostly, count, cases }) => ({ topic, mostly, ...places(count, cases) })),
  };
}

addEventListener('message', async ({ data: { task, input, token, language } }: MessageEvent<Asked>) => {
  const t = commonTexts[language];
  function onError(error: ApiError): void {
    const detail = error.problem && withFieldsInWords(error.problem.detail, language);
    error.message = detail ?? (error.status === 0 ? t.offline : t.gateway(error.status));
  }
  try {
    answer({ result: await TASKS[task](input as never, new Client({ url: '', token, language: t.locale, onError })) });
  } catch (error) {
    answer({ failure: describe(error as Error, language) });
  }
});

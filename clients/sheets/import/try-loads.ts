import { ApiError, type Client, type Input, type LoadRecord } from '../../api/index.js';
import type { ImportOptions } from './importing.js';
import { addToLoads, type Load } from './loads.js';

export interface Refusal {
  line: number;
  code: string;
  /** Such as `title` or `attributes.price`. */
  field?: string;
  why: string;
}

export interface Trial {
  loads: Load[];
  /** Missing for a load that is refused. */
  answers: (LoadRecord | undefined)[];
  refusals: Refusal[];
}

const ROW_FIELD = /^applications\[(\d+)](?:\.(.+))?/s;

export const postLoad = (api: Client, { batchId, applications }: Load, dryRun: boolean): Promise<LoadRecord> =>
  api.call('loadApplications', { id: batchId, body: { applications, dryRun } as Input<'loadApplications'>['body'] });

/** The API's refusal of a load, line by line. A full quota or cap is put at the first row that arrives approved. */
function refusalsOf({ applications, lines }: Load, error: unknown): Refusal[] {
  const problem = error instanceof ApiError ? error.problem : undefined;
  if (!problem) throw error;
  const named = ROW_FIELD.exec(problem.field ?? '')?.[1];
  const isFull = problem.code === 'quota_exceeded' || problem.code === 'cap_exceeded';
  if (!problem.refusals && !named && !isFull) throw error;
  const approved = applications.findIndex((each) => 'status' in each && each.status === 'approved');
  const refusals = problem.refusals ?? [{ ...problem, index: named ? Number(named) : Math.max(approved, 0) }];
  return refusals.map(({ index, code, field = '', detail }) => ({
    line: lines[index] as number,
    code,
    field: ROW_FIELD.exec(field)?.[2],
    why: detail.replace(field, '').replace(/^[:：]?\s*/, ''),
  }));
}

/** Sorts rows into loads, and has the API try each of them. */
export async function tryLoads(
  api: Client,
  rows: { line: number; batchId: string; application: object }[],
  { showProgress }: ImportOptions,
): Promise<Trial> {
  const byBatch = new Map<string, Load[]>();
  for (const { line, batchId, application } of rows) {
    if (!byBatch.has(batchId)) byBatch.set(batchId, []);
    addToLoads(byBatch.get(batchId) as Load[], line, application, batchId);
  }
  const trial: Trial = { loads: [...byBatch.values()].flat(), answers: [], refusals: [] };
  for (const [index, load] of trial.loads.entries()) {
    showProgress?.(index, trial.loads.length, 'checking');
    trial.answers[index] = await postLoad(api, load, true).catch(
      (error) => void trial.refusals.push(...refusalsOf(load, error)),
    );
  }
  showProgress?.();
  return trial;
}

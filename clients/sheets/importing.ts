import type { GroupRecord } from '../../shared/contract/records.js';
import type { Api } from '../cli/api.js';
import { showProgress } from '../cli/output.js';
import type { Column } from './faults.js';
import type { ReadOptions } from './table.js';

export interface ImportOptions extends ReadOptions {
  dryRun?: boolean;
}

export interface Counts {
  created: number;
  updated: number;
  unchanged: number;
}

export interface ImportResult extends Counts {
  /** The names of the attributes that other columns became. */
  attributes?: string[];
  /** Known applications whose status in the file is not the one that they keep. */
  statusKept?: number;
  /** Headers that name no field. */
  ignoredColumns?: string[];
  /** Users who leave a group for another, or for none. */
  membersMoved?: number;
  membersRemoved?: number;
}

export const headersOf = (columns: Column[]): string[] => columns.map(({ header }) => header);

export async function listGroups(api: Api, query: { channelId?: string }): Promise<Map<string, GroupRecord>> {
  const groups = new Map<string, GroupRecord>();
  for await (const group of api.list<GroupRecord>('/v1/groups', query)) groups.set(group.id, group);
  return groups;
}

export interface Step {
  /** The first line of the file that it stores. */
  line: number;
  send(): Promise<unknown>;
}

/** Every step is safe to repeat, so what is cut off is finished by running the import again. */
export async function sendSteps(steps: Step[]): Promise<void> {
  try {
    for (const [index, { line, send }] of steps.entries()) {
      showProgress(index, steps.length);
      await send().catch((cause: Error) => {
        const state = index === 0 ? 'It is safe to run it again.' : 'What was stored stays; run it again to finish.';
        throw new Error(`The import stopped at line ${line}: ${cause.message}\n${state}`, { cause });
      });
    }
  } finally {
    showProgress();
  }
}

import type { GroupRecord } from '../../shared/contract/records.js';
import type { Client } from '../api/index.js';
import type { Column } from './faults.js';
import type { ReadOptions } from './table.js';

export interface ImportOptions extends ReadOptions {
  dryRun?: boolean;
  /** Called before each request that stores something, and without arguments at the end. */
  showProgress?(done?: number, total?: number): void;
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
  /** Decided applications that go back to pending, and those that change and keep their decision. */
  reopened?: number;
  editedAfterDecision?: number;
  /** Headers that name no field. */
  ignoredColumns?: string[];
  /** Users who leave a group for another, or for none. */
  membersMoved?: number;
  membersRemoved?: number;
}

export const headersOf = (columns: Column[]): string[] => columns.map(({ header }) => header);

export async function listGroups(api: Client, query: { channelId?: string }): Promise<Map<string, GroupRecord>> {
  return new Map((await api.all('listGroups', { query })).map((group) => [group.id, group]));
}

export interface Step {
  /** The first line of the file that it stores. */
  line: number;
  send(): Promise<unknown>;
}

/** Every step is safe to repeat, so what is cut off is finished by running the import again. */
export async function sendSteps(steps: Step[], { showProgress }: ImportOptions): Promise<void> {
  try {
    for (const [index, { line, send }] of steps.entries()) {
      showProgress?.(index, steps.length);
      await send().catch((cause: Error) => {
        const state = index === 0 ? 'It is safe to run it again.' : 'What was stored stays; run it again to finish.';
        throw new Error(`The import stopped at line ${line}: ${cause.message}\n${state}`, { cause });
      });
    }
  } finally {
    showProgress?.();
  }
}

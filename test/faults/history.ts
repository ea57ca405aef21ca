import type { Action, Result, Status } from '../../shared/contract/command.js';

// Every time here is in milliseconds on the machine's wall clock, which the callers and PostgreSQL share.

export interface Loaded {
  id: string;
  assignedGroupId?: string | null;
  status?: Status;
  chargedGroupId?: string;
}

export interface Deciding {
  user: string;
  key: string;
  action: Action;
  ids: string[];
  atomic?: boolean;
  dryRun?: boolean;
}

/** Each is sent by an operator of its own, so that the name on a commit tells which request made it. */
export type SetUp = { user: string } & (
  | { kind: 'channel'; channelId: string; channelKind: string }
  | { kind: 'group'; groupId: string; channelId: string; parentId: string | null; members?: string[] }
  | { kind: 'join' | 'leave'; groupId: string; channelId: string; member: string }
  | { kind: 'batch'; batchId: string; channelId: string; state: string }
  | { kind: 'quota'; batchId: string; groupId: string; limit: number }
  | { kind: 'transfer'; batchId: string; fromGroupId: string; toGroupId: string; amount: number }
  | { kind: 'load'; batchId: string; applications: Loaded[]; dryRun?: boolean }
  | { kind: 'delete'; id: string }
);

export type Request =
  | ({ kind: 'single' | 'bulk' | 'job' | 'message' } & Deciding)
  /** `wake` is checklock's own message, which only names a job. */
  | { kind: 'cancel' | 'retry' | 'wake'; user: string; key: string }
  | { kind: 'sweep'; user: string }
  | SetUp;

export interface Call {
  request: Request;
  handler: number;
  sentMs: number;
  answeredMs: number;
  /** `refused` promises that nothing changed. With `results`, each application has its own word. */
  end: 'done' | 'refused' | 'unknown';
  /** The problem's code, or why there was no reply. */
  code?: string;
  results?: Result[];
  replayed?: boolean;
}

/** A table's row, under its column names. */
// biome-ignore lint/suspicious/noExplicitAny: the trigger records whatever columns the table has
export type Row = Record<string, any>;

export interface Commit {
  atMs: number;
  writes: { table: string; row: Row; deleted?: boolean }[];
}

/** Redis gave a lock to a handler. */
export interface Grant {
  lockKey: string;
  atMs: number;
}

export interface History {
  calls: Call[];
  /** What the database committed, in that order. */
  commits: Commit[];
  /** Oldest first. */
  grants: Grant[];
  /** Read from the tables once all was over. */
  quotas: { batchId: string; groupId: string; limit: number; used: number; rows: number }[];
  lastFaultEndedMs: number;
}

export const isOperator = (user: string): boolean => user.startsWith('operator');

export const requestName = (request: Request): string =>
  'key' in request ? `${request.user}/${request.key}` : request.user;

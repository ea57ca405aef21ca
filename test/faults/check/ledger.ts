import type { Result } from '../../../shared/contract/command.js';
import { type Call, type Commit, type Deciding, type History, type Row, requestName } from '../history.js';

export const rowsOf = ({ writes }: Commit, table: string): Row[] =>
  writes.filter((write) => write.table === table).map(({ row }) => row);

export const requestOf = (decision: Row): string => `${decision.user_id}/${decision.request_id}`;

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Finds the calls and the commits that belong to a request, by its name. */
export class Ledger {
  private readonly calls: Map<string, Call[]>;
  readonly decisions: Map<string, { row: Row; atMs: number }[]>;
  readonly setUps: Map<string, Commit[]>;
  /** The ids that each job was stored with. */
  private readonly jobIds = new Map<string, string[]>();
  /** When a caller was first told that an application is there, since it was last created. */
  private readonly announcedMs = new Map<string, number>();

  constructor({ calls, commits }: History) {
    const inOrder = calls.toSorted((a, b) => a.sentMs - b.sentMs);
    this.calls = groupBy(inOrder, ({ request }) => requestName(request));
    const decisions = commits.flatMap((commit) =>
      rowsOf(commit, 'decisions').map((row) => ({ row, atMs: commit.atMs })),
    );
    this.decisions = groupBy(decisions, ({ row }) => requestOf(row));
    const chunks = commits.flatMap((commit) => rowsOf(commit, 'job_chunks')).sort((a, b) => a.position - b.position);
    for (const [name, some] of groupBy(chunks, (chunk) => `${chunk.user_id}/${chunk.job_id}`)) {
      this.jobIds.set(
        name,
        some.flatMap((chunk) => chunk.application_ids),
      );
    }
    const setUps = commits.filter((commit) => operatorOf(commit));
    this.setUps = groupBy(setUps, (commit) => operatorOf(commit) as string);
  }

  callsOf(name: string): Call[] {
    return this.calls.get(name) ?? [];
  }

  /** The first call under a name that asks for decisions. Rejecting what remains asks for those that its job lists. */
  firstDeciding(name: string): (Call & { request: Deciding }) | undefined {
    const [first] = this.callsOf(name);
    if (first?.request.kind === 'rejectRemaining') {
      const ids = this.jobIds.get(name) ?? [];
      return { ...first, request: { ...first.request, action: 'reject', ids, evenIfClosed: true } };
    }
    return this.callsOf(name).find(({ request }) => 'action' in request) as Call & { request: Deciding };
  }

  callsBehind(commit: Commit): Call[] {
    const names = [operatorOf(commit) ?? '', ...rowsOf(commit, 'decisions').map(requestOf)];
    return [...new Set(names)].flatMap((name) => this.callsOf(name));
  }

  noteCreated(id: string, commit: Commit): void {
    const told = this.callsBehind(commit).find(({ end, answeredMs }) => end === 'done' && answeredMs >= commit.atMs);
    this.announcedMs.set(id, told?.answeredMs ?? Number.POSITIVE_INFINITY);
  }

  /** A row that is not there cannot be locked, so `not_found` is true if the load had not answered by `sentMs`. */
  unseen(results: Result[], sentMs: number): string[] {
    return results
      .filter(
        ({ applicationId, outcome }) => outcome === 'not_found' && sentMs <= (this.announcedMs.get(applicationId) ?? 0),
      )
      .map(({ applicationId }) => applicationId);
  }
}

export function operatorOf(commit: Commit): string | undefined {
  return commit.writes.find(({ table }) => table === 'changes')?.row.user_id;
}

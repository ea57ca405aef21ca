import {
  type Action,
  type Actor,
  type Cause,
  isRefusal,
  type Quota,
  type RequestName,
  type Result,
} from '../contract/command.js';
import { type Application, type Batch, type Group, type Ruling, rule } from './rules.js';

/** The share of a command that is decided under one lock, or under none. Most commands are one task. */
export interface Task {
  /** Left out where nothing is charged. */
  lockKey?: string;
  /** Names this sending of it; a retry of the request has another. */
  attempt: string;
  actor: Actor;
  requestId: string;
  fingerprint: string;
  action: Action;
  /** Without repeats. */
  applicationIds: string[];
  channelIds: string[];
  reason: string | null;
  revisions?: Record<string, number>;
  batchId?: string;
  atomic: boolean;
  dryRun: boolean;
  job: boolean;
  /** When its caller stops waiting, on the database's clock. */
  deadlineMs: number;
}

export type StoredDecision = RequestName & Result & { attempt: string };

/** What is stored about a round's tasks, read after all of it was locked. */
export interface State {
  nowMs: number;
  applications: Application[];
  batches: Batch[];
  groups: Group[];
  members: { userId: string; channelId: string; groupId: string }[];
  quotas: Quota[];
  requests: (RequestName & { fingerprint: string; stoppedJob: boolean })[];
  decisions: StoredDecision[];
  abandonedAttempts: string[];
}

/** What became of one task. */
export interface Verdict {
  /** Only those that were decided. */
  results: Result[];
  replayed: boolean;
  /** Why the rest were not. */
  cause?: Cause | 'key_reused';
  /** Set if the task failed in a transaction of its own. */
  error?: string;
  /** The rest may have been decided after all. */
  unknown?: boolean;
}

export const undecided = (cause: Verdict['cause'], more?: Partial<Verdict>): Verdict => ({
  results: [],
  replayed: false,
  cause,
  ...more,
});

export interface Changes {
  decisions: { task: Task; result: Result; batch: Batch | undefined }[];
  applications: { task: Task; next: Application }[];
  quotas: Quota[];
}

/** Decides tasks in the order given, each seeing what the earlier ones did. Pure: `state` is left as it is. */
export function decideRound(state: State, tasks: Task[]): { verdicts: Verdict[]; changes: Changes } {
  const round = new Round(state);
  return { verdicts: tasks.map((task) => round.decide(task)), changes: round.changes() };
}

// No id or user id can hold a NUL.
const key = (...ids: string[]): string => ids.join('\0');

function index<T>(items: T[], keyOf: (item: T) => string): Map<string, T> {
  return new Map(items.map((item) => [keyOf(item), item]));
}

class Round {
  private readonly applications: Map<string, Application>;
  private readonly batches: Map<string, Batch>;
  private readonly groups: Map<string, Group>;
  private readonly members: Map<string, State['members'][number]>;
  private readonly quotas: Map<string, Quota>;
  private readonly requests: Map<string, State['requests'][number]>;
  private readonly decisions: Map<string, StoredDecision>;

  private readonly newDecisions: Changes['decisions'] = [];
  private readonly changedApplications = new Map<string, Changes['applications'][number]>();
  private readonly changedQuotas = new Map<string, Quota>();

  constructor(private readonly state: State) {
    this.applications = index(state.applications, ({ id }) => id);
    this.batches = index(state.batches, ({ id }) => id);
    this.groups = index(state.groups, ({ id }) => id);
    this.members = index(state.members, (member) => key(member.userId, member.channelId));
    this.quotas = index(state.quotas, (quota) => key(quota.groupId, quota.batchId));
    this.requests = index(state.requests, (request) => key(request.userId, request.requestId));
    this.decisions = index(state.decisions, (stored) => key(stored.userId, stored.requestId, stored.applicationId));
  }

  decide(task: Task): Verdict {
    const request = this.requestOf(task);
    if (request && request.fingerprint !== task.fingerprint) return undecided('key_reused');
    if (task.job && request?.stoppedJob) return undecided('job_stopped');
    if (this.state.nowMs > task.deadlineMs || this.state.abandonedAttempts.includes(task.attempt)) {
      return undecided('out_of_time');
    }

    const stored = (id: string): StoredDecision | undefined =>
      this.decisions.get(key(task.actor.userId, task.requestId, id));
    const rulings = this.ruleOn(
      task,
      task.applicationIds.filter((id) => !stored(id)),
    );
    let replayed = false;
    const results = task.applicationIds.map((applicationId): Result => {
      const earlier = stored(applicationId);
      if (earlier && earlier.attempt !== task.attempt) replayed = true;
      const { outcome, quota = null } = earlier ?? (rulings.get(applicationId) as Ruling);
      return { applicationId, outcome, quota };
    });
    if (!task.dryRun) this.apply(task, rulings);
    return { results, replayed };
  }

  changes(): Changes {
    return {
      decisions: this.newDecisions,
      applications: [...this.changedApplications.values()],
      quotas: [...this.changedQuotas.values()],
    };
  }

  private ruleOn({ actor, action, atomic, revisions = {}, batchId }: Task, ids: string[]): Map<string, Ruling> {
    const draftQuotas = new Map<string, Quota>();
    const ruleOnOne = (id: string): Ruling => {
      const application = this.applications.get(id);
      const batch = this.batchOf(id);
      if (!application || !batch) return { outcome: 'not_found' };

      const member = this.members.get(key(actor.userId, batch.channelId));
      const group = member && this.groups.get(member.groupId);
      const quotaOf = (groupId: string): Quota =>
        draftQuotas.get(key(groupId, batch.id)) ?? this.quota(groupId, batch.id);
      const seen = { revision: Object.hasOwn(revisions, id) ? revisions[id] : undefined, batchId };
      const ruling = rule({ actor, action, seen, application, batch, group, quotaOf });
      if (ruling.quota) draftQuotas.set(key(ruling.quota.groupId, batch.id), ruling.quota);
      return ruling;
    };

    const rulings = ids.map((id): [string, Ruling] => [id, ruleOnOne(id)]);
    const abort = atomic && rulings.some(([, { outcome }]) => isRefusal(outcome));
    return new Map(abort ? rulings.map(([id, ruling]) => [id, this.undo(ruling)]) : rulings);
  }

  /** In an atomic task that fails, what would have changed is aborted, and a refusal shows the quota as it stays. */
  private undo({ outcome, next, quota }: Ruling): Ruling {
    if (next) return { outcome: 'aborted' };
    return { outcome, quota: quota && this.quota(quota.groupId, quota.batchId) };
  }

  private apply(task: Task, rulings: Map<string, Ruling>): void {
    const { attempt, requestId, fingerprint } = task;
    const { userId } = task.actor;
    this.requests.set(key(userId, requestId), {
      stoppedJob: false,
      ...this.requestOf(task),
      userId,
      requestId,
      fingerprint,
    });
    for (const [applicationId, { outcome, next, quota = null }] of rulings) {
      const result = { applicationId, outcome, quota };
      this.decisions.set(key(userId, requestId, applicationId), { userId, requestId, attempt, ...result });
      this.newDecisions.push({ task, result, batch: this.batchOf(applicationId) });
      if (!next) continue;

      this.applications.set(applicationId, next);
      this.changedApplications.set(applicationId, { task, next });
      if (!quota) continue;

      this.quotas.set(key(quota.groupId, quota.batchId), quota);
      this.changedQuotas.set(key(quota.groupId, quota.batchId), quota);
    }
  }

  private requestOf({ actor, requestId }: Task): State['requests'][number] | undefined {
    return this.requests.get(key(actor.userId, requestId));
  }

  private batchOf(applicationId: string): Batch | undefined {
    const application = this.applications.get(applicationId);
    return application && this.batches.get(application.batchId);
  }

  private quota(groupId: string, batchId: string): Quota {
    return this.quotas.get(key(groupId, batchId)) ?? { groupId, batchId, limit: 0, used: 0 };
  }
}

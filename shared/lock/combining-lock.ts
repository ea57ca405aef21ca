import { RedisUnavailable } from './errors.js';
import { type Handover, newToken, type QueueEntry, type Store } from './lock-store.js';
import { type Pacing, pace } from './pacing.js';
import { Seal } from './seal.js';
import { countdown } from './timers.js';

/** A waiter rejoins the queue this often, in case Redis has lost its queue. */
const REJOIN_MS = 1_000;

export interface TurnOptions<Task> {
  key: string;
  /** Shared by all who may run each other's tasks, and by nobody else. */
  secret: string;
  /** Travels as JSON, as does the outcome. */
  task: Task;
  /** The version of the task to queue for other holders, if it differs from the caller's own. */
  queuedTask?: Task;
  /** Its place in line, on a clock that all callers share. */
  arrivalMs: number;
  leaseMs: number;
  waitMs: number;
}

export type Ending<Outcome> =
  { kind: 'done'; outcome: Outcome } | { kind: 'timeout' } | { kind: 'unavailable'; error: RedisUnavailable };

export interface Report {
  tries: number;
  waitedMs: number;
  /** Whether the task was ever in the queue, where another caller may have run it or may still. */
  queued: boolean;
  /** One for each time that this caller held the lock. */
  rounds: { size: number; release: 'released' | 'lease_lost' | 'failed' }[];
  /** Entries that were dropped unread, because they were not signed with the secret. */
  forged: number;
}

interface Waiter<Task> {
  id: string;
  arrivalMs: number;
  task: Task;
}

const outcomeKey = (waiterId: string): string => `checklock:outcome:${waiterId}`;

/**
 * One caller's turn at a lock whose holder serves all who wait. A caller that misses the lock leaves its task in a
 * queue beside it, and whoever gets it next runs what is queued in one go, publishes the outcomes and releases.
 */
export class Turn<Task, Outcome> {
  readonly report: Report = { tries: 0, waitedMs: 0, queued: false, rounds: [], forged: 0 };
  /** What became of the caller's own task, once `take` has returned false. */
  ending: Ending<Outcome> = { kind: 'timeout' };
  /** While the caller holds the lock: tells how much of its lease is left. */
  leftMs = (): number => 0;
  readonly token = newToken();
  readonly #seal: Seal;
  readonly #pacing: Pacing;
  readonly #self: Waiter<Task>;
  readonly #place: QueueEntry;
  #line: (Waiter<Task> & { entry: string })[] = [];
  #forged: string[] = [];
  readonly #store: Store;
  readonly #options: TurnOptions<Task>;

  constructor(store: Store, options: TurnOptions<Task>) {
    this.#store = store;
    this.#options = options;

    const { task, queuedTask = task, arrivalMs } = options;
    this.#seal = new Seal(options.secret);
    this.#pacing = pace(options.waitMs);
    this.#self = { id: crypto.randomUUID(), arrivalMs, task };
    const queueKey = this.#seal.queueKey(options.key);
    this.#place = { queueKey, entry: this.#seal.close(queueKey, { ...this.#self, task: queuedTask }), arrivalMs };
  }

  /** While the caller holds the lock: all that waits, its own task included, oldest first. */
  get tasks(): Task[] {
    return this.#line.map(({ task }) => task);
  }

  /** Waits until the caller holds the lock, and returns true; or until its turn has ended, and returns false. */
  async take(): Promise<boolean> {
    try {
      while (this.ending.kind !== 'done') {
        if (this.report.tries > 0 && this.#pacing.expired()) {
          await this.leave();
          break;
        }
        this.report.tries += 1;
        const { key, leaseMs } = this.#options;
        this.leftMs = countdown(leaseMs);
        const entries = await this.#store.acquire([key], this.token, leaseMs, this.#place);
        this.report.waitedMs = this.#pacing.elapsedMs();
        if (entries) {
          this.#lineUp(entries);
          return true;
        }
        this.#finish(await this.#wait());
      }
    } catch (error) {
      if (!(error instanceof RedisUnavailable)) throw error;
      this.report.queued ||= error.maybeActed;
      this.ending = { kind: 'unavailable', error };
    }
    return false;
  }

  /** Publishes the outcomes, in the order of `tasks`, and frees the lock. Tasks without an outcome stay queued. */
  async release(outcomes: Outcome[]): Promise<void> {
    const published: Handover['outcomes'] = [];
    const served = this.#forged;
    this.#line.slice(0, outcomes.length).forEach(({ id, entry }, index) => {
      const own = id === this.#self.id;
      if (own) this.#finish(outcomes[index]);
      else published.push([outcomeKey(id), this.#seal.close(outcomeKey(id), outcomes[index])]);
      if (!own || this.report.queued) served.push(entry);
    });
    this.report.rounds.push({ size: outcomes.length, release: await this.#handOver(published, served) });
  }

  /** Takes the caller's task off the queue, and frees the lock if it has it. */
  async leave(): Promise<void> {
    await this.#handOver([], [this.#place.entry]);
  }

  #finish(outcome: Outcome | undefined): void {
    if (outcome !== undefined) this.ending = { kind: 'done', outcome };
  }

  #lineUp(entries: string[]): void {
    const { queueKey, entry: own } = this.#place;
    this.#line = [{ ...this.#self, entry: own }];
    this.#forged = [];
    for (const entry of entries) {
      if (entry === own) {
        this.report.queued = true;
        continue;
      }
      const waiter = this.#seal.open<Waiter<Task>>(queueKey, entry);
      if (waiter) this.#line.push({ ...waiter, entry });
      else this.#forged.push(entry);
    }
    this.report.forged += this.#forged.length;
    this.#line.sort((a, b) => a.arrivalMs - b.arrivalMs);
  }

  /** Returns the outcome once it is published, or nothing when it is time to try for the lock again. */
  async #wait(): Promise<Outcome | undefined> {
    this.report.queued = true;
    const pacing = this.#pacing;
    const where = outcomeKey(this.#self.id);
    const rejoinAt = pacing.elapsedMs() + REJOIN_MS;
    for (;;) {
      await pacing.pause();
      const [sealed, holder] = await this.#store.read(where, this.#options.key);
      this.report.waitedMs = pacing.elapsedMs();
      const outcome = sealed ? this.#seal.open<Outcome>(where, sealed) : undefined;
      if (outcome !== undefined || holder === null || pacing.expired() || pacing.elapsedMs() > rejoinAt) return outcome;
    }
  }

  /** A release that fails never changes the answer: the lease frees the lock. */
  #handOver(outcomes: Handover['outcomes'], served: string[]): Promise<Report['rounds'][number]['release']> {
    return this.#store
      .release([this.#options.key], this.token, { outcomes, served, queueKey: this.#place.queueKey })
      .then(
        (held) => (held ? 'released' : 'lease_lost'),
        () => 'failed',
      );
  }
}

import { randomUUID } from 'node:crypto';
import type { Command } from '../../shared/contract/command.js';
import { type Caller, type Contender, createCaller } from './contenders.js';
import { timeMs } from './figures.js';
import { type HttpMeter, useLightFetch } from './light-fetch.js';
import type { Rig, Stage } from './rig.js';
import { BATCH } from './sale.js';

const WARM_UP_MS = 500;
const LONGEST_WINDOW_MS = 20_000;
const MAX_APPROVALS_PER_MS = 6;

export interface Run {
  perSecond: number;
  latenciesMs: number[];
  gaveUp: number;
  httpCalls: number;
  /** HTTP calls, and round trips to PostgreSQL and to Redis over TCP. */
  roundTrips: number;
  redisCommands: number;
  /** The share of one core that the callers' process used. Near 1, it is the limit. */
  generatorCpu: number;
}

export interface Options {
  /** For upstash-lock-tuned. */
  retryDelayMs?: number;
  /** The callers are spread evenly over this many groups. */
  groups?: number;
  /** The window stays open until it holds this many approvals. */
  samples?: number;
}

type Member = { caller: Caller; userId: string };

const commandFor = (userId: string, applicationIds: string[]): Command => ({
  actor: { userId, operator: false },
  requestId: randomUUID(),
  action: 'approve',
  applicationIds,
  batchId: BATCH,
});

/** A crowd of callers at one batch. */
export class Load {
  private readonly http: HttpMeter = useLightFetch();
  private readonly callers: Caller[] = [];
  /** An application that stays pending, for warming the callers. */
  private spare?: string[];

  constructor(
    private readonly rig: Rig,
    private readonly stage: Stage,
    private readonly settings = stage.far,
  ) {}

  /** Each caller sends its next approval as soon as the last is answered. */
  async sustain(contender: Contender, size: number, windowMs: number, options: Options = {}): Promise<Run> {
    const { retryDelayMs = 0, groups = 1, samples = 0 } = options;
    const { sale } = this.stage;
    await sale.stock((WARM_UP_MS + windowMs) * MAX_APPROVALS_PER_MS + samples);
    const members = await this.gather(contender, size, groups);
    const before = { ...(await this.counts()), cpu: process.cpuUsage() };
    const started = performance.now();
    const from = started + WARM_UP_MS;
    let until = from + windowMs;
    let wanted = samples;
    const open = (now: number): boolean => now < (wanted > 0 ? from + LONGEST_WINDOW_MS : until);

    const calls: { approved: boolean; ms: number; at: number }[] = [];
    await Promise.all(
      members.map(async ({ caller, userId }) => {
        for (let sent = performance.now(); open(sent); sent = performance.now()) {
          const approved = await caller.approve[contender](commandFor(userId, sale.take()), retryDelayMs);
          const at = performance.now();
          calls.push({ approved, ms: at - sent, at });
          if (approved && at >= from && wanted-- > 0) until = Math.max(until, at);
        }
      }),
    );
    const { user, system } = process.cpuUsage(before.cpu);
    const generatorCpu = (user + system) / 1_000 / (performance.now() - started);
    const approvals = calls.filter(({ approved }) => approved);
    await sale.confirm(approvals.length);

    const after = await this.counts();
    // Calls that outlast the window count towards latency, or starving a caller would look good.
    const measured = approvals.filter(({ at }) => at >= from);
    return {
      perSecond: (measured.filter(({ at }) => at <= until).length / (until - from)) * 1_000,
      latenciesMs: measured.map(({ ms }) => ms),
      gaveUp: 1 - approvals.length / calls.length,
      httpCalls: (after.http - before.http) / approvals.length,
      roundTrips: (after.trips - before.trips) / approvals.length,
      redisCommands: (after.redis - before.redis) / approvals.length,
      generatorCpu,
    };
  }

  /** One approval from each caller, all at once. */
  async burst(contender: Contender, size: number, retryDelayMs = 0): Promise<{ lastMs: number; gaveUp: number }> {
    const { sale } = this.stage;
    await sale.stock(size + 1);
    const members = await this.gather(contender, size, 1);
    let approvals = 0;
    const approveOne = async ({ caller, userId }: Member): Promise<void> => {
      if (await caller.approve[contender](commandFor(userId, sale.take()), retryDelayMs)) approvals += 1;
    };
    const lastMs = await timeMs(() => Promise.all(members.map(approveOne)));
    await sale.confirm(approvals);
    return { lastMs, gaveUp: 1 - approvals / size };
  }

  async stop(): Promise<void> {
    this.http.stop();
    await Promise.all(this.callers.splice(0).map((caller) => caller.stop()));
  }

  private async gather(contender: Contender, size: number, groups: number): Promise<Member[]> {
    while (this.callers.length < size) {
      this.callers.push(createCaller(this.callers.length, this.settings, this.rig.farRedisPort));
    }
    const reviewers = await this.stage.sale.reviewers(groups);
    const members = this.callers
      .slice(0, size)
      .map((caller, at) => ({ caller, userId: reviewers[at % groups] as string }));
    this.spare ??= this.stage.sale.take();
    const { spare } = this;
    const warm = ({ caller, userId }: Member) => caller.warm(contender, commandFor(userId, spare));
    // A few at a time, since PostgreSQL starts a process for each.
    for (let at = 0; at < size; at += 25) {
      await Promise.all(members.slice(at, at + 25).map(warm));
    }
    return members;
  }

  private async counts(): Promise<{ http: number; trips: number; redis: number }> {
    const http = this.http.calls;
    return { http, trips: http + (await this.rig.roundTrips()), redis: await this.billedCommands() };
  }

  /** Upstash bills a script and each command that it runs, and that is how Redis counts them. */
  private async billedCommands(): Promise<number> {
    const stats = (await this.rig.redis.info('commandstats')).matchAll(/^cmdstat_(?!info)[^:]+:calls=(\d+)/gm);
    return [...stats].reduce((sum, [, calls]) => sum + Number(calls), 0);
  }
}

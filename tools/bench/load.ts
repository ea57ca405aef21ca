import { type Caller, type Contender, createCaller } from './contenders.js';
import { percentile, timeMs } from './figures.js';
import { type HttpMeter, useLightFetch } from './light-fetch.js';
import type { Rig, Stage } from './rig.js';

const WARM_UP_MS = 500;
const MAX_APPROVALS_PER_MS = 6;

export interface Run {
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
  gaveUp: number;
  httpCalls: number;
  redisCommands: number;
  /** The share of one core that the callers' process used. Near 1, it is the limit. */
  generatorCpu: number;
}

/** A crowd of callers at one (group, batch). */
export class Load {
  private readonly http: HttpMeter = useLightFetch();
  private readonly callers: Caller[] = [];

  constructor(
    private readonly rig: Rig,
    private readonly stage: Stage,
    private readonly settings = stage.far,
  ) {}

  /** Each caller sends its next approval as soon as the last is answered. */
  async sustain(contender: Contender, size: number, windowMs: number, retryDelayMs = 0): Promise<Run> {
    const { sale } = this.stage;
    await sale.stock((WARM_UP_MS + windowMs) * MAX_APPROVALS_PER_MS);
    const callers = await this.gather(contender, size);
    const before = { http: this.http.calls, redis: await this.billedCommands(), cpu: process.cpuUsage() };
    const started = performance.now();
    const [from, until] = [started + WARM_UP_MS, started + WARM_UP_MS + windowMs];

    const calls: { approved: boolean; ms: number; at: number }[] = [];
    await Promise.all(
      callers.map(async (caller) => {
        for (let sent = performance.now(); sent < until; sent = performance.now()) {
          const approved = await caller.approve[contender](sale.take(), retryDelayMs);
          calls.push({ approved, ms: performance.now() - sent, at: performance.now() });
        }
      }),
    );
    const { user, system } = process.cpuUsage(before.cpu);
    const generatorCpu = (user + system) / 1_000 / (performance.now() - started);
    const approvals = calls.filter(({ approved }) => approved);
    await sale.confirm(approvals.length);

    // Calls that outlast the window count towards latency, or starving a caller would look good.
    const latencies = approvals.filter(({ at }) => at >= from).map(({ ms }) => ms);
    return {
      perSecond: (approvals.filter(({ at }) => at >= from && at < until).length / windowMs) * 1_000,
      p50Ms: percentile(latencies, 0.5),
      p99Ms: percentile(latencies, 0.99),
      gaveUp: 1 - approvals.length / calls.length,
      httpCalls: (this.http.calls - before.http) / approvals.length,
      redisCommands: ((await this.billedCommands()) - before.redis) / approvals.length,
      generatorCpu,
    };
  }

  /** One approval from each caller, all at once. */
  async burst(contender: Contender, size: number, retryDelayMs = 0): Promise<{ lastMs: number; gaveUp: number }> {
    const { sale } = this.stage;
    await sale.stock(size + 1);
    const callers = await this.gather(contender, size);
    let approvals = 0;
    const approveOne = async (caller: Caller): Promise<void> => {
      if (await caller.approve[contender](sale.take(), retryDelayMs)) approvals += 1;
    };
    const lastMs = await timeMs(() => Promise.all(callers.map(approveOne)));
    await sale.confirm(approvals);
    return { lastMs, gaveUp: 1 - approvals / size };
  }

  async stop(): Promise<void> {
    this.http.stop();
    await Promise.all(this.callers.splice(0).map((caller) => caller.stop()));
  }

  private async gather(contender: Contender, size: number): Promise<Caller[]> {
    while (this.callers.length < size) {
      this.callers.push(createCaller(this.callers.length, this.settings, this.rig.farRedisPort));
    }
    const callers = this.callers.slice(0, size);
    // A few at a time, since PostgreSQL starts a process for each.
    for (let at = 0; at < size; at += 25) {
      await Promise.all(callers.slice(at, at + 25).map((caller) => caller.warm(contender, ['a0'])));
    }
    return callers;
  }

  /** Upstash bills a script and each command that it runs, and that is how Redis counts them. */
  private async billedCommands(): Promise<number> {
    const stats = (await this.rig.redis.info('commandstats')).matchAll(/^cmdstat_(?!info)[^:]+:calls=(\d+)/gm);
    return [...stats].reduce((sum, [, calls]) => sum + Number(calls), 0);
  }
}

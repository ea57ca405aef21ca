import type { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from './random.js';
import { DEFAULT_LEASE_MS, type Handler, SHORT_LEASE_MS, type Stage, WAIT_MS } from './rig/stage.js';

/** How long a fault waits for the moment that it is aimed at. */
const AIM_MS = 1_500;
const MINUTE_MS = 60_000;

/** Brings a fault about, ends it, and says whether it struck during a call. */
type Fault = (stage: Stage, random: Random) => Promise<boolean>;

/** Resolves at the first such event, or with false after `ms`. */
function next(sources: EventEmitter[], event: string, ms = AIM_MS): Promise<boolean> {
  return new Promise((resolve) => {
    const seen = () => finish(true);
    const timer = setTimeout(() => finish(false), ms);
    function finish(happened: boolean) {
      clearTimeout(timer);
      for (const source of sources) source.off(event, seen);
      resolve(happened);
    }
    for (const source of sources) source.on(event, seen);
  });
}

/** Waits until the handler has just taken a lock, is locking rows, or has sent a COMMIT. */
function worstMoment({ redis, postgres }: Handler, random: Random): Promise<boolean> {
  const event = random.pick(['granted', 'locking', 'committing']);
  return next([redis.events, postgres.events], event);
}

function someoneLocks({ handlers }: Stage): Promise<boolean> {
  return next(
    handlers.map(({ redis }) => redis.events),
    'granted',
  );
}

const busy = ({ handlers }: Stage): boolean => handlers.some(({ process }) => process.calls > 0);

interface Wire<Faults> {
  faults: Faults;
  events: EventEmitter;
}

/** Keeps a setting for `ms`, and on until it has met a message. */
async function hold<Faults extends object>(wires: Wire<Faults>[], setting: Partial<Faults>, event: string, ms: number) {
  const before = Object.entries(wires[0]?.faults ?? {}).filter(([name]) => name in setting);
  for (const { faults } of wires) Object.assign(faults, setting);
  const sources = wires.map(({ events }) => events);
  const [struck] = await Promise.all([next(sources, event, Math.max(ms, AIM_MS)), sleep(ms)]);
  for (const { faults } of wires) Object.assign(faults, Object.fromEntries(before));
  return struck;
}

async function withClock({ process, postgres }: Handler, wrong: object, right: object): Promise<boolean> {
  const set = (clock: object) =>
    process.invoke('clock', clock).then(
      () => true,
      () => false,
    );
  const began = await set(wrong);
  const [used] = await Promise.all([next([postgres.events], 'committing'), sleep(WAIT_MS + 200)]);
  return (await set(right)) && began && used;
}

/** Mostly one handler's way to the server, and now and then everyone's. */
function ways<Server extends 'redis' | 'postgres'>({ handlers }: Stage, random: Random, server: Server) {
  return (random.percent(25) ? handlers : [random.pick(handlers)]).map((handler) => handler[server]);
}

function silence(wires: Wire<{ silentUntil: number }>[], ms: number): Promise<boolean> {
  return hold(wires, { silentUntil: performance.now() + ms }, 'silent', ms);
}

/** The successor is started first, as Lambda has other instances ready. */
export async function kill(handler: Handler, moment: () => Promise<unknown>): Promise<boolean> {
  const successor = await handler.spawn();
  await moment();
  const victim = handler.process;
  const struck = victim.calls > 0;
  victim.killed = true;
  handler.process = successor;
  await victim.stop();
  return struck;
}

async function freeze({ process }: Handler, ms: number): Promise<boolean> {
  process.signal('SIGSTOP');
  const struck = process.calls > 0;
  await sleep(ms);
  process.signal('SIGCONT');
  return struck;
}

async function restartPostgres(stage: Stage, random: Random, how: 'shutdown' | 'crash'): Promise<boolean> {
  let struck = false;
  await worstMoment(random.pick(stage.handlers), random);
  await stage.servers.restartPostgres(how, () => {
    struck = busy(stage);
  });
  return struck;
}

export const FAULTS = {
  'handler killed'({ handlers }, random) {
    const handler = random.pick(handlers);
    return kill(handler, () => worstMoment(handler, random));
  },

  async 'handler stopped past its lease'({ handlers }, random) {
    const handler = random.pick(handlers.filter(({ leaseMs }) => leaseMs === SHORT_LEASE_MS));
    await worstMoment(handler, random);
    // The longer ones also outlast PostgreSQL's patience with an idle transaction.
    return freeze(handler, SHORT_LEASE_MS + random.between(100, 1_400));
  },

  /** It wakes up holding the commands of callers who have since been told that nothing changed. */
  async 'handler stopped while others give up'({ handlers }, random) {
    const handler = handlers.find(({ leaseMs }) => leaseMs === DEFAULT_LEASE_MS) as Handler;
    const waitedFor = await next([handler.redis.events], 'granted with waiters', 3 * AIM_MS);
    return waitedFor && freeze(handler, WAIT_MS + random.between(200, 600));
  },

  'handler clock wrong'({ handlers }, random) {
    const offsetMs = random.pick([-1, 1]) * random.between(2, 30) * MINUTE_MS;
    return withClock(random.pick(handlers), { offsetMs }, { offsetMs: 0 });
  },

  // For longer than a wait, so that what the handler remembers of the database's clock makes its deadlines pass.
  'handler clock stands still': ({ handlers }, random) =>
    withClock(random.pick(handlers), { stopped: true }, { stopped: false }),

  async 'Redis restarted empty'(stage) {
    const struck = await someoneLocks(stage);
    await stage.servers.restartRedis();
    return struck;
  },

  async 'Redis flushed'(stage) {
    let struck = false;
    for (let flushes = 0; flushes < 5; flushes++) {
      const locked = await someoneLocks(stage);
      // It fails if Redis is being restarted.
      const flushed = await stage.servers.redisSides[0].flushall().catch(() => undefined);
      struck ||= locked && flushed === 'OK';
    }
    return struck;
  },

  async 'Redis split, two holders'({ handlers, redisState }, random) {
    const { faults } = random.pick(handlers).redis;
    const sources = handlers.map(({ redis }) => redis.events);
    redisState.split = true;
    faults.side = 1;
    const [struck] = await Promise.all([next(sources, 'two holders'), sleep(random.between(500, 1_000))]);
    faults.side = 0;
    redisState.split = false;
    return struck;
  },

  'Redis silent': (stage, random) => silence(ways(stage, random, 'redis'), random.between(500, 1_500)),
  'Redis slow': (stage, random) =>
    hold(ways(stage, random, 'redis'), { delayMs: random.between(20, 400) }, 'delayed', 500),
  'Redis over its quota': (stage, random) => hold(ways(stage, random, 'redis'), { refusing: true }, 'refused', 300),
  'Redis reply lost': (stage, random) =>
    hold(ways(stage, random, 'redis'), { loseReplies: true }, 'reply lost', random.between(0, 150)),
  'Redis connections cut': (stage, random) => hold(ways(stage, random, 'redis'), { cutting: true }, 'cut', 200),

  'PostgreSQL restarted': (stage, random) => restartPostgres(stage, random, 'shutdown'),
  'PostgreSQL crashed': (stage, random) => restartPostgres(stage, random, 'crash'),

  async 'PostgreSQL ended its connections'({ db, handlers }, random) {
    await worstMoment(random.pick(handlers), random);
    const ending = db.query(
      `SELECT state, pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE datname = current_database() AND backend_type = 'client backend' AND application_name <> 'fault run'`,
    );
    // It fails if PostgreSQL is being restarted.
    const { rows } = await ending.catch(() => ({ rows: [] }));
    return rows.some(({ state }) => state !== 'idle');
  },

  async 'PostgreSQL connections cut'({ handlers }, random) {
    const handler = random.pick(handlers);
    const struck = await next([handler.postgres.events], random.pick(['locking', 'committing']));
    handler.postgres.cut();
    return struck;
  },

  'PostgreSQL COMMIT reply lost': (stage, random) =>
    hold(ways(stage, random, 'postgres'), { loseCommitReplies: true }, 'reply lost', random.between(0, 400)),
  'PostgreSQL silent': (stage, random) => silence(ways(stage, random, 'postgres'), random.between(300, 1_700)),
  'PostgreSQL slow': (stage, random) =>
    hold(ways(stage, random, 'postgres'), { delayMs: random.between(10, 120) }, 'delayed', 500),

  'SQS message repeated': ({ queue }) => hold([queue], { repeating: true }, 'repeated', 800),
  'SQS messages reordered': ({ queue }) => hold([queue], { reordering: true }, 'reordered', 600),
  'SQS message lost': ({ queue }) => hold([queue], { losing: true }, 'lost', 500),
  'SQS wake-up of the publisher lost': ({ topic }) => hold([topic], { losingWakeUps: true }, 'lost', 1_000),

  'SNS slow': ({ topic }, random) => hold([topic], { delayMs: random.between(100, 3_500) }, 'delayed', 500),
  'SNS failing': ({ topic }, random) => hold([topic], { failing: true }, 'failed', random.between(200, 1_500)),
  'SNS failing in part': ({ topic }, random) =>
    hold([topic], { failingSome: true }, 'some failed', random.between(200, 1_500)),
  'SNS reply lost': ({ topic }, random) => hold([topic], { loseReplies: true }, 'reply lost', random.between(0, 800)),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
export const FAULT_NAMES = Object.keys(FAULTS) as FaultName[];
export const lockTaken = ({ redis }: Handler): Promise<boolean> => next([redis.events], 'granted');

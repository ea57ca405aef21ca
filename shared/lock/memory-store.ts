import type { Handover, QueueEntry, Store } from './lock-store.js';

interface Entry {
  value: string;
  expiresAt: number;
  onLoss?(): void;
}

/** What the Lua scripts do, in one process. Queues and outcomes have no limit and do not expire. */
export class MemoryStore implements Store {
  readonly #entries = new Map<string, Entry>();
  readonly #queues = new Map<string, Map<string, number>>();

  async acquire(keys: string[], token: string, leaseMs: number, join?: QueueEntry): Promise<string[] | undefined> {
    const queue = (join && this.#queues.get(join.queueKey)) ?? new Map<string, number>();
    if (keys.some((key) => (this.#get(key)?.value ?? token) !== token)) {
      if (join) this.#queues.set(join.queueKey, queue.set(join.entry, join.arrivalMs));
      return undefined;
    }
    for (const key of keys) this.#entries.set(key, { value: token, expiresAt: Date.now() + leaseMs });
    return [...queue.keys()];
  }

  async renew(keys: string[], token: string, leaseMs: number): Promise<boolean> {
    const own = this.#own(keys, token);
    if (own.length < keys.length) return false;
    for (const key of own) (this.#entries.get(key) as Entry).expiresAt = Date.now() + leaseMs;
    return true;
  }

  async release(keys: string[], token: string, handover?: Handover): Promise<boolean> {
    for (const [where, value] of handover?.outcomes ?? []) this.#entries.set(where, { value, expiresAt: Infinity });
    if (handover) for (const entry of handover.served) this.#queues.get(handover.queueKey)?.delete(entry);
    const own = this.#own(keys, token);
    for (const key of own) this.#entries.delete(key);
    return own.length === keys.length;
  }

  async read(...keys: string[]): Promise<(string | null)[]> {
    return keys.map((key) => this.#get(key)?.value ?? null);
  }

  /** No call's outcome is ever in doubt here. */
  afterDoubt(): void {}

  onLoss(keys: string[], listener: () => void): void {
    for (const key of keys) Object.assign(this.#get(key) ?? {}, { onLoss: listener });
  }

  lose(key: string): void {
    const entry = this.#get(key);
    if (!entry) throw new Error(`${key} is not held, so it cannot be lost.`);
    this.#entries.delete(key);
    entry.onLoss?.();
  }

  #get(key: string): Entry | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry : undefined;
  }

  #own(keys: string[], token: string): string[] {
    return keys.filter((key) => this.#get(key)?.value === token);
  }
}

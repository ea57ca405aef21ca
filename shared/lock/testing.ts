import type { EventOptions } from './events.js';
import { unmarked } from './keys.js';
import { type Lock, lockOn } from './lock.js';
import { MemoryStore } from './memory-store.js';
import { checkNames } from './options.js';

export interface MemoryLock extends Lock {
  /** Takes the key from its holder, as a flush of Redis would, and aborts that holder's signal at once. */
  lose(key: string): void;
}

/** The same lock with no Redis, for tests. It excludes the callers that share this one object. */
export function createMemoryLock(options: EventOptions = {}): MemoryLock {
  checkNames(options, ['onEvent']);
  const store = new MemoryStore();
  return { ...lockOn(store, options), lose: (key) => store.lose(unmarked(key)) };
}

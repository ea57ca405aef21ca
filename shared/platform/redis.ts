import { connectRedis, LockStore, type RedisOptions, type UpstashClient } from '../lock/lock-store.js';

/** With this first line, Upstash locks only a script's own keys while it runs, and not the whole database. */
export const KEY_LOCKING = '#!lua flags=allow-key-locking';

/** The lock's store, with key locking until the server refuses it, as stock Redis does. */
export function connectLocks({ maxPauseMs, ...server }: RedisOptions): LockStore {
  const client = connectRedis(server);
  let refused = false;
  const redis: UpstashClient = {
    mget: (...keys) => client.mget(...keys),
    createScript(text) {
      const [plain, flagged] = [client.createScript(text), client.createScript(KEY_LOCKING + text)];
      return {
        async exec(keys, args) {
          if (refused) return plain.exec(keys, args);
          return flagged.exec(keys, args).catch((error: Error) => {
            // Redis before 7 knows no such line at all. Either way, nothing has run.
            if (!/shebang|compiling script/.test(error.message.split(', command was:')[0] as string)) throw error;
            refused = true;
            return plain.exec(keys, args);
          });
        },
      };
    },
  };
  return new LockStore({ redis, maxPauseMs });
}

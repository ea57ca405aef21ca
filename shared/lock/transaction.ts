import type { GuardClient } from './guard.js';

/** What the lock uses of a pg Pool. The second form is there so that TypeScript infers `Db` from pg's first. */
export interface Pool<Db> {
  readonly idleCount: number;
  connect(): Promise<Db>;
  connect(callback: never): void;
}

interface PoolClient {
  query(...args: unknown[]): Promise<{ command: string }>;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
  release(discard?: boolean): void;
}

export interface Transaction {
  readonly pool: Pool<unknown>;
  /** The client, which refuses queries once the transaction has ended. */
  readonly db: GuardClient;
  /** Rules out the commit, because a part of the work has failed. */
  doom(cause: unknown): void;
  /** Rolls back by closing the connection, which work that is still running may be using. */
  discard(reason: Error): void;
  /** Throws unless everything was committed. */
  commit(): Promise<void>;
  rollBack(): Promise<void>;
}

/** Takes a client from the pool for one transaction, which the caller begins. */
export async function checkOut(pool: Pool<unknown>, onSessionEnd: (cause: Error) => void): Promise<Transaction> {
  const client = (await pool.connect()) as PoolClient;
  // Without a listener, a session that PostgreSQL ends would crash the process.
  client.on('error', onSessionEnd);
  let ended: Error | undefined;
  let doomed: Error | undefined;

  /** A late query would run unguarded, or in the transaction of the client's next user. */
  function query(...args: unknown[]): unknown {
    if (!ended) return client.query(...args);
    const callback = args.at(-1);
    return typeof callback === 'function' ? callback(ended) : Promise.reject(ended);
  }

  async function end(statement: string): Promise<string> {
    if (ended) throw ended;
    ended = new Error('db was used after its transaction had ended. Await every query within the work.');
    const { command } = await client.query(statement).catch((error) => {
      client.release(true);
      throw error;
    });
    client.off('error', onSessionEnd);
    client.release();
    return command;
  }

  return {
    pool,
    // A `release` out of habit must not hand the client on in the middle of the transaction.
    db: Object.create(client, { query: { value: query }, release: { value: () => {} } }),
    doom(cause) {
      doomed ??= new Error('Nothing was committed, because work under a nested lock failed.', { cause });
    },
    discard(reason) {
      if (!ended) client.release(true);
      ended ??= reason;
    },
    async commit() {
      // PostgreSQL answers the COMMIT of a failed transaction with ROLLBACK, and no error.
      if ((await end(doomed ? 'ROLLBACK' : 'COMMIT')) === 'COMMIT') return;
      throw doomed ?? new Error('Nothing was committed, because a query failed and the work went on.');
    },
    async rollBack() {
      // If this fails the connection is closed, which rolls back too.
      await end('ROLLBACK').catch(() => {});
    },
  };
}

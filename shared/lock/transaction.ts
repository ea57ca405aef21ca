import { CommitUnknown, LockTimeout } from './errors.js';
import type { GuardClient } from './guard.js';
import { endingIn } from './statements.js';
import { within } from './timers.js';

/** What the lock uses of a pg Pool. The second form is there so that TypeScript infers `Db` from pg's first. */
export interface Pool<Db> {
  readonly idleCount: number;
  readonly waitingCount: number;
  connect(): Promise<Db>;
  connect(callback: never): void;
}

interface PoolClient {
  /** pg-native has none. */
  connection?: Record<
    'prependListener' | 'off',
    (event: string, listener: (ready: { status: string }) => void) => void
  >;
  query(...args: unknown[]): Promise<{ command: string }>;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
  release(discard?: boolean): void;
}

export interface Transaction {
  readonly pool: Pool<unknown>;
  /** The client, which refuses queries once the transaction has ended. */
  readonly db: GuardClient;
  begin(): Promise<void>;
  /** Rules out the commit until a nested lock leaves. Leaving gives an error if the transaction has ended meanwhile. */
  join(): () => Error | undefined;
  /** Rules out the commit, because a part of the work has failed. */
  doom(cause: unknown): void;
  /** Rolls back by closing the connection, which work that is still running may be using. */
  discard(reason: Error): void;
  /** Throws unless everything was committed, and `CommitUnknown` if it may have been. */
  commit(): Promise<void>;
  rollBack(): Promise<void>;
}

/** PostgreSQL ended the session because its transaction sat idle, so it never read the statement. */
const IDLE_TOO_LONG = '25P03';
/** The session or the server is going down, which can also happen after a commit has been written. */
const FATAL = /^(08|25P0[34]|57P)/;

/** Waits `queueMs` for a client that others are using, and `connectMs` for a new one. */
export async function connect(pool: Pool<unknown>, queueMs: number, connectMs: number): Promise<PoolClient> {
  const arrival = pool.connect() as Promise<PoolClient>;
  const ms = pool.waitingCount > pool.idleCount ? queueMs : connectMs;
  return within(ms, arrival).catch((error) => {
    arrival.then((late) => late.release()).catch(() => {});
    if (error?.name !== 'TimeoutError') throw error;
    throw new LockTimeout(`The PostgreSQL pool gave no connection within ${ms} ms.`);
  });
}

/** Uses the client for one transaction. `replyMs` tells how long its COMMIT or ROLLBACK may take. */
export function transact(
  pool: Pool<unknown>,
  client: PoolClient,
  replyMs: () => number,
  onSessionEnd: (cause: Error) => Error,
): Transaction {
  let ended: Error | undefined;
  let discarded: Error | undefined;
  let doomed: Error | undefined;
  let nested = 0;

  const onError = (cause: Error) => ended ?? onSessionEnd(cause);
  // Without a listener, a session that PostgreSQL ends would crash the process.
  client.on('error', onError);

  function discard(reason: Error): void {
    if (ended) return;
    ended = discarded = reason;
    client.release(true);
  }

  /** For an ending that `query` could not see. It runs before pg sends the next query, which would be unguarded. */
  function onReady({ status }: { status: string }): void {
    if (status === 'I') discard(new CommitUnknown('The work ended its transaction, and may have committed a part.'));
  }

  function refusalOf(given: unknown): Error | undefined {
    const ending = endingIn(String((given as { text?: string } | undefined)?.text ?? given));
    if (!ending) return undefined;
    doomed ??= new Error(`Nothing was committed, because the work sent ${ending} on db. Use a savepoint, or throw.`);
    return doomed;
  }

  function query(...args: unknown[]): unknown {
    // A late query would run unguarded, or in the transaction of the client's next user.
    const refusal = ended ?? refusalOf(args[0]);
    const callback = args.at(-1);
    if (refusal) return typeof callback === 'function' ? callback(refusal) : Promise.reject(refusal);
    const reply = client.query(...args);
    // With a callback or a cursor there is no promise.
    if (typeof reply?.catch !== 'function') return reply;
    return reply.catch((error) => {
      if (FATAL.test(error?.code)) onError(error);
      throw discarded ?? error;
    });
  }

  async function end(statement: string): Promise<string> {
    ended = new Error('db was used after its transaction had ended. Await every query and lock within the work.');
    client.connection?.off('readyForQuery', onReady);
    const { command } = await within(replyMs(), client.query(statement)).catch((error) => {
      client.release(true);
      throw error;
    });
    client.off('error', onError);
    client.release();
    return command;
  }

  async function rollBack(): Promise<void> {
    // If this fails the connection is closed, which rolls back too.
    if (!ended) await end('ROLLBACK').catch(() => {});
  }

  return {
    pool,
    // A `release` out of habit must not hand the client on in the middle of the transaction.
    db: Object.create(client, { query: { value: query }, release: { value: () => {} } }),
    async begin() {
      await query('BEGIN');
      client.connection?.prependListener('readyForQuery', onReady);
    },
    join() {
      nested += 1;
      return () => {
        nested -= 1;
        return ended;
      };
    },
    doom(cause) {
      doomed ??= new Error('Nothing was committed, because work under a nested lock failed.', { cause });
    },
    discard,
    async commit() {
      if (ended) throw ended;
      if (nested > 0) doomed ??= new Error('Nothing was committed, because a nested lock was still open. Await it.');
      if (doomed) return rollBack().then(() => Promise.reject(doomed));
      const command = await end('COMMIT').catch((cause) => {
        if (cause.code === IDLE_TOO_LONG) throw onSessionEnd(cause);
        // Only PostgreSQL's own refusal, such as a deferred constraint's, shows that nothing was committed.
        if (cause.severity && !FATAL.test(cause.code)) throw cause;
        throw new CommitUnknown(`COMMIT got no answer (${cause.message}), so the work may have committed.`, { cause });
      });
      // PostgreSQL answers the COMMIT of a failed transaction with ROLLBACK, and no error.
      if (command !== 'COMMIT') throw new Error('Nothing was committed, because a query failed and the work went on.');
    },
    rollBack,
  };
}

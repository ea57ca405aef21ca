import { mkdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { PGlite } from '@electric-sql/pglite';
import { LOOPBACK, listen } from './loopback.js';
import { readRequests } from './postgres-wire.js';

export interface EmbeddedPostgres {
  url: string;
  stop(): Promise<void>;
}

/**
 * PGlite behind a TCP port, in memory unless `dataDir` is given. PGlite has one session, so connections take turns,
 * each keeping it until its transaction ends. That hides every race: only a real server can prove locking.
 */
export async function startEmbeddedPostgres(dataDir?: string, port?: number): Promise<EmbeddedPostgres> {
  if (dataDir) await mkdir(dataDir, { recursive: true });
  const database = await PGlite.create(dataDir);
  const takeTurn = turns();

  async function serve(socket: Socket): Promise<void> {
    let endTurn: (() => void) | undefined;
    try {
      for await (const { bytes, complete } of readRequests(socket)) {
        endTurn ??= await takeTurn();
        if (socket.destroyed) break;
        socket.write(await database.execProtocolRaw(bytes));
        if (complete && !database.isInTransaction()) {
          endTurn();
          endTurn = undefined;
        }
      }
    } finally {
      if (endTurn) await database.exec('ROLLBACK').finally(endTurn);
    }
  }

  const server = createServer({ noDelay: true }, (socket) => serve(socket).catch(() => socket.destroy()));
  const listener = await listen(server, port);
  return {
    url: `postgres://postgres@${LOOPBACK}:${listener.port}/postgres`,
    async stop() {
      await listener.stop();
      await takeTurn();
      await database.close();
    },
  };
}

/** First come, first served: a call resolves, with the function that ends its turn, once all earlier turns ended. */
function turns(): () => Promise<() => void> {
  let last = Promise.resolve();
  return () =>
    new Promise((begin) => {
      last = last.then(() => new Promise((end) => begin(end)));
    });
}

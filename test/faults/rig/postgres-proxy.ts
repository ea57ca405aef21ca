import { EventEmitter } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOOPBACK, listen } from '../../../tools/local/loopback.js';
import type { Deadlock } from '../history.js';

/** Both the statement and the server's word that it has committed end this way. */
const COMMIT = 'COMMIT\0';
/** The code field of the error `deadlock_detected`. */
const DEADLOCK = '\0C40P01\0';

export type PostgresProxy = Awaited<ReturnType<typeof startPostgresProxy>>;

/** One handler's way to PostgreSQL. It emits `locking` and `committing`, and each fault's name as that takes effect. */
export async function startPostgresProxy(postgresPort: number) {
  const clients = new Set<Socket>();
  const events = new EventEmitter();
  /** When the server reported each. Its own count would be lost in a crash. */
  const deadlocks: Omit<Deadlock, 'handler'>[] = [];
  const noteOutage = () => {
    for (const deadlock of deadlocks) deadlock.outageMs ??= Date.now();
  };
  const faults = { delayMs: 0, silentUntil: 0, loseCommitReplies: false };

  /** Keeps the order, as TCP does: what a silence held back arrives when it ends, even if its sender has gone. */
  function oneWay(): (deliver: () => void) => void {
    let held = 0;
    let line = Promise.resolve();
    return (deliver) => {
      const silentMs = faults.silentUntil - performance.now();
      if (silentMs > 0) events.emit('silent');
      else if (faults.delayMs > 0) events.emit('delayed');
      else if (held === 0) return deliver();
      held += 1;
      const due = sleep(Math.max(silentMs, faults.delayMs));
      line = Promise.all([line, due]).then(() => {
        held -= 1;
        deliver();
      });
    };
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: LOOPBACK, port: postgresPort, noDelay: true });
    const [up, down] = [oneWay(), oneWay()];
    let losing = false;
    clients.add(client);

    client.on('data', (data: Buffer) => {
      const committing = data.includes(COMMIT) && data.includes('INSERT INTO');
      losing ||= committing && faults.loseCommitReplies;
      up(() => upstream.write(data));
      if (committing) events.emit('committing');
      else if (data.includes('FOR NO KEY UPDATE')) events.emit('locking');
    });
    upstream.on('data', (data: Buffer) => {
      if (data.includes(DEADLOCK)) deadlocks.push({ atMs: Date.now() });
      if (!losing) return down(() => client.write(data));
      if (data.includes(COMMIT)) events.emit('reply lost');
      if (!data.includes(COMMIT) && !data.includes('ROLLBACK\0')) return;
      noteOutage();
      client.destroy();
    });
    client.on('error', () => {});
    upstream.on('error', () => {});
    client.on('close', () => {
      clients.delete(client);
      up(() => upstream.end());
    });
    upstream.on('close', () => {
      if (clients.has(client)) noteOutage();
      down(() => client.end());
    });
  });

  return {
    ...(await listen(server)),
    events,
    faults,
    deadlocks,
    cut() {
      noteOutage();
      for (const client of clients) client.destroy();
    },
  };
}

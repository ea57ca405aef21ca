// Proxies that add network delay. They run in their own process, so as not to slow the callers' event loop.
import { connect, createServer, type Socket } from 'node:net';
import { LOOPBACK, listen } from '../local/loopback.js';
import { startUpstashFront } from '../local/upstash-front.js';

const [delayMs, postgresPort, redisPort] = process.argv.slice(2).map(Number) as [number, number, number];

/** On the connections to PostgreSQL and Redis. What a client sends before it next hears back is one round trip. */
let roundTrips = 0;

function relay(from: Socket, to: Socket, delivered?: () => void): void {
  from.on('data', (data) =>
    setTimeout(() => {
      delivered?.();
      to.write(data);
    }, delayMs),
  );
  from.on('close', () => setTimeout(() => to.destroy(), delayMs)).on('error', () => {});
}

async function delayed(port: number): Promise<number> {
  const counted = port === postgresPort || port === redisPort;
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: LOOPBACK, port, noDelay: true });
    let answered = true;
    client.on('data', () => {
      if (counted && answered) roundTrips += 1;
      answered = false;
    });
    relay(client, upstream);
    relay(upstream, client, () => (answered = true));
  });
  return (await listen(server)).port;
}

const front = await startUpstashFront({ redis: { port: redisPort } });
const frontPort = Number(new URL(front.url).port);
const network = {
  token: front.token,
  near: { upstash: frontPort },
  far: { postgres: await delayed(postgresPort), redis: await delayed(redisPort), upstash: await delayed(frontPort) },
};
export type Network = typeof network;

process.send?.(network);
process.on('message', async (asked: number | 'roundTrips') =>
  process.send?.(asked === 'roundTrips' ? roundTrips : await delayed(asked)),
);
process.on('disconnect', () => process.exit());

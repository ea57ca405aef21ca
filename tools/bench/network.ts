// Proxies that add network delay. They run in their own process, so as not to slow the callers' event loop.
import { connect, createServer, type Socket } from 'node:net';
import { LOOPBACK, listen } from '../local/loopback.js';
import { startUpstashFront } from '../local/upstash-front.js';

const [delayMs, postgresPort, redisPort] = process.argv.slice(2).map(Number) as [number, number, number];

function relay(from: Socket, to: Socket): void {
  from.on('data', (data) => setTimeout(() => to.write(data), delayMs));
  from.on('close', () => setTimeout(() => to.destroy(), delayMs)).on('error', () => {});
}

async function delayed(port: number): Promise<number> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: LOOPBACK, port, noDelay: true });
    relay(client, upstream);
    relay(upstream, client);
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
process.on('message', async (port: number) => process.send?.(await delayed(port)));
process.on('disconnect', () => process.exit());

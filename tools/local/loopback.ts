import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';

export const LOOPBACK = '127.0.0.1';

export interface Listener {
  port: number;
  stop(): Promise<void>;
}

/** Listens on this machine alone, on a free port unless one is given. Stopping cuts open connections. */
export async function listen(server: Server, port = 0): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    stop: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}

/** Below the ports that the system hands out itself, one of which any connection could take before the program starts. */
const SPARE_PORTS = [10_000, 32_768] as const;

/** A port for another program to listen on: any free one, or the wanted one once it has proved free. */
export async function freePort(wanted = 0): Promise<number> {
  for (let tries = wanted ? 1 : 20; ; tries--) {
    try {
      const { port, stop } = await listen(createServer(), wanted || randomInt(...SPARE_PORTS));
      await stop();
      return port;
    } catch (error) {
      if (tries === 1) throw error;
    }
  }
}

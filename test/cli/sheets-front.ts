import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { LOOPBACK } from '../../tools/local/loopback.js';

type Answer = (
  method: string,
  url: string,
  body: string | undefined,
  headers: IncomingHttpHeaders,
) => Promise<{ status: number; body: unknown }>;

/** Gives handlers that are called directly an address, so that the command can reach them. */
export async function startFront(answer: Answer): Promise<{ url: string; stop(): void }> {
  const server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const { status, body } = await answer(method, url, (await text(request)) || undefined, headers).catch(
      (error: Error) => ({
        status: 500,
        body: { detail: error.message },
      }),
    );
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}

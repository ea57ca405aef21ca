import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { LOOPBACK, listen } from '../../tools/local/loopback.js';

/** A server on a free port. It drops a request whose sender was killed halfway. */
export async function serve(answer: (body: string, response: ServerResponse, request: IncomingMessage) => unknown) {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body !== undefined) await answer(body, response, request);
  });
  const { port, stop } = await listen(server);
  return { url: `http://${LOOPBACK}:${port}`, port, stop };
}

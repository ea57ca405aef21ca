import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { LOOPBACK, listen } from '../../tools/local/loopback.js';
import { barrier } from '../support/barrier.js';

export const never = () => new Promise(() => {});

/** Sits between the handlers and Solr for one test. `tap.handle(forward)` returns the reply to give. */
export async function tapSolr(solrUrl) {
  const { origin, pathname } = new URL(solrUrl);
  const server = createServer(async (request, response) => {
    const init = { method: 'POST', headers: { 'content-type': request.headers['content-type'] } };
    const body = await text(request);
    tap.calls += 1;
    const reply = await tap.handle(() => fetch(origin + request.url, { ...init, body }));
    response.writeHead(reply.status).end(await reply.text());
  });
  const { port, stop } = await listen(server);
  onTestFinished(stop);

  const tap = {
    url: `http://${LOOPBACK}:${port}${pathname}`,
    calls: 0,
    handle: (forward) => forward(),
    /** Holds the next request back. `deliver()` lets it through, and resolves with Solr's status. */
    holdNext() {
      const gate = barrier();
      const before = tap.handle;
      let answer: Promise<Response>;
      tap.handle = (forward) => {
        tap.handle = before;
        answer = gate.wait().then(forward);
        return answer;
      };
      const deliver = async () => {
        gate.open();
        return (await answer).status;
      };
      return { reached: gate.reached, deliver };
    },
  };
  return tap;
}

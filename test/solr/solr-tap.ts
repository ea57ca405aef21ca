import { onTestFinished } from 'vitest';
import { barrier } from '../support/barrier.js';
import { serve } from '../support/http.js';

/** Sits between the handlers and Solr for one test. `tap.handle(forward)` returns the reply to give. */
export async function tapSolr(solrUrl) {
  const { origin, pathname } = new URL(solrUrl);
  const server = await serve(async (body, response, request) => {
    const init = { method: 'POST', headers: { 'content-type': request.headers['content-type'] } };
    tap.calls += 1;
    const reply = await tap.handle(() => fetch(origin + request.url, { ...init, body }));
    response.writeHead(reply.status).end(await reply.text());
  });
  onTestFinished(server.stop);

  const tap = {
    url: server.url + pathname,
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

import { createHash } from 'node:crypto';
import { ACQUIRE } from '../../shared/lock/acquire-script.js';
import { KEY_LOCKING } from '../../shared/lock/lock-store.js';
import { RELEASE } from '../../shared/lock/release-script.js';
import { RENEW } from '../../shared/lock/renew-script.js';
import { serve } from './http.js';

const sha1 = (script) => createHash('sha1').update(script).digest('hex');
const SCRIPTS = { [ACQUIRE]: 'acquire', [RENEW]: 'renew', [RELEASE]: 'release' };
const KINDS = Object.fromEntries(
  Object.entries(SCRIPTS).flatMap(([script, kind]) =>
    [script, KEY_LOCKING + script].flatMap((sent) => [
      [sent, kind],
      [sha1(sent), kind],
    ]),
  ),
);

/**
 * Sits between the real Upstash client and Redis. `tap.handle(kind, forward, body)` returns the reply to give, or
 * 'cut'; `kind` is 'acquire', 'renew', 'release' or the command's name.
 */
export async function startUpstashTap(front) {
  const send = (body) =>
    fetch(front.url, { method: 'POST', body, headers: { authorization: `Bearer ${front.token}` } });
  // With the scripts cached, each call of the lock is one request.
  // Without keys, each fails at its first command.
  for (const script of Object.keys(SCRIPTS)) await send(JSON.stringify(['eval', KEY_LOCKING + script, 0]));

  const { url, stop } = await serve(async (body, response) => {
    const [command, script] = JSON.parse(body);
    const kind = KINDS[script] ?? command;
    tap.calls.push(kind);
    const reply = await tap.handle(kind, () => send(body), body);
    if (reply === 'cut') return response.destroy();
    response.writeHead(reply.status).end(await reply.text());
  });
  const tap = {
    url,
    calls: [] as string[],
    handle: (_kind, forward, _body?) => forward(),
    /** Handles the next call of this kind, and leaves the rest as they were. */
    once(wanted, handle) {
      const before = tap.handle;
      let used = false;
      tap.handle = (kind, forward, body) => {
        if (used || kind !== wanted) return before(kind, forward, body);
        used = true;
        return handle(forward);
      };
    },
    stop,
  };
  return tap;
}

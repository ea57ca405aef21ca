import { checkConformance } from './conformance.js';
import { httpEvent, parseReply, sqsEvent } from './events.js';

export const OPERATOR = 'olivia';

/** Calls the functions as API Gateway and SQS would. The user `OPERATOR` has that role; `as` gives others. */
export function clientOf(invoke, issuer) {
  const tokens = new Map();

  async function http(method, url, options: Record<string, unknown> = {}) {
    const { name, event } = httpEvent(method, url, options);
    const reply = parseReply(await invoke(name, event, options.timeoutMs));
    checkConformance(method, event.rawPath, reply);
    return reply;
  }

  function as(userId, ...roles) {
    const who = JSON.stringify([userId, roles]);
    if (!tokens.has(who)) tokens.set(who, issuer.sign(userId, { operator: userId === OPERATOR, roles }));
    const send = async (method, url, body?, options?) =>
      http(method, url, { token: await tokens.get(who), body, ...options });
    return {
      send,
      get: (url, options?) => send('GET', url, undefined, options),
      put: (url, body?, options?) => send('PUT', url, body, options),
      post: (url, body?, options?) => send('POST', url, body, options),
      delete: (url, options?) => send('DELETE', url, undefined, options),
      approve: (id, options?) => send('POST', `/v1/applications/${id}/approve`, undefined, options),
      approveAll: (applicationIds, options?) => send('POST', '/v1/applications/approve', { applicationIds }, options),
      /** Every item of a list, page by page. */
      async all(url) {
        const items = [];
        for (let cursor = ''; cursor !== null; ) {
          const { body } = await send('GET', cursor ? `${url}${url.includes('?') ? '&' : '?'}cursor=${cursor}` : url);
          items.push(...body.items);
          cursor = body.next;
        }
        return items;
      },
    };
  }

  /** Returns the ids of the messages that failed. */
  async function deliver(messages, timeoutMs = 60_000) {
    const { batchItemFailures } = await invoke('approve-queue', sqsEvent(messages), timeoutMs);
    return batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
  }

  return { invoke, http, as, operator: as(OPERATOR), deliver };
}

import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { Actor } from '../../contract/command.js';
import { idText, LIMITS, payloadBytes } from '../../contract/fields.js';
import { needsRole, type Operation, type RoleAccess } from '../../contract/operation.js';
import { OPERATIONS } from '../../contract/operations.js';
import { parse } from '../../contract/parse.js';
import { fieldProblem, Problem, type Text } from '../../contract/problem.js';
import type { Page } from '../../contract/records.js';
import { nameCursor, requireCursorOf } from '../db/paging.js';
import type { Identify } from './authenticate.js';
import { jsonReply, Nothing, readBody, readPrecondition, readQuery, readRequestId } from './http.js';
import type { Reply } from './problem-replies.js';
import type { AllRoutes, Handler } from './route.js';

const NOBODY = { userId: '', operator: false };

const NEEDS: Record<RoleAccess, Text> = {
  operator: { en: 'This needs the operator role.', zh: '這個操作需要營運人員（operator）角色。' },
  reader: {
    en: 'This needs the operator role. The reader role is enough too.',
    zh: '這個操作需要營運人員（operator）角色。唯讀（reader）角色也可以。',
  },
  submitter: {
    en: 'This needs the operator role. The submitter role is enough too.',
    zh: '這個操作需要營運人員（operator）角色。提報者（submitter）角色也可以。',
  },
};

/** The caller with the rights that they have on this route. Only a GET ever sees a reader, so that none can change anything. */
function admit(caller: Actor, { access, method }: Operation): Actor {
  const reader = method === 'GET' && Boolean(caller.reader || (caller.submitter && access === 'catalog'));
  const actor = { ...caller, reader };
  if (needsRole(access) && !actor.operator && !actor[access]) throw new Problem('forbidden', NEEDS[access]);
  return actor;
}

function toPattern(path: string): RegExp {
  const pattern = path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
  return new RegExp(`^${pattern}$`);
}

/** Serves `ANY /{proxy+}`: finds the route, checks the caller and the input, and only then runs it. */
export function router<Services>(
  routes: AllRoutes<Services>,
  services: Services,
  identify: Identify,
): (event: APIGatewayProxyEventV2) => Promise<Reply> {
  type Found = { route: Operation; handle: Handler<Services, Operation>; params: Record<string, string> };
  const handlers = routes as unknown as Record<string, Found['handle']>;
  const patterns = Object.entries<Operation>(OPERATIONS).map(([id, route]) => {
    return { route, handle: handlers[id], pattern: toPattern(route.path) };
  });

  function find(method: string, path: string): Found {
    const matches = patterns.filter(({ pattern }) => pattern.test(path));
    const match = matches.find(({ route }) => route.method === method);
    if (match?.handle) return { ...match, handle: match.handle, params: match.pattern.exec(path)?.groups ?? {} };
    if (match || matches.length === 0) {
      throw new Problem('not_found', {
        en: 'There is no such route. /openapi.json lists them.',
        zh: '沒有這個路徑，請見 /openapi.json。',
      });
    }
    const allow = matches.map(({ route }) => route.method).join(', ');
    throw new Problem(
      'method_not_allowed',
      { en: `This route takes ${allow}.`, zh: `這個路徑只接受 ${allow}。` },
      { allow },
    );
  }

  return async (event) => {
    const { method } = event.requestContext.http;
    // A CORS preflight also matches ANY. API Gateway adds the headers, but wants a success to add them to.
    if (method === 'OPTIONS') return { statusCode: 204 };
    const path = event.pathParameters?.proxy === undefined ? event.rawPath : `/${event.pathParameters.proxy}`;
    // Monitors send HEAD, and API Gateway drops the body.
    const { route, handle, params } = find(method === 'HEAD' ? 'GET' : method, path);
    const actor = route.access === 'anyone' ? NOBODY : admit(await identify(event), route);
    for (const [name, value] of Object.entries(params)) parse(idText, value, name);

    // Monitors add a query of their own to get past caches.
    const query = route.access === 'anyone' ? {} : readQuery(route.query ?? Nothing, event);
    const { cursor, order } = query as { cursor?: string; order?: string };
    const list = order ? `${path}?${order}` : path;
    if (cursor) requireCursorOf(cursor, list);

    // To ignore it would leave a caller unprotected who thinks otherwise.
    const expects = readPrecondition(event);
    if (expects && route.method !== 'GET' && !route.conditional) {
      throw fieldProblem('invalid_request', 'If-Match', {
        en: 'this route takes neither it nor If-None-Match.',
        zh: '這個路徑不接受此標頭，也不接受 If-None-Match。',
      });
    }

    const headers: Record<string, string> = {};
    const answer = await handle(services, {
      actor,
      params,
      headers,
      query,
      expects,
      body: readBody(route.body ?? Nothing, event),
      requestId: route.keyed ? readRequestId(event) : '',
    });
    const record = answer as (Partial<Page<unknown>> & { etag?: string }) | undefined;
    if (record?.next) record.next = nameCursor(record.next, list);
    if (record?.etag) headers.etag = record.etag;
    const reply = jsonReply(route.status ?? (route.reply ? 200 : 204), answer, headers);
    if (route.method === 'GET') refuseOversize(reply);
    return reply;
  };
}

/** Lambda would drop the reply, and API Gateway answer 500 with no cause. */
function refuseOversize({ body = '' }: Reply): void {
  if (payloadBytes(body) <= LIMITS.payloadBytes) return;
  throw new Problem('too_large', {
    en: `The answer is over the limit of ${LIMITS.payloadBytes} bytes.`,
    zh: `回應超過 ${LIMITS.payloadBytes} 位元組的上限。`,
  });
}

import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { idText, LIMITS, text } from '../../contract/fields.js';
import { PROBLEM_STATUS, type ProblemCode } from '../../contract/problem.js';
import { ResultRecord } from '../../contract/records.js';
import { IDEMPOTENCY_KEY } from './http.js';
import { type Operation, type Route, route } from './route.js';

const ProblemRecord = v.object({
  type: v.string(),
  title: v.string(),
  status: v.pipe(v.number(), v.integer()),
  code: v.picklist(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
  detail: v.string(),
  field: v.optional(v.string()),
  requestId: v.optional(v.string()),
  cause: v.optional(v.string()),
  similarUserId: v.optional(v.string()),
  replayed: v.optional(v.literal(true)),
  allow: v.optional(v.string()),
  groupId: v.optional(v.string()),
  batchId: v.optional(v.string()),
  groups: v.optional(v.array(v.object({ groupId: v.string(), limit: v.number(), needed: v.number() }))),
  ...v.partial(ResultRecord).entries,
});

/** Serves the document for these operations, made from the very schemas that check requests. */
export function openApiRoute(operations: Operation[]): Route {
  const self: Route = route({
    method: 'GET',
    path: '/openapi.json',
    summary: 'This document',
    access: 'anyone',
    reply: v.looseObject({ openapi: v.string() }),
    handle: async () => describeApi([...operations, self]),
  });
  return self;
}

export function describeApi(operations: Operation[]): { openapi: string; [section: string]: unknown } {
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'checklock', version: '1', summary: 'Flash-sale approvals that never pass their quota' },
    servers: [{ url: '/' }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      responses: {
        Problem: {
          description: 'An RFC 9457 problem. `code` is stable; `detail` follows Accept-Language.',
          content: { 'application/problem+json': { schema: jsonSchema(ProblemRecord) } },
        },
      },
    },
  };
}

function describe(operation: Operation): object {
  const { method, path, summary, access, body, reply, status = reply ? 200 : 204 } = operation;
  const json = (schema: v.GenericSchema): object => ({
    content: { 'application/json': { schema: jsonSchema(schema) } },
  });
  return {
    operationId: method.toLowerCase() + path.replace('/v1', '').replace(/\W+(\w?)/g, (_, first) => first.toUpperCase()),
    summary: access === 'operator' ? `${summary} (operators)` : summary,
    ...(access === 'anyone' && { security: [] }),
    parameters: parameters(operation),
    ...(body && { requestBody: { required: !v.is(body, {}), ...json(body) } }),
    responses: {
      [status]: { description: 'Done', ...(reply && json(reply)) },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function parameters({ path, query, keyed }: Operation): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => {
    return {
      name,
      in: 'path',
      required: true,
      schema: jsonSchema(name === 'userId' ? text(LIMITS.chars.userId) : idText),
    };
  });
  const inQuery = Object.entries((query && jsonSchema(query).properties) ?? {}).map(([name, schema]) => {
    return { name, in: 'query', schema };
  });
  const key = { name: IDEMPOTENCY_KEY, in: 'header', schema: { type: 'string' } };
  return [...inPath, ...inQuery, ...(keyed ? [key] : [])];
}

function jsonSchema(schema: v.GenericSchema): JsonSchema {
  const { $schema: _, ...converted } = toJsonSchema(schema, {
    target: 'draft-2020-12',
    typeMode: 'input',
    // What a `check` forbids, such as a NUL, has no form in JSON Schema. `text` states its `maxLength` itself.
    ignoreActions: ['check', 'max_code_points'],
  });
  return converted;
}

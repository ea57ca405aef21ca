import { type ConversionConfig, type JsonSchema, toJsonSchema, toJsonSchemaDefs } from '@valibot/to-json-schema';
import * as v from 'valibot';
import * as decidingInputs from '../../contract/deciding-inputs.js';
import * as eventRecords from '../../contract/event-records.js';
import { idText, LIMITS } from '../../contract/fields.js';
import * as inputs from '../../contract/inputs.js';
import { needsRole, type Operation } from '../../contract/operation.js';
import { OPERATIONS, type OperationId } from '../../contract/operations.js';
import * as records from '../../contract/records.js';
import { DESCRIPTIONS } from './descriptions.js';
import { IDEMPOTENCY_KEY } from './http.js';

/** The document's named schemas: `BatchRecord` is `Batch` there, and `BatchInput` keeps its name. */
const NAMED = Object.fromEntries(
  Object.entries({ ...records, ...eventRecords, ...inputs, ...decidingInputs })
    .filter(([name]) => /(?:Record|Input)$/.test(name))
    .map(([name, schema]) => [name.replace(/Record$/, ''), schema as v.GenericSchema]),
);

const CONVERSION: ConversionConfig = {
  target: 'draft-2020-12',
  typeMode: 'input',
  // What a `check` forbids, such as a NUL, has no form in JSON Schema. `text` states its `maxLength` itself.
  ignoreActions: ['check', 'max_code_points'],
  overrideRef: ({ referenceId }) => `#/components/schemas/${referenceId}`,
};

const CALLERS = { operator: 'operators', reader: 'operators and readers', submitter: 'operators and submitters' };

/** The server reads it as digits, as a query holds only text. */
const PAGE_LIMIT = { type: 'integer', minimum: 1, maximum: LIMITS.pageItems, default: inputs.DEFAULT_PAGE_ITEMS };

/** The OpenAPI document, made from the very schemas that check requests. */
export function describeApi(): { openapi: string; [section: string]: unknown } {
  const paths: Record<string, object> = {};
  for (const [id, operation] of Object.entries<Operation>(OPERATIONS)) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: describe(id, operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'checklock', version: '1', summary: 'Flash-sale approvals that never pass their quota' },
    servers: [{ url: '/' }],
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas: toJsonSchemaDefs(NAMED, CONVERSION),
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      responses: {
        Problem: {
          description: 'An RFC 9457 problem. `code` is stable; `detail` follows Accept-Language.',
          content: { 'application/problem+json': { schema: jsonSchema(records.ProblemRecord, NAMED) } },
        },
      },
    },
  };
}

function describe(operationId: string, operation: Operation): object {
  const { summary, access, body, reply, status = reply ? 200 : 204 } = operation;
  const json = (schema: v.GenericSchema): object => ({
    content: { 'application/json': { schema: jsonSchema(schema, NAMED) } },
  });
  return {
    operationId,
    summary: needsRole(access) ? `${summary} (${CALLERS[access]})` : summary,
    description: DESCRIPTIONS[operationId as OperationId]?.join('\n\n'),
    ...(access === 'anyone' && { security: [] }),
    parameters: parameters(operation),
    ...(body && { requestBody: { required: !v.is(body, {}), ...json(body) } }),
    responses: {
      [status]: { description: 'Done', ...(reply && json(reply)) },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function parameters({ path, query, keyed, conditional }: Operation): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => {
    return { name, in: 'path', required: true, schema: jsonSchema(idText) };
  });
  const inQuery = Object.entries((query && jsonSchema(query).properties) ?? {}).map(([name, schema]) => {
    return { name, in: 'query', schema: name === 'limit' ? PAGE_LIMIT : schema };
  });
  const headers = [...(keyed ? [IDEMPOTENCY_KEY] : []), ...(conditional ? ['If-Match', 'If-None-Match'] : [])];
  return [...inPath, ...inQuery, ...headers.map((name) => ({ name, in: 'header', schema: { type: 'string' } }))];
}

function jsonSchema(schema: v.GenericSchema, definitions?: typeof NAMED): JsonSchema {
  const { $schema: _, $defs: __, ...converted } = toJsonSchema(schema, { ...CONVERSION, definitions });
  return converted;
}

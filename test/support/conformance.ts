import { Ajv2020 } from 'ajv/dist/2020.js';
import { describeApi } from '../../shared/platform/http/openapi.js';

const api = describeApi();
const ajv = new Ajv2020({ strict: false, validateFormats: false });
const validators = new Map();

/** Clients must allow for new fields, but a test should notice one that the document leaves out. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
  );

function responseOf(method, path, status) {
  if (status >= 400) return api.components.responses.Problem;
  const fits = (template) => new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`, 's').test(path);
  const operation = Object.entries(api.paths).find(([template, item]) => item[method] && fits(template))?.[1][method];
  return operation?.responses[status];
}

/** Throws unless the OpenAPI document describes this reply. Every reply in every test passes through here. */
export function checkConformance(method, path, { status, headers, body }) {
  const response = responseOf(method === 'HEAD' ? 'get' : method.toLowerCase(), path, status);
  const schema = response?.content?.[headers['content-type']]?.schema;
  if (response && !response.content && body === undefined) return;
  if (!schema) throw new Error(`The OpenAPI document has no ${status} for ${method} ${path}.`);

  if (!validators.has(schema)) {
    const whole = { ...schema, components: api.components };
    validators.set(schema, ajv.compile(path.startsWith('/v1') ? closed(whole) : whole));
  }
  const validate = validators.get(schema);
  if (!validate(body))
    throw new Error(`${method} ${path} departs from the OpenAPI document: ${ajv.errorsText(validate.errors)}`);
}

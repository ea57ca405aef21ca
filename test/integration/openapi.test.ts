import { readFileSync } from 'node:fs';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { checkConformance } from '../support/conformance.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
const served = async () => (await system.http('GET', '/openapi.json')).body;

test('the document is valid OpenAPI 3.1, with a unique id for each operation', async () => {
  const document = await served();
  const validator = new Validator();
  const ids = Object.values(document.paths).flatMap((item) =>
    Object.values(item).map(({ operationId }) => operationId),
  );

  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(new Set(ids).size).toBe(ids.length);
});

test('it has every route that API Gateway sends to a deciding function', async () => {
  const { paths } = await served();
  const deployed = [...readFileSync('serverless.yml', 'utf8').matchAll(/httpApi: POST (\S+)/g)].map(([, path]) => path);

  expect(deployed).toHaveLength(8);
  expect(deployed.filter((path) => !paths[path]?.post)).toEqual([]);
});

test('it says what the schemas cannot', async () => {
  const { paths } = await served();

  expect(paths['/v1/applications/approve'].post.description).toContain('`atomic` is all or nothing');
});

test('its request schemas carry the limits', async () => {
  const { paths, components } = await served();
  const { schema } = paths['/v1/batches/{id}/applications'].post.requestBody.content['application/json'];
  const accepts = new Ajv2020({ strict: false, validateFormats: false }).compile({ ...schema, components });
  const load = (fields) =>
    accepts({ applications: [{ id: 7, title: 'Kettle', attributes: { price: 990 }, ...fields }] });

  expect(load({})).toBe(true);
  expect(
    [{ id: 'a b' }, { id: 1.5 }, { title: '' }, { colour: 'red' }, { attributes: { size: [] } }].filter(load),
  ).toEqual([]);
});

test('the check of replies against it can fail', () => {
  const reply =
    (body, status = 200) =>
    () =>
      checkConformance('GET', '/v1/channels/c', { status, headers: { 'content-type': 'application/json' }, body });
  const channel = { id: 'c', name: 'C', kind: 'regular', etag: '"1"' };

  expect(reply(channel)).not.toThrow();
  expect(reply({ ...channel, kind: 'other' })).toThrow('departs');
  expect(reply({ ...channel, extra: 1 })).toThrow('departs');
  expect(reply(channel, 201)).toThrow('no 201');
});

import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../clients/api/index.js';
import { send } from '../../clients/api/send.js';
import { serve } from '../support/http.js';

const json = (status, body, headers?) => (response) => response.writeHead(status, headers).end(JSON.stringify(body));
const problem = (status, code, more?) => json(status, { status, code, detail: 'No.', ...more });
const gateway = (status, headers?) => (response) => response.writeHead(status, headers).end('<h1>Gateway</h1>');
const lost = (response) => response.destroy();
const cutShort = (response) => response.writeHead(200).write('{"outc', () => response.destroy());
const approved = json(200, { outcome: 'approved' });
const unavailable = problem(503, 'unavailable');

/** A server that gives these replies in turn, and the last one from then on. */
async function answering(replies, retryPausesMs = [0, 0, 0]) {
  const seen = [];
  const { url, stop } = await serve((_, response, { url, headers }) => {
    seen.push({ url, key: headers['idempotency-key'], atMs: performance.now() });
    (replies[seen.length - 1] ?? replies.at(-1))(response);
  });
  onTestFinished(stop);
  const api = new Client({ url, token: 't', retryPausesMs });
  return { api, url, seen, approve: (more?) => api.call('approve', { id: 'a', ...more }).catch((error) => error) };
}

test('what may pass is tried again under one key, and the next call gets another', async () => {
  const { approve, seen } = await answering(
    [lost, cutShort, ...[429, 502, 503, 504].map((status) => gateway(status)), approved],
    Array(6).fill(0),
  );

  expect(await approve()).toEqual({ outcome: 'approved' });
  await approve();
  expect(seen.map(({ key }) => key === seen[0].key)).toEqual([...Array(7).fill(true), false]);
});

test.each([
  ['a refusal', [problem(409, 'batch_closed')], 1, 409, true, false],
  ['a bad token', [problem(401, 'unauthenticated')], 1, 401, false, false],
  ['an outage', [unavailable], 4, 503, false, false],
  ['a fault', [problem(500, 'internal_error')], 1, 500, false, true],
  ['an unknown outcome', [problem(503, 'outcome_unknown'), unavailable], 4, 503, false, true],
  ['a lost reply, then an outage', [lost, unavailable], 4, 503, false, true],
  ['a lost reply, then a refusal that is not stored', [lost, problem(403, 'forbidden')], 2, 403, false, true],
  [
    'a lost reply, then a stored refusal',
    [lost, problem(409, 'batch_closed', { outcome: 'batch_closed' })],
    2,
    409,
    true,
    false,
  ],
  ["a gateway's 403", [gateway(403)], 1, 403, false, false],
  ["a gateway's 429", [gateway(429)], 4, 429, false, false],
  ["a gateway's 200", [gateway(200)], 1, 200, false, true],
  [
    'a Retry-After of an hour',
    [gateway(429, { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() })],
    1,
    429,
    false,
    false,
  ],
])('the error after %s', async (_, replies, tries, status, refused, mayHaveApplied) => {
  const { approve, seen } = await answering(replies);

  expect(await approve({ key: 'k' })).toMatchObject({ status, refused, mayHaveApplied, key: 'k' });
  expect(seen).toHaveLength(tries);
});

test('a retry waits for Retry-After', async () => {
  const { approve, seen } = await answering([gateway(429, { 'retry-after': '1' }), approved]);
  await approve();
  expect(seen[1].atMs - seen[0].atMs).toBeGreaterThan(900);
});

test('retries can be turned off, and a read never counts as applied', async () => {
  const { api, seen } = await answering([lost], []);
  await expect(api.call('getMe')).rejects.toMatchObject({ status: 0, mayHaveApplied: false });
  expect(seen).toHaveLength(1);
});

test('a POST that is not safe to repeat is sent again only while nothing can have changed', async () => {
  const { url, seen } = await answering([unavailable, lost, approved]);
  await expect(send({ method: 'POST' }, { url, path: '/', headers: {} }, [0, 0, 0])).rejects.toMatchObject({
    mayHaveApplied: true,
  });
  expect(seen).toHaveLength(2);
});

test('an abort ends the call without a retry, and leaves the key', async () => {
  const controller = new AbortController();
  const { approve, seen } = await answering([() => controller.abort()], [600_000]);
  expect(await approve({ signal: controller.signal })).toMatchObject({ mayHaveApplied: true, key: seen[0].key });
  expect(seen).toHaveLength(1);
});

test('a list is followed past an empty page, and ids stay inside their segment', async () => {
  const page = (items, next) => json(200, { items, next });
  const { api, approve, seen } = await answering([page([1], 'x'), page([], 'y'), page([2], null)]);

  expect(await api.all('listQuotas', { id: 'a/b?' })).toEqual([1, 2]);
  expect(await approve({ id: '.' })).toBeInstanceOf(TypeError);
  expect(seen.at(-1).url).toBe('/v1/batches/a%2Fb%3F/quotas?limit=1000&cursor=y');
});

test('it bundles for a browser, without any module of Node', async () => {
  const { outputFiles } = await build({
    entryPoints: ['clients/api/index.ts'],
    bundle: true,
    minify: true,
    write: false,
  });
  expect(outputFiles[0].text).not.toMatch(/\bBuffer\.|\bprocess\./);
});

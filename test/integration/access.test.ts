import { generateKeyPairSync } from 'node:crypto';
import { SignJWT, UnsecuredJWT } from 'jose';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROUTES } from '../../shared/api.js';
import { needsRole } from '../../shared/contract/operation.js';
import { OPERATIONS } from '../../shared/contract/operations.js';
import { freePort, LOOPBACK } from '../../tools/local/loopback.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';

const system = useSystem();
const guarded = Object.values(OPERATIONS).filter(({ access }) => access !== 'anyone');
const named = (routes) => routes.map(({ method, path }) => [method, path]);
const anyUrl = (path) => path.replace(/\{\w+\}/g, 'x');

const claims = (changes = {}) => ({
  sub: 'olivia',
  roles: ['operator'],
  iss: system.issuer.issuer,
  aud: system.issuer.audience,
  exp: Math.floor(Date.now() / 1_000) + 600,
  ...changes,
});

test('only these routes need no token, and only these need no role', () => {
  const paths = (access) =>
    Object.keys(ROUTES)
      .map((id) => OPERATIONS[id])
      .filter((route) => route.access === access)
      .map(({ method, path }) => `${method} ${path}`);
  expect(paths('anyone').filter((path) => path.includes('/v1/'))).toEqual([]);
  expect(paths('user').filter((path) => !path.startsWith('GET') && !path.includes('/v1/jobs'))).toEqual([]);
  expect([...paths('catalog'), ...paths('reader')].filter((path) => !path.startsWith('GET'))).toEqual([]);
  expect(paths('reader')).toEqual(expect.arrayContaining(['GET /v1/changes', 'GET /v1/batches/{id}/audit']));
});

describe('a token that proves nothing', () => {
  let badTokens = {};
  beforeAll(async () => {
    const stranger = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
    const good = await system.issuer.signClaims(claims());
    const { kid } = JSON.parse(Buffer.from(good.split('.')[0], 'base64url').toString());
    badTokens = {
      none: undefined,
      garbage: 'a.b.c',
      expired: await system.issuer.signClaims(claims({ exp: Math.floor(Date.now() / 1_000) - 60 })),
      'without an expiry': await system.issuer.signClaims(claims({ exp: undefined })),
      'without a user': await system.issuer.signClaims(claims({ sub: undefined })),
      'with a NUL in its user': await system.issuer.signClaims(claims({ sub: 'a\0b' })),
      'of another issuer': await system.issuer.signClaims(claims({ iss: 'https://other.example.com' })),
      'for another audience': await system.issuer.signClaims(claims({ aud: 'other' })),
      'alg none': new UnsecuredJWT(claims()).encode(),
      'an unknown key': await new SignJWT(claims()).setProtectedHeader({ alg: 'RS256', kid: 'other' }).sign(stranger),
      "a known key's id": await new SignJWT(claims()).setProtectedHeader({ alg: 'RS256', kid }).sign(stranger),
      'a shared secret': await new SignJWT(claims()).setProtectedHeader({ alg: 'HS256', kid }).sign(Buffer.alloc(32)),
    };
    expect((await system.http('GET', '/v1/me', { token: good })).body.role).toBe('operator');
  });

  test.each(named(guarded))('gets 401 on %s %s', async (method, path) => {
    for (const [kind, token] of Object.entries(badTokens)) {
      const { status, headers, body } = await system.http(method, anyUrl(path), { token });
      expect([kind, status, body.code, headers['www-authenticate']]).toEqual([kind, 401, 'unauthenticated', 'Bearer']);
    }
  });
});

test.each(named(guarded.filter(({ access }) => needsRole(access))))(
  'a reviewer gets 403 on %s %s',
  async (method, path) => {
    expect((await system.as('ann').send(method, anyUrl(path))).body).toMatchObject({ status: 403, code: 'forbidden' });
  },
);

test('a reviewer neither reads nor decides in another channel', async () => {
  const [mine, theirs] = [await seedSale(system), await seedSale(system)];
  await system.as(theirs.ann).approve(theirs.ids[0]);
  await system.as(theirs.ann).post('/v1/jobs', { action: 'reject', applicationIds: theirs.ids }, { key: 'j' });
  const me = system.as(mine.ann);
  const [id] = theirs.ids;

  for (const url of [
    ...['', '/quotas', '/applications', '/applications?q=Item'].map((rest) => `/v1/batches/${theirs.batch}${rest}`),
    ...[`/v1/channels/${theirs.channel}`, `/v1/groups/${theirs.group}`, `/v1/applications/${id}`],
    ...[`/v1/groups?channelId=${theirs.channel}`, `/v1/batches?channelId=${theirs.channel}`],
    `/v1/decisions?batchId=${theirs.batch}`,
    ...['', '/j', '/j/results'].map((rest) => `/v1/jobs${rest}?userId=${theirs.ann}`),
  ]) {
    expect([url, (await me.get(url)).status, (await system.operator.get(url)).status]).toEqual([url, 403, 200]);
  }
  for (const url of ['approve', 'reject', 'revoke', 'withdraw'].map((action) => `/v1/applications/${id}/${action}`)) {
    expect((await me.post(url)).status).toBe(403);
  }
  for (const verb of ['cancel', 'retry']) {
    expect((await me.post(`/v1/jobs/j/${verb}?userId=${theirs.ann}`)).status).toBe(403);
    expect((await me.post(`/v1/jobs/j/${verb}`)).status).toBe(404);
  }
  const lists = await Promise.all(
    ['channels', 'groups', 'batches', 'decisions', 'jobs'].map((list) => me.all(`/v1/${list}`)),
  );
  expect(lists.map((items) => items.length)).toEqual([1, 3, 1, 0, 0]);
});

test('keys that cannot be fetched give 503, not 401', async () => {
  const { as } = await system.deploy({ JWT_JWKS_URL: `http://${LOOPBACK}:${await freePort()}/keys` });
  expect(await as('ann').get('/v1/me')).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1' },
    body: { code: 'unavailable' },
  });
});

test('no token, secret or connection string reaches a log or a reply', async () => {
  const sale = await seedSale(system, { applications: 4 });
  const tap = await system.tapUpstash();
  const [{ secret }] = await system.sql('SELECT secret FROM installation');
  const nowhere = `${LOOPBACK}:${await freePort()}`;
  const token = await system.issuer.sign(sale.ann);
  const aws = { AWS_SECRET_ACCESS_KEY: 'aws-secret-key', AWS_SESSION_TOKEN: 'aws-session-token' };
  tap.once('acquire', () => Response.json({ error: 'ERR max requests limit exceeded' }, { status: 400 }));
  tap.once('acquire', () => Response.json({ error: 'ERR max requests limit exceeded' }, { status: 400 }));

  const seen = [];
  for (const [index, settings] of [
    { UPSTASH_REDIS_REST_URL: tap.url },
    { UPSTASH_REDIS_REST_TOKEN: 'wrong-redis-token', SQS_QUEUE_URL: `http://${nowhere}/1/q` },
    { DATABASE_URL: `postgres://app:database-password@${nowhere}/checklock` },
  ].entries()) {
    const handlers = await system.spawn({ ...settings, ...aws, LOG_LEVEL: 'DEBUG' });
    seen.push(
      await handlers.http('POST', `/v1/applications/${sale.ids[index]}/approve`, { token }),
      await handlers.http('POST', '/v1/jobs', { token, body: { action: 'approve', applicationIds: ['x'] } }),
      await handlers.http('GET', '/v1/me', { token: `${token}x` }),
      await handlers.http('GET', '/health'),
      await handlers.deliver([`{"token": "${token}"`]),
    );
    await handlers.stop();
    seen.push(handlers.output);
  }

  const text = JSON.stringify(seen);
  for (const reported of [
    'max requests limit exceeded',
    'WRONGPASS',
    'job not enqueued',
    'PostgreSQL is unavailable',
  ]) {
    expect(text).toContain(reported);
  }
  const secrets = [token, secret, system.settings.UPSTASH_REDIS_REST_TOKEN, ...Object.values(aws)];
  for (const hidden of [...secrets, 'wrong-redis-token', 'database-password', 'postgres://', 'checklock:']) {
    expect(text).not.toContain(hidden);
  }
});

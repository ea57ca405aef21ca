import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { useSystem } from '../support/system.js';

const system = useSystem();
const exp = Math.floor(Date.now() / 1_000) + 3_600;

function recipe(heading) {
  const manual = readFileSync('docs/deploying.md', 'utf8');
  return parseEnv(new RegExp(`### ${heading}\\n[^]*?\`\`\`sh\\n([^]*?)\`\`\``).exec(manual)[1]);
}

/** Deploys with the manual's own recipe. Only the keys come from the local issuer. */
async function followRecipe(provider, more = {}) {
  const { http } = await system.deploy({ ...recipe(provider), ...more, JWT_JWKS_URL: system.issuer.jwksUrl });
  return async (claims) =>
    (await http('GET', '/v1/me', { token: await system.issuer.signClaims({ exp, ...claims }) })).body;
}

test('Cognito: an access token works, and an ID token or one for another client does not', async () => {
  const me = await followRecipe('Cognito');
  const common = {
    iss: 'https://cognito-idp.us-east-1.amazonaws.com/us-east-1_EXAMPLE',
    sub: '3f2c1a9e-0000-4000-8000-000000000001',
  };
  const access = { ...common, token_use: 'access', client_id: 'exampleclientid', scope: 'openid', username: 'mei' };

  expect(await me(access)).toMatchObject({ userId: common.sub, role: 'reviewer' });
  expect(await me({ ...access, 'cognito:groups': ['buyers', 'operator'] })).toMatchObject({ role: 'operator' });
  expect(await me({ ...access, client_id: 'another' })).toMatchObject({ status: 401 });
  expect(await me({ ...common, token_use: 'id', aud: 'exampleclientid' })).toMatchObject({ status: 401 });
});

test('Okta: an access token works, and an ID token does not', async () => {
  const me = await followRecipe('Okta');
  const iss = 'https://example.okta.com/oauth2/default';
  const access = {
    ver: 1,
    iss,
    aud: 'api://default',
    cid: '0oaexample',
    uid: '00uexample',
    scp: ['openid'],
    sub: 'mei@example.com',
  };

  expect(await me({ ...access, groups: ['Everyone'], roles: ['operator'] })).toMatchObject({
    userId: 'mei@example.com',
    role: 'reviewer',
  });
  expect(await me({ ...access, groups: ['checklock-operators'] })).toMatchObject({ role: 'operator' });
  expect(await me({ iss, aud: '0oaexample', sub: '00uexample' })).toMatchObject({ status: 401 });
});

const NO_ROLE = { operator: false, reader: false, submitter: false };

test.each(['sub', 'username'])(
  'a Cognito machine client has a role by its scope, with the user in %s',
  async (claim) => {
    const me = await followRecipe('Cognito', { ...recipe('Cognito machine client'), JWT_USER_CLAIM: claim });
    const id = 'storefrontclientid';
    const own = { iss: recipe('Cognito').JWT_ISSUER, sub: id, client_id: id, scope: 'a/b checklock/checklock-reader' };

    expect(await me(own)).toMatchObject({ ...NO_ROLE, userId: id, role: 'reviewer', reader: true });
    expect(await me({ ...own, scope: 'https://example.com/api/checklock-submitter' })).toMatchObject({
      ...NO_ROLE,
      submitter: true,
    });
    expect(await me({ ...own, scope: 'operator checklock/operator checklock/not-checklock-reader' })).toMatchObject(
      NO_ROLE,
    );
    expect(await me({ ...own, sub: 'uuid', username: 'mei' })).toMatchObject(NO_ROLE);
    expect(await me({ ...own, sub: 'uuid', username: 'mei', [claim]: id })).toMatchObject({ status: 401 });
    const unnamed = await me({ ...own, sub: 'exampleclientid', client_id: 'exampleclientid' });
    expect(unnamed).toMatchObject(claim === 'sub' ? NO_ROLE : { status: 401 });
  },
);

test('an Okta machine client has a role by its scope, and a person only by a group', async () => {
  const me = await followRecipe('Okta', { ...recipe('Okta machine client'), JWT_SUBMITTER_ROLE: 'sellers' });
  const id = '0oastorefront';
  const own = {
    iss: recipe('Okta').JWT_ISSUER,
    aud: 'api://default',
    sub: id,
    cid: id,
    scp: ['checklock-reader', 'sellers'],
  };
  const person = { ...own, sub: 'mei@example.com', uid: '00uexample' };

  expect(await me(own)).toMatchObject({ userId: id, operator: false, reader: true, submitter: true });
  expect(await me({ ...own, scp: ['checklock-operators', 'checklock-submitter'] })).toMatchObject(NO_ROLE);
  expect(await me({ ...own, sub: '0oaother', cid: '0oaother' })).toMatchObject(NO_ROLE);
  expect(await me(person)).toMatchObject(NO_ROLE);
  expect(await me({ ...person, sub: id })).toMatchObject({ status: 401 });
  expect(await me({ ...person, groups: ['sellers'] })).toMatchObject({ ...NO_ROLE, submitter: true });
});

test.each([
  ['shop, seller centre,', ['shop', 'seller centre', ['other', 'shop']], ['seller', '', 'other']],
  ['CN=api, O=Shop', ['CN=api, O=Shop'], ['CN=api, O=Other']],
  ['my shop', ['my shop'], ['my', 'shop']],
])('JWT_AUDIENCE=%s', async (JWT_AUDIENCE, accepted, refused) => {
  const me = await followRecipe('Okta', { JWT_AUDIENCE });
  const claims = { iss: recipe('Okta').JWT_ISSUER, sub: 'mei' };
  for (const aud of accepted) expect(await me({ ...claims, aud })).toMatchObject({ userId: 'mei' });
  for (const aud of refused) expect(await me({ ...claims, aud })).toMatchObject({ status: 401 });
});

import { type KeyObject, randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { exampleMembers } from './example-sale.js';
import { AUDIENCE, ISSUER, keyId } from './issuer.js';
import { LOOPBACK } from './loopback.js';

const OPERATORS = ['olivia', 'oscar'];
const RESOURCE = 'urn:checklock:api';
const DAY_S = 24 * 60 * 60;

export interface SignInOptions {
  /** The local issuer's key, so that the handlers accept the tokens. */
  key: KeyObject;
  /** Where the stack serves the console. */
  port: number;
}

/** Code flow with PKCE and no passwords: its page offers the example users. */
export async function createProvider(
  url: string,
  clientId: string,
  { key, port }: SignInOptions,
): Promise<RequestListener> {
  const consoleUrls = [LOOPBACK, 'localhost'].map((host) => `http://${host}:${port}/console`);
  const provider = new Provider(url, {
    clients: [
      {
        client_id: clientId,
        token_endpoint_auth_method: 'none',
        redirect_uris: consoleUrls,
        post_logout_redirect_uris: consoleUrls,
      },
    ],
    jwks: { keys: [{ ...key.export({ format: 'jwk' }), kid: await keyId(key), alg: 'RS256', use: 'sig' }] },
    cookies: { keys: [randomUUID()] },
    ttl: { AccessToken: DAY_S, Grant: DAY_S, IdToken: DAY_S, Interaction: DAY_S, Session: DAY_S },
    clientBasedCORS: (_context, origin, client) => client.redirectUris?.includes(`${origin}/console`) ?? false,
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    features: {
      devInteractions: { enabled: false },
      // Signs out without asking, as Cognito and Okta do.
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `<!doctype html>${form}<input type="hidden" form="op.logoutForm" name="logout" value="yes">
            <script>document.forms[0].submit()</script>`;
        },
      },
      resourceIndicators: {
        defaultResource: () => RESOURCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: '', audience: AUDIENCE, accessTokenFormat: 'jwt' }),
      },
    },
    formats: {
      customizers: {
        jwt: (_context, _token, jwt) => {
          const roles = OPERATORS.includes(String(jwt.payload.sub)) ? ['operator'] : [];
          Object.assign(jwt.payload, { iss: ISSUER, roles });
        },
      },
    },
  });

  async function interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { params } = await provider.interactionDetails(request, response);
    const accountId = request.method === 'POST' && new URLSearchParams(await text(request)).get('user');
    if (!accountId) return void response.setHeader('content-type', 'text/html; charset=utf-8').end(page());

    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope(String(params.scope));
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const serve = provider.callback();
  return (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return void serve(request, response);
    interact(request, response).catch(() =>
      response.writeHead(400).end('This sign-in is over. Go back to the console.'),
    );
  };
}

const escapeHtml = (value: string): string => value.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function page(): string {
  const operators = OPERATORS.map((userId) => ({ userId, name: 'Operator' }));
  const users = [...operators, ...exampleMembers()].map(({ userId, name }) => {
    return `<button name="user" value="${escapeHtml(userId)}"><b>${escapeHtml(userId)}</b> ${escapeHtml(name)}</button>`;
  });
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Local sign-in</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.4 system-ui }
  main, form { display: grid; gap: .5rem; width: min(22rem, 90vw); margin: auto } main { margin-top: 8vh }
  button, input { display: flex; justify-content: space-between; padding: .6rem .9rem; font: inherit; border: 1px solid #8886; border-radius: .5rem; background: none }
  button { cursor: pointer } button:hover { border-color: #2f74e0 }
</style>
<main><h1>Sign in locally as</h1><form method="post">${users.join('')}</form>
<form method="post"><input name="user" aria-label="Another user" placeholder="Another user, then Enter" required></form></main>`;
}

import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import * as v from 'valibot';
import { webUrl } from '../../contract/fields.js';
import { Problem } from '../../contract/problem.js';
import type { Config } from '../settings.js';
import { jsonReply } from './http.js';
import type { Reply } from './problem-replies.js';

const DISCOVERY_TIMEOUT_MS = 3_000;

const TYPES: Record<string, string> = {
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  svg: 'image/svg+xml',
};

const Provider = v.object({
  issuer: v.string(),
  authorization_endpoint: webUrl,
  token_endpoint: webUrl,
  end_session_endpoint: v.fallback(v.optional(webUrl), undefined),
});
type Provider = v.InferOutput<typeof Provider>;

export const CONSOLE_SETTINGS = [
  'JWT_ISSUER',
  'CONSOLE_CLIENT_ID',
  'CONSOLE_SCOPE',
  'CONSOLE_DISCOVERY_URL',
  'LOG_LEVEL',
  'SERVICE_NAME',
] as const;
type ConsoleConfig = Pick<Config, (typeof CONSOLE_SETTINGS)[number]>;

/** Serves the console's files from `folder`, and what it needs to sign in. It reaches no database. */
export function serveConsole(config: ConsoleConfig, folder: URL): (event: APIGatewayProxyEventV2) => Promise<Reply> {
  let known: Provider | undefined;
  const provider = async (): Promise<Provider> => (known ??= await discover(config));

  return async ({ pathParameters, headers: asked }) => {
    const file = pathParameters?.file || 'index.html';
    if (file === 'config.json') {
      return jsonReply(200, {
        metadata: await provider(),
        clientId: config.CONSOLE_CLIENT_ID,
        scope: config.CONSOLE_SCOPE,
      });
    }
    if (!(await readdir(folder)).includes(file)) {
      throw new Problem('not_found', { en: 'The console has no such file.', zh: '主控台沒有這個檔案。' });
    }

    // Without a provider the page is served all the same, so that it can say what is wrong.
    const tokenUrl = file === 'index.html' ? (await provider().catch(() => undefined))?.token_endpoint : undefined;
    const content = await readFile(new URL(file, folder));
    const headers = {
      'content-type': TYPES[file.slice(file.lastIndexOf('.') + 1)] ?? 'application/octet-stream',
      'content-security-policy': policy(tokenUrl),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-cache',
      vary: 'accept-encoding',
      etag: `W/"${hash('sha256', content, 'base64url')}"`,
    };
    if (asked['if-none-match'] === headers.etag) return { statusCode: 304, headers };
    // API Gateway's HTTP APIs compress nothing themselves.
    if (!/\bgzip\b/.test(asked['accept-encoding'] ?? '')) return { statusCode: 200, headers, body: content.toString() };
    const body = gzipSync(content).toString('base64');
    return { statusCode: 200, headers: { ...headers, 'content-encoding': 'gzip' }, isBase64Encoded: true, body };
  };
}

/** The one other host that the page may call is where it trades its code for a token. */
function policy(tokenUrl: string | undefined): string {
  return [
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'",
    `connect-src 'self' ${tokenUrl ? new URL(tokenUrl).origin : ''}`.trim(),
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ].join('; ');
}

export function discoveryUrl({
  JWT_ISSUER,
  CONSOLE_DISCOVERY_URL,
}: Pick<Config, 'JWT_ISSUER' | 'CONSOLE_DISCOVERY_URL'>): string {
  return CONSOLE_DISCOVERY_URL ?? `${JWT_ISSUER.replace(/\/$/, '')}/.well-known/openid-configuration`;
}

async function discover(config: ConsoleConfig): Promise<Provider> {
  if (!config.CONSOLE_CLIENT_ID) {
    throw new Problem('unavailable', {
      en: 'Sign-in is not set up: CONSOLE_CLIENT_ID is not set.',
      zh: '尚未設定登入：缺少 CONSOLE_CLIENT_ID。',
    });
  }
  try {
    const url = discoveryUrl(config);
    return v.parse(Provider, await (await fetch(url, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) })).json());
  } catch (cause) {
    throw new Problem(
      'unavailable',
      { en: 'The sign-in provider does not answer.', zh: '登入服務沒有回應。' },
      {},
      { cause },
    );
  }
}

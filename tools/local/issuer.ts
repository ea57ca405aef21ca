import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { calculateJwkThumbprint, exportJWK, type JWTPayload, SignJWT } from 'jose';
import { LOOPBACK, listen } from './loopback.js';

// The issuer names no port, so that a token stays good when the stack restarts on other ports.
export const ISSUER = 'urn:checklock:local';
export const AUDIENCE = 'checklock';
const TOKEN_LIFETIME_S = 30 * 24 * 60 * 60;

/** As the settings name them by default. */
export const ROLE_NAMES = { operator: 'operator', reader: 'checklock-reader', submitter: 'checklock-submitter' };
export type Role = keyof typeof ROLE_NAMES;

export interface TokenOptions {
  operator?: boolean;
  roles?: Role[];
}

export interface Issuer {
  issuer: string;
  audience: string;
  jwksUrl: string;
  sign(userId: string, options?: TokenOptions): Promise<string>;
  /** Signs exactly these claims, to stand in for another provider or for a bad token. */
  signClaims(claims: JWTPayload): Promise<string>;
  stop(): Promise<void>;
}

/** Signs tokens and serves the key that verifies them. With `keyFile`, the key outlives the process. */
export async function startIssuer({ keyFile }: { keyFile?: string } = {}): Promise<Issuer> {
  const key = keyFile && existsSync(keyFile) ? readKey(keyFile) : createKey(keyFile);
  const publicKey = { ...(await exportJWK(createPublicKey(key))), kid: await keyId(key), alg: 'RS256', use: 'sig' };
  const jwks = JSON.stringify({ keys: [publicKey] });
  const { port, stop } = await listen(
    createServer((_request, response) => response.setHeader('content-type', 'application/json').end(jwks)),
  );
  return {
    issuer: ISSUER,
    audience: AUDIENCE,
    jwksUrl: `http://${LOOPBACK}:${port}/.well-known/jwks.json`,
    sign: (userId, options) => signToken(key, userId, options),
    signClaims: (claims) => signClaims(key, claims),
    stop,
  };
}

export function signToken(
  key: KeyObject,
  userId: string,
  { operator, roles: given = [] }: TokenOptions = {},
): Promise<string> {
  const iat = Math.floor(Date.now() / 1_000);
  const roles = [...(operator ? [ROLE_NAMES.operator] : []), ...given.map((role) => ROLE_NAMES[role])];
  return signClaims(key, { sub: userId, roles, iss: ISSUER, aud: AUDIENCE, iat, exp: iat + TOKEN_LIFETIME_S });
}

async function signClaims(key: KeyObject, claims: JWTPayload): Promise<string> {
  return new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid: await keyId(key) }).sign(key);
}

export function readKey(keyFile: string): KeyObject {
  return createPrivateKey(readFileSync(keyFile));
}

function createKey(keyFile?: string): KeyObject {
  const { privateKey } = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  if (keyFile) writeFileSync(keyFile, privateKey, { mode: 0o600 });
  return createPrivateKey(privateKey);
}

export function keyId(key: KeyObject): Promise<string> {
  return calculateJwkThumbprint(createPublicKey(key));
}

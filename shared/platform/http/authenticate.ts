import type middy from '@middy/core';
import type { APIGatewayProxyEventV2, Context } from 'aws-lambda';
import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as v from 'valibot';
import type { Actor } from '../../contract/command.js';
import { userId } from '../../contract/fields.js';
import { Problem, type Text } from '../../contract/problem.js';
import type { Config } from '../settings.js';

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'EdDSA'];
const CLOCK_TOLERANCE_S = 5;

export type ActorContext = Context & { actor: Actor };
export type Identify = (event: APIGatewayProxyEventV2) => Promise<Actor>;

/** Puts the caller, as a verified token names them, on the context. */
export function authenticate(
  config: Config,
): middy.MiddlewareObj<APIGatewayProxyEventV2, unknown, Error, ActorContext> {
  const identify = identifier(config);
  return {
    async before({ event, context }) {
      context.actor = await identify(event);
    },
  };
}

export function identifier(config: Config): Identify {
  const remoteKeys = createRemoteJWKSet(new URL(config.JWT_JWKS_URL));
  // Keys that cannot be fetched say nothing about the token, so that is a 503 and not a 401.
  const keys: JWTVerifyGetKey = (...token) =>
    remoteKeys(...token).catch((cause) => {
      if (cause instanceof errors.JWKSNoMatchingKey || cause instanceof errors.JWKSMultipleMatchingKeys) throw cause;
      const detail = { en: 'The keys that verify tokens cannot be fetched.', zh: '無法取得驗證權杖所需的金鑰。' };
      throw new Problem('unavailable', detail, {}, { cause });
    });

  return async ({ headers }) => {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!token) {
      throw refuse({
        en: 'Send a token as "Authorization: Bearer <JWT>".',
        zh: '請以「Authorization: Bearer <JWT>」傳送權杖。',
      });
    }
    const { payload } = await jwtVerify(token, keys, {
      algorithms: ALGORITHMS,
      issuer: config.JWT_ISSUER,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_S,
    }).catch((error) => Promise.reject(toProblem(error)));
    return toActor(payload, config);
  };
}

function toActor(claims: JWTPayload, config: Config): Actor {
  const holds = (claim: string, value: string): boolean => [claims[claim]].flat().includes(value);
  // Checked here and not by jose, because Cognito's access tokens have their audience in `client_id`.
  if (!config.JWT_AUDIENCE.some((audience) => holds(config.JWT_AUDIENCE_CLAIM, audience))) {
    throw wrongClaim(config.JWT_AUDIENCE_CLAIM);
  }

  const machine = machineClientOf(claims, config);
  const user = v.safeParse(userId, claims[config.JWT_USER_CLAIM] ?? machine);
  // A person who took a machine client's id as their name would own its jobs and request ids.
  if (!user.success || (!machine && config.JWT_MACHINE_CLIENTS.includes(user.output))) {
    throw wrongClaim(config.JWT_USER_CLAIM);
  }

  const scopes = machine ? scopesOf(claims) : [];
  // Cognito puts the resource server's id and a slash before a scope's name.
  const has = (role: string): boolean =>
    holds(config.JWT_ROLES_CLAIM, role) || scopes.some((scope) => scope === role || scope.endsWith(`/${role}`));
  return {
    userId: user.output,
    operator: holds(config.JWT_ROLES_CLAIM, config.JWT_OPERATOR_ROLE),
    reader: has(config.JWT_READER_ROLE),
    submitter: has(config.JWT_SUBMITTER_ROLE),
  };
}

/** The named client that got this token for itself. A person who signs in through it may ask for the same scopes. */
function machineClientOf(claims: JWTPayload, config: Config): string | undefined {
  const client = config.JWT_MACHINE_CLIENTS.find((id) => id === (claims.client_id ?? claims.cid ?? claims.azp));
  const subject = claims.sub ?? claims[config.JWT_USER_CLAIM] ?? client;
  // Cognito sets `username`, and Okta `uid`, only where there is a person.
  return subject === client && claims.username === undefined && claims.uid === undefined ? client : undefined;
}

function scopesOf({ scope, scp }: JWTPayload): string[] {
  return [scope, scp].flat().flatMap((names) => (typeof names === 'string' ? names.split(' ') : []));
}

function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof errors.JWTExpired) return refuse({ en: 'The token has expired.', zh: '權杖已過期。' });
  if (error instanceof errors.JWTClaimValidationFailed) return wrongClaim(error.claim);
  return refuse({
    en: 'The token is malformed, or not signed by a known key.',
    zh: '權杖格式錯誤，或不是由已知的金鑰簽署。',
  });
}

function wrongClaim(claim: string): Problem {
  return refuse({ en: `The token's "${claim}" claim is missing or wrong.`, zh: `權杖的「${claim}」缺少或不正確。` });
}

function refuse(detail: Text): Problem {
  return new Problem('unauthenticated', detail);
}

import { randomUUID } from 'node:crypto';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import * as v from 'valibot';
import { parse, parseJsonObject } from '../../contract/parse.js';
import { fieldProblem } from '../../contract/problem.js';
import type { Reply } from './problem-replies.js';
import type { Precondition } from './route.js';

export const IDEMPOTENCY_KEY = 'Idempotency-Key';

/** No body, or no query. Refusing a query matters: `?dryRun=true`, if ignored, would approve. */
export const Nothing = v.strictObject({});

const utf8 = new TextDecoder('utf-8', { fatal: true });

// API Gateway joins repeated headers with commas.
const Key = v.pipe(v.string(), v.regex(/^(?!.*[",])[ -~]{1,255}$/, 'key'));

/** The key may be bare or quoted. Without one, every request is new. */
export function readRequestId({ headers }: APIGatewayProxyEventV2): string {
  const key = headers['idempotency-key'];
  return key === undefined ? randomUUID() : parse(Key, key.replace(/^"(.*)"$/, '$1'), IDEMPOTENCY_KEY);
}

/** A weak or unquoted tag counts too: proxies weaken tags, and shells strip quotes. */
export function readPrecondition({ headers }: APIGatewayProxyEventV2): Precondition {
  const { 'if-match': match, 'if-none-match': noneMatch } = headers;
  if (match === undefined && noneMatch === undefined) return;
  const lists = (header: string, etag: string | undefined): boolean =>
    etag !== undefined && header.split(/W\/|[\s",]/).some((tag) => tag === '*' || `"${tag}"` === etag);
  return (etag) => (match === undefined || lists(match, etag)) && !lists(noneMatch ?? '', etag);
}

/** No body counts as `{}`. */
export function readBody<T>(schema: v.GenericSchema<unknown, T>, event: APIGatewayProxyEventV2): T {
  const json = event.isBase64Encoded ? decode(event.body ?? '') : event.body?.replace(/^\ufeff/, '');
  return parse(schema, json ? parseJsonObject(json, 'body') : {}, 'body');
}

export function readQuery<T>(schema: v.GenericSchema<unknown, T>, event: APIGatewayProxyEventV2): T {
  return parse(schema, event.queryStringParameters ?? {}, 'query');
}

function decode(base64: string): string {
  try {
    return utf8.decode(Buffer.from(base64, 'base64'));
  } catch {
    throw fieldProblem('invalid_request', 'body', { en: 'is not UTF-8 text.', zh: '不是 UTF-8 文字。' });
  }
}

export function jsonReply(statusCode: number, body: unknown, headers?: Record<string, string>): Reply {
  if (statusCode === 204) return { statusCode };
  return {
    statusCode,
    headers: {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      ...headers,
    },
    body: JSON.stringify(body),
  };
}

import { STATUS_CODES } from 'node:http';
import type middy from '@middy/core';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import Negotiator from 'negotiator';
import { DATABASE_AWAY, OUR_FAULT } from '../../contract/explain.js';
import { PROBLEM_STATUS, Problem, type Text } from '../../contract/problem.js';
import { DatabaseUnavailable } from '../db/database.js';
import { describeError, type Telemetry } from '../telemetry.js';

const RETRY_AFTER_S = 1;

export type Reply = APIGatewayProxyStructuredResultV2;

/** Turns whatever was thrown into an RFC 9457 reply. Register it first. */
export function problemReplies(telemetry: Telemetry): middy.MiddlewareObj<APIGatewayProxyEventV2, Reply> {
  return {
    onError(request) {
      const problem = toProblem(request.error);
      const { code, cause } = problem;
      if (cause) telemetry.error('request failed', { code, error: describeError(cause), at: whereThrown(problem) });
      if (cause) telemetry.measure('FailedRequests', 1);
      request.response = toReply(problem, languageOf(request.event));
    },
  };
}

const languageOf = ({ headers }: APIGatewayProxyEventV2): keyof Text =>
  new Negotiator({ headers: { ...headers } }).language(['en', 'zh']) === 'zh' ? 'zh' : 'en';

function toProblem(cause: unknown): Problem {
  if (cause instanceof Problem) return cause;
  if (!(cause instanceof DatabaseUnavailable)) return new Problem('internal_error', OUR_FAULT, {}, { cause });
  if (!cause.maybeCommitted) return new Problem('unavailable', DATABASE_AWAY, {}, { cause });
  const detail = {
    en: 'The database stopped answering, and this may have been applied. Send the same request again.',
    zh: '資料庫沒有回應，這個請求可能已生效。請重送相同的請求。',
  };
  return new Problem('outcome_unknown', detail, {}, { cause });
}

function whereThrown({ code, cause }: Problem): string | undefined {
  return code === 'internal_error' && cause instanceof Error ? cause.stack : undefined;
}

function toReply({ code, detail, fields }: Problem, language: keyof Text): Reply {
  const status = Number(fields.status ?? PROBLEM_STATUS[code]);
  const title = STATUS_CODES[status];
  return {
    statusCode: status,
    headers: {
      'content-type': 'application/problem+json',
      'content-language': language === 'zh' ? 'zh-TW' : 'en',
      'x-content-type-options': 'nosniff',
      ...(status === 401 && { 'www-authenticate': 'Bearer' }),
      ...(status === 405 && { allow: String(fields.allow) }),
      ...(status === 503 && { 'retry-after': String(RETRY_AFTER_S) }),
    },
    body: JSON.stringify({ type: 'about:blank', title, status, code, detail, ...fields }, (key, value) =>
      key === 'detail' ? value[language] : value,
    ),
  };
}

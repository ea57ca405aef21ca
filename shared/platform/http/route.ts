import * as v from 'valibot';
import type { Actor } from '../../contract/command.js';
import { LIMITS } from '../../contract/fields.js';
import type { Page } from '../../contract/records.js';
import type { Services } from '../../services.js';

const DEFAULT_PAGE_ITEMS = 100;

type Schema<T> = v.GenericSchema<unknown, T>;
type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;

/** What a route takes and gives. It both checks requests and makes the OpenAPI document. */
export interface Operation<Path extends string = string, Query = unknown, Body = unknown, Answer = unknown> {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  path: Path;
  summary: string;
  access: 'anyone' | 'user' | 'operator';
  query?: Schema<Query>;
  body?: Schema<Body>;
  /** Whether it reads `Idempotency-Key`. */
  keyed?: boolean;
  /** 200, or 204 where there is no reply, unless given. */
  status?: number;
  reply?: Schema<Answer>;
}

export interface RouteRequest<Path extends string, Query, Body> {
  /** Nobody, on a route that is open to anyone. */
  actor: Actor;
  params: Record<ParamNames<Path>, string>;
  query: Query;
  body: Body;
  requestId: string;
  /** Headers to add to the reply. */
  headers: Record<string, string>;
}

export interface Route<Path extends string = string, Query = unknown, Body = unknown, Answer = unknown>
  extends Operation<Path, Query, Body, Answer> {
  handle(services: Services, request: RouteRequest<Path, Query, Body>): Promise<NoInfer<Answer>>;
}

/** Ties a handler's types to the route's schemas. */
export function route<Path extends string, Query, Body, Answer = void>(typed: Route<Path, Query, Body, Answer>): Route {
  return typed as unknown as Route;
}

export const paging = {
  limit: v.pipe(
    v.optional(v.pipe(v.string(), v.regex(/^\d+$/, 'digits')), String(DEFAULT_PAGE_ITEMS)),
    v.transform(Number),
    v.minValue(1),
    v.maxValue(LIMITS.pageItems),
  ),
  cursor: v.optional(v.string()),
};

export function pageOf<Item>(item: Schema<Item>): Schema<Page<Item>> {
  return v.object({ items: v.array(item), next: v.nullable(v.string()) });
}

import * as v from 'valibot';

type Method = 'GET' | 'PUT' | 'POST' | 'DELETE';
/**
 * Who may call a route. A `user` route shows a reviewer their own channels, and a reader all of them. A `catalog`
 * route shows a submitter all of them too. The last three need that role, or an operator's.
 */
type Access = 'anyone' | 'user' | 'catalog' | RoleAccess;
export type RoleAccess = 'reader' | 'submitter' | 'operator';

export const needsRole = (access: Access): access is RoleAccess => !['anyone', 'user', 'catalog'].includes(access);

interface Details {
  query?: v.GenericSchema;
  body?: v.GenericSchema;
  reply?: v.GenericSchema;
  /** 200, or 204 where there is no reply, unless given. */
  status?: number;
  /** It reads `Idempotency-Key`. */
  keyed?: boolean;
  /** A POST that is safe to send twice even without a key. */
  repeatable?: boolean;
  /** It reads `If-Match` and `If-None-Match`. */
  conditional?: boolean;
}

/** What a route takes and gives. The router, the OpenAPI document and the client all work from it. */
export interface Operation extends Details {
  method: Method;
  path: string;
  access: Access;
  summary: string;
}

export function operation<Path extends string, Given extends Details>(
  route: `${Method} ${Path}`,
  access: Access,
  summary: string,
  details: Given,
): { method: Method; path: Path; access: Access; summary: string } & Given {
  const [method, path] = route.split(' ') as [Method, Path];
  return { method, path, access, summary, ...details };
}

export function pageOf<Item>(item: v.GenericSchema<Item>): v.GenericSchema<{ items: Item[]; next: string | null }> {
  return v.object({ items: v.array(item), next: v.nullable(v.string()) });
}

type Names<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Part = 'query' | 'body' | 'reply';

export type PathParams<Of extends Operation> = Record<Names<Of['path']>, string>;
/** One part of an operation as it is sent, and as it is after parsing. */
export type Sent<Of, Name extends Part> = Of extends Record<Name, v.GenericSchema> ? v.InferInput<Of[Name]> : undefined;
export type Parsed<Of, Name extends Part> =
  Of extends Record<Name, v.GenericSchema> ? v.InferOutput<Of[Name]> : unknown;

import type { Actor } from '../../contract/command.js';
import type { Operation, Parsed, PathParams } from '../../contract/operation.js';
import type { DecidingId, OperationId, Operations } from '../../contract/operations.js';

/** Whether a record's etag, or the lack of one, is what the caller saw. Undefined if the caller did not say. */
export type Precondition = ((etag: string | undefined) => boolean) | undefined;

export interface RouteRequest<Of extends Operation> {
  /** Nobody, on a route that is open to anyone. */
  actor: Actor;
  params: PathParams<Of>;
  query: Parsed<Of, 'query'>;
  body: Parsed<Of, 'body'>;
  requestId: string;
  expects: Precondition;
  /** Headers to add to the reply. */
  headers: Record<string, string>;
}

export type Handler<Services, Of extends Operation> = (
  services: Services,
  request: RouteRequest<Of>,
) => Promise<Parsed<Of, 'reply'>>;

/** A handler for each operation, but for those that decide, which have functions of their own. */
export type AllRoutes<Services> = { [Id in Exclude<OperationId, DecidingId>]: Handler<Services, Operations[Id]> };

/** One feature's share of them. */
export type Routes<Services> = Partial<AllRoutes<Services>>;

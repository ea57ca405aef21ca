import type { ProblemRecord } from '../../shared/contract/records.js';

export interface Failure {
  message: string;
  status: number;
  problem?: ProblemRecord;
  cause?: unknown;
}

/** A call that did not succeed, after all its tries. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  /** Of the last try. 0 if no reply came. */
  readonly status: number;
  /** Missing unless the reply was checklock's own: a gateway's has only a status. */
  readonly problem: ProblemRecord | undefined;

  constructor(
    { message, status, problem, cause }: Failure,
    /** One of the tries may have changed something. */
    readonly mayHaveApplied: boolean,
    /** The Idempotency-Key under which to send the request again. */
    readonly key: string | undefined,
  ) {
    super(message, { cause });
    this.status = status;
    this.problem = problem;
  }

  /** checklock said no to the request itself, and not to the token, so sending it again is pointless. */
  get refused(): boolean {
    return this.problem !== undefined && this.status < 500 && this.status !== 401 && !this.mayHaveApplied;
  }
}

/** For `.catch`: gives undefined for what does not exist, and throws any other error again. */
export function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof ApiError && error.problem?.code === 'not_found')) throw error;
}

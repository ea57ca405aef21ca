import type { JobRecord } from '../contract/records.js';

type ErrorCode = NonNullable<JobRecord['errorCode']>;

/** A job stores the sentence alone. Each of its errors ends with one of these, which gives the code. */
export const JOB_ERRORS: Record<ErrorCode, string> = {
  rows_busy: 'It is waiting for a load or another transaction to end.',
  lock_busy: 'Its quota lock was held by someone else for too long.',
  out_of_time: "A chunk did not finish within the worker's time.",
  redis_unavailable: 'Its quota lock could not be taken, because Redis is unavailable.',
  database_unavailable: 'The database was away or busy.',
  solr_unavailable: "Solr could not be written, and may still hold the seller's text.",
  internal_error: 'Something went wrong on our side. The log says what.',
  no_worker: 'Check the queue.',
  unknown: 'Each ended without saying why.',
};

export function withErrorCode<Job extends Pick<JobRecord, 'error'>>(job: Job): Job & Pick<JobRecord, 'errorCode'> {
  const code = (Object.keys(JOB_ERRORS) as ErrorCode[]).find((each) => job.error?.endsWith(JOB_ERRORS[each]));
  return { ...job, errorCode: job.error === null ? null : (code ?? 'unknown') };
}

import { AwsRefusal } from '../../../shared/platform/aws/call.js';
import { describeError } from '../../../shared/platform/telemetry.js';
import { ApiError } from '../../api/index.js';

export interface Check<Subject> {
  name: string;
  /** Says what it found, or throws. */
  run(subject: Subject): Promise<string>;
  mend: string;
}

export interface Finding {
  name: string;
  ok: boolean;
  found: string;
  mend: string | null;
}

export function runCheck<Subject>({ name, run, mend }: Check<Subject>, subject: Subject): Promise<Finding> {
  return run(subject).then(
    (found) => ({ name, ok: true, found, mend: null }),
    (error) => ({ name, ok: false, found: describeError(error), mend: mendCall(error) ?? mend }),
  );
}

export const runChecks = <Subject>(checks: Check<Subject>[], subject: Subject): Promise<Finding[]> =>
  Promise.all(checks.map((check) => runCheck(check, subject)));

/** A call that failed says nothing about what the check was meant to try. */
function mendCall(error: unknown): string | undefined {
  if (error instanceof AwsRefusal && error.message.startsWith('Lambda'))
    return 'Export credentials that may call lambda:GetAccountSettings and lambda:GetFunctionConcurrency.';
  if (!(error instanceof ApiError)) return;
  if (error.status === 401) return 'Get a new token. If that is refused too, check the JWT_ settings.';
  if (error.status === 0) return 'No reply came. Check CHECKLOCK_URL and the network, and run this again.';
  if (error.status >= 500)
    return "Read the functions' logs, and try the services with `checklock doctor --stage STAGE`.";
}

import { describeError } from '../../../shared/platform/telemetry.js';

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
    (error) => ({ name, ok: false, found: describeError(error), mend }),
  );
}

export const runChecks = <Subject>(checks: Check<Subject>[], subject: Subject): Promise<Finding[]> =>
  Promise.all(checks.map((check) => runCheck(check, subject)));

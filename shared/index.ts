// What the package exports, for handlers of your own. The lock alone is `checklock/lock`.

export {
  type Decide,
  type DecidedContext,
  type DecidingContext,
  type QuotaLockOptions,
  quotaLock,
} from './approvals/quota-lock.js';
export type { Action, Actor, Answer, Command, Outcome, Quota, Result } from './contract/command.js';
export { Problem, type ProblemCode } from './contract/problem.js';
export { loadSettings } from './platform/aws/secrets.js';
export { DatabaseUnavailable } from './platform/db/database.js';
export { type Environment, type ReviewConfig, readReviewConfig } from './platform/settings.js';
export type { Telemetry } from './platform/telemetry.js';
export { connectReview, type Review } from './services.js';

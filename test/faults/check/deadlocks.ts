import type { Call, History } from '../history.js';
import type { Report } from './violation.js';

/** A call that gives up on a deadlock answers within this. */
const ANSWER_MS = 1_000;

const failed = ({ end, code, results }: Call): boolean =>
  (end === 'unknown' && code !== 'killed') ||
  code === 'unavailable' ||
  Boolean(results?.some(({ outcome }) => outcome === 'unavailable'));

/**
 * An answer does not say why it failed, so one that closely follows a deadlock in its process is put down to that,
 * unless the process lost a connection in between.
 */
export function judgeDeadlocks({ deadlocks, calls }: History, report: Report): void {
  for (const { handler, atMs, outageMs = Number.POSITIVE_INFINITY } of deadlocks) {
    const during = calls.filter((call) => call.handler === handler && call.sentMs <= atMs && call.answeredMs >= atMs);
    const victims = during.filter((call) => failed(call) && call.answeredMs <= Math.min(atMs + ANSWER_MS, outageMs));
    if (victims.length > 0) report('deadlock left to a caller', `in handler ${handler}, at ${atMs}`, victims);
  }
}

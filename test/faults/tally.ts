import { OUTCOMES } from '../../shared/contract/command.js';
import { rowsOf } from './check/ledger.js';
import type { History } from './history.js';

export type Counts = Record<string, number>;

export function count(names: string[], counts: Counts = {}): Counts {
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

/** What a run met, to show that its passing means something. */
export function tally({ calls, commits, grants, followed, published, deadlocks }: History) {
  const stored = commits.flatMap((commit) => rowsOf(commit, 'decisions').map(({ outcome }) => outcome));
  const told = calls.flatMap(({ results = [] }) => results.map(({ outcome }) => outcome));
  const unstored = told.filter((outcome) => outcome.startsWith('lock_') || outcome === 'outcome_unknown');
  const shared = commits.filter(
    (commit) => new Set(rowsOf(commit, 'decisions').map(({ attempt }) => attempt)).size > 1,
  );
  return {
    ends: count(calls.map(({ end }) => end)),
    requests: count(calls.map(({ request }) => request.kind)),
    outcomes: count([...stored, ...unstored], Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0]))),
    caps: count(
      commits.flatMap((commit) =>
        rowsOf(commit, 'decisions').flatMap(({ cap, outcome }) => (cap ? `${cap.scope} ${cap.per}, ${outcome}` : [])),
      ),
    ),
    refusals: count(
      calls
        .filter(({ end, results, code }) => end === 'refused' && !results && code !== 'unavailable')
        .map(({ request, code }) => `${request.kind}, ${code}`),
    ),
    events: count(followed.map(({ type }) => type)),
    others: {
      commits: commits.length,
      deadlocks: deadlocks.length,
      'locks taken': grants.length,
      'locks taken on a guessed plan': grants.filter(({ guessed }) => guessed).length,
      'commits that served several callers': shared.length,
      'events published again': published.length - new Set(published.map(({ id }) => id)).size,
      'answers replayed': calls.filter(({ replayed }) => replayed).length,
      'answers of unavailable': calls.filter(({ code }) => code === 'unavailable').length,
      ...count(
        commits
          .flatMap((commit) => rowsOf(commit, 'jobs'))
          .filter(({ state }) => state !== 'queued' && state !== 'running')
          .map(({ state }) => `jobs ${state}`),
      ),
    },
  };
}

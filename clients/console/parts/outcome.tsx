import type { JSX } from 'preact';
import { isDone, isRefusal, isUndecided, type Outcome, type Result } from '../../../shared/contract/command.js';
import { useTexts } from '../state/session.js';

export function toneOf(outcome: Outcome): 'done' | 'same' | 'open' | 'refused' {
  if (isUndecided(outcome)) return 'open';
  if (isRefusal(outcome)) return 'refused';
  return isDone(outcome) ? 'done' : 'same';
}

export function OutcomeText({ result: { outcome, quota } }: { result: Result }): JSX.Element {
  const t = useTexts();
  return (
    <span class={`outcome ${toneOf(outcome)}`}>
      {outcome === 'quota_exceeded' && quota ? t.quotaFull(quota) : t.outcomes[outcome]}
    </span>
  );
}

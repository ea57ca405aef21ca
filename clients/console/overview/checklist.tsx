import type { JSX } from 'preact';
import { Button } from '../parts/basics.js';
import { useTexts } from '../state/session.js';
import { overviewTexts } from './texts.js';

export interface Step {
  name: keyof typeof overviewTexts.en.steps;
  done: boolean;
  /** Missing while it needs an earlier step. */
  go: (() => void) | undefined;
}

/** What is left before reviewing can begin. Shows nothing once all is done. */
export function Checklist({ steps }: { steps: Step[] }): JSX.Element | null {
  const t = useTexts(overviewTexts);
  const next = steps.find(({ done }) => !done);
  if (!next) return null;
  return (
    <section class="card padded" aria-label={t.setUp}>
      <h2>{t.setUp}</h2>
      <ol class="checklist">
        {steps.map(({ name, done, go }, index) => (
          <li key={name} class={done ? 'done' : undefined}>
            <span class="step" role="img" aria-label={done ? t.stepDone : t.stepOpen}>
              {done ? '✓' : index + 1}
            </span>
            <div>
              <strong>{t.steps[name].title}</strong>
              {!done && <small>{t.steps[name].hint}</small>}
            </div>
            {!done && go && (
              <Button kind={name === next.name ? 'primary' : undefined} onClick={go}>
                {t.steps[name].verb}
              </Button>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

import type { ComponentChildren, JSX } from 'preact';
import type { CampaignRecord } from '../../api/index.js';
import type { ImportResult } from '../../sheets/import/importing.js';
import { Button, figure } from '../parts/basics.js';
import { sheetTexts } from '../sheets/texts.js';
import { useSession, useTexts } from '../state/session.js';
import { dismissImport, type Run, start } from './import-state.js';
import { PlaceList } from './place-list.js';
import { Questions } from './questions.js';
import { importTexts } from './texts.js';

interface Props {
  run: Run;
  /** Some of it may be stored. */
  partly: boolean;
  /** Of the batch that it goes into. */
  campaign: CampaignRecord | undefined;
  /** More about the result of a dry run. */
  children: ComponentChildren;
}

/** What a dry run or an import is doing or came to, and the step after it. */
export function Report({ run, partly, campaign, children }: Props): JSX.Element {
  const session = useSession();
  const t = { ...useTexts(sheetTexts), ...useTexts(importTexts) };
  const { task, what, dryRun, progress, result, failure } = run;
  const options = { ...task.options, checked: result?.answered ?? task.options.checked };
  const store = (): Promise<void> => start(session, { task: { ...task, options }, what, dryRun: false });

  if (failure?.questions)
    return <Questions run={run} questions={failure.questions} partly={partly} campaign={campaign} />;
  if (failure) {
    return (
      <>
        <div role="alert">
          <h3 class="outcome refused">{failure.faults ? t.faults(failure.faults.count) : failure.message}</h3>
          <p>{failure.stopped ? t.stopped(failure.stopped) : partly ? t.cutOff : t.nothingStored}</p>
          {failure.overtaken && <p>{t.overtaken}</p>}
        </div>
        {failure.faults && <PlaceList places={failure.faults} heading={t.fault} />}
        {failure.faults && <p class="muted">{t.mend}</p>}
        {!dryRun && !failure.faults && !failure.overtaken && (
          <footer>
            <Button kind="primary" onClick={store}>
              {t.finish}
            </Button>
          </footer>
        )}
      </>
    );
  }
  if (!result) {
    const doing = progress ? t.phases[progress.phase](progress.done + 1, progress.total) : t.reading;
    return (
      <>
        <h3 aria-live="polite">{dryRun ? t.checking : t.importStates.storing}</h3>
        <p class="working">
          {doing} <progress aria-label={doing} {...(progress && { value: progress.done, max: progress.total })} />
        </p>
      </>
    );
  }
  const changes = result.created + result.updated;
  return (
    <>
      <h3 aria-live="polite" class="outcome done">
        {!dryRun ? t.importStates.stored : changes > 0 ? t.noFaults : t.nothingToDo}
      </h3>
      <p class="muted">{what}</p>
      <Counts result={result} />
      <NotNumbers result={result} />
      {children}
      <footer>
        {!dryRun && <Button onClick={({ detail }) => detail < 2 && dismissImport()}>{t.another}</Button>}
        {dryRun && changes > 0 && (
          <Button kind="primary" onClick={store}>
            {t.store(changes)}
          </Button>
        )}
      </footer>
    </>
  );
}

function NotNumbers({
  result: { notNumbers = [], notNumbersCount: count },
}: {
  result: ImportResult;
}): JSX.Element | null {
  const t = useTexts(importTexts);
  if (!count) return null;
  const listed = notNumbers.map(({ line, header, value }) => ({ line, column: header, text: value }));
  return (
    <>
      <p class="notice">{t.notNumbers(count)}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard */}
      <section class="listed" aria-label={t.notNumbers(count)} tabIndex={0}>
        <PlaceList places={{ count, listed }} heading={t.found} />
      </section>
    </>
  );
}

function Counts({ result }: { result: ImportResult }): JSX.Element {
  const t = useTexts(importTexts);
  const { approved = 0, rejected = 0, withdrawn = 0, uncharged = 0 } = result.arriveDecided ?? {};
  const groups = { becomeExempt: result.becomeExempt?.length, becomeLimited: result.becomeLimited?.length };
  const counts = { ...result, decided: approved + rejected + withdrawn, uncharged, ...groups };
  const remarks = (Object.keys(t.remarks) as (keyof typeof t.remarks)[]).filter((name) => counts[name]);
  return (
    <>
      <dl class="figures">
        {(['created', 'updated', 'unchanged'] as const).map((name) => (
          <div key={name} class="card">
            <dt>{t.counts[name]}</dt>
            <dd>{figure(result[name], t.locale)}</dd>
          </div>
        ))}
      </dl>
      {remarks.map((name) => (
        <p key={name} class="notice">
          {t.remarks[name]} <b>{figure(counts[name], t.locale)}</b>
        </p>
      ))}
    </>
  );
}

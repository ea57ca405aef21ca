import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignRecord } from '../../api/index.js';
import type { Inspection } from '../../sheets/import/inspect.js';
import { Button, Dismiss, Empty } from '../parts/basics.js';
import { ReadState } from '../parts/read-state.js';
import { inWorker } from '../sheets/in-worker.js';
import { sheetTexts } from '../sheets/texts.js';
import type { ImportKind, ImportTask } from '../sheets/worker.js';
import { type Read, useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { ViewProps } from '../state/world.js';
import { Changes } from './changes.js';
import { ColumnMatches } from './column-matches.js';
import { Created } from './created.js';
import { type Destination, INTO, isSame, useDestination } from './destination.js';
import { type Choices, type Draft, dismissImport, edit, isStoring, start, useImport } from './import-state.js';
import { keyOf, type Matches, matchingOf, useMatches } from './matches.js';
import { NewColumns } from './new-columns.js';
import { ReadOptions } from './read-options.js';
import { Report } from './report.js';
import { Templates } from './templates.js';
import { importTexts } from './texts.js';

export function Import({ world, place }: ViewProps): JSX.Element {
  const session = useSession();
  const t = { ...useTexts(sheetTexts), ...useTexts(importTexts) };
  const { draft, run: latest, unfinished, created } = useImport();
  const { kind, file, options } = draft;
  const { places, into, choose } = useDestination({ world, place }, draft);
  const elsewhere = latest && !isSame(latest.task.into, into);
  // A dry run speaks only for the place that it checked, and its button would store there.
  const run = elsewhere && latest.dryRun ? undefined : latest;

  const task = file && into && { file, kind, into, options };
  const { inspection, matches } = useMatches(world.me.userId, draft, task);
  function check(choices: Choices): void {
    if (!task) return;
    const what = t.importOf(task.file.name, task.into.name);
    void start(session, { task: { ...task, options: { ...options, ...matchingOf(choices) } }, what, dryRun: true });
  }
  const campaignOf = (batchId: string): CampaignRecord | undefined =>
    world.campaigns.find(({ id }) => id === world.batches.find((batch) => batch.id === batchId)?.campaignId);

  return (
    <>
      <header class="heading">
        <div>
          <h2>{t.tabs.import}</h2>
          <p class="muted">{t.intro}</p>
        </div>
      </header>
      {unfinished && unfinished !== run?.what && (
        <p class="notice">
          <strong>{unfinished}</strong> · {t.cutOff} {!isStoring(run) && <Dismiss onClick={dismissImport} />}
        </p>
      )}
      <fieldset class="import" disabled={isStoring(run)}>
        <section class="card padded">
          <h3>{t.steps.file}</h3>
          <div class="choices">
            <fieldset class="segments" aria-label={t.whatKind}>
              {(Object.keys(INTO) as ImportKind[]).map((each) => (
                <button
                  key={each}
                  type="button"
                  aria-pressed={each === kind}
                  onClick={() => edit({ kind: each, choices: undefined })}
                >
                  {t.kinds[each]}
                </button>
              ))}
            </fieldset>
            {into && (
              <label class="into">
                {t.into}
                <select
                  value={places.indexOf(into)}
                  onChange={(event) => choose(places[Number(event.currentTarget.value)] as Destination)}
                >
                  {INTO[kind].map((type) => (
                    <optgroup key={type} label={t.places[type]}>
                      {places.map(
                        (place, index) =>
                          place.type === type && (
                            <option key={place.id} value={index}>
                              {place.name}
                            </option>
                          ),
                      )}
                    </optgroup>
                  ))}
                </select>
              </label>
            )}
          </div>
          <p class="muted">
            {t.needs[kind]} {into?.type === 'campaign' && kind !== 'batches' && t.needsBatch}
          </p>
          {into && <Templates kind={kind} into={into} />}
          {into ? (
            <DropZone file={file} onFile={(chosen) => edit({ file: chosen, into, choices: undefined, options: {} })} />
          ) : (
            <Empty title={t.nowhere}>{t.nowhereHint}</Empty>
          )}
        </section>
        {task && <Matching {...{ task, draft, inspection, matches, check }} checked={Boolean(run)} />}
      </fieldset>
      {run && (
        <section
          key={[run.dryRun, !run.result, !run.failure].join()}
          class="card padded import-report"
          aria-label={t.steps.report}
          tabIndex={-1}
          ref={focus}
        >
          {elsewhere && !run.result && <p class="notice">{run.what}</p>}
          <Report run={run} partly={unfinished === run.what} campaign={campaignOf(run.task.into.id)}>
            {run.dryRun && inspection.data && matches && (
              <NewColumns run={run} inspection={inspection.data} matches={matches} check={check} />
            )}
            {run.dryRun && run.result && <Changes run={run} result={run.result} world={world} />}
          </Report>
          {created && !run.dryRun && !isStoring(run) && <Created ids={created} into={run.task.into} world={world} />}
        </section>
      )}
    </>
  );
}

/** The report may begin below the fold, and the button that asked for it may be gone. */
function focus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: 'nearest' });
}

/** The file field covers the zone, so the browser itself takes a drop, a click and the keyboard. */
function DropZone({ file, onFile }: { file: File | undefined; onFile(file: File): void }): JSX.Element {
  const t = useTexts(importTexts);
  const [over, setOver] = useState(false);
  return (
    <label class={over ? 'drop over' : 'drop'}>
      <strong>
        <bdi>{file?.name ?? t.drop}</bdi>
      </strong>
      <small>{file ? t.dropAnother : t.formats}</small>
      <input
        type="file"
        accept=".xlsx,.xlsm,.csv,.tsv,.txt"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ currentTarget: field }) => {
          if (field.files?.[0]) onFile(field.files[0]);
          // So that the same file can be chosen again once it is mended.
          field.value = '';
        }}
      />
    </label>
  );
}

interface MatchingProps {
  task: ImportTask;
  draft: Draft;
  inspection: Read<Inspection>;
  matches: Matches | undefined;
  check(choices: Choices): void;
  checked: boolean;
}

function Matching({ task, draft, inspection, matches, check, checked }: MatchingProps): JSX.Element {
  const session = useSession();
  const t = useTexts(importTexts);
  const { file } = task;
  const workbook = /\.xls[xm]$/i.test(file.name);
  const sheets = useLoaded(
    ['sheets', keyOf(file), session.language],
    (signal) => inWorker(session, 'sheets', file, { signal }),
    {
      once: true,
      enabled: workbook,
    },
  );
  return (
    <section class="card padded">
      <h3>{t.steps.columns}</h3>
      <ReadOptions draft={draft} sheets={workbook ? (sheets.data ?? []) : undefined} />
      <ReadState reads={[inspection]} />
      {inspection.data && matches && (
        <>
          <ColumnMatches inspection={inspection.data} task={task} matches={matches} />
          <footer>
            <Button kind={checked ? undefined : 'primary'} onClick={() => check(matches.choices)}>
              {t.check}
            </Button>
          </footer>
        </>
      )}
    </section>
  );
}

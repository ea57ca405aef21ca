import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Result } from '../../../shared/contract/command.js';
import { LIMITS } from '../../../shared/contract/fields.js';
import { Button } from '../parts/basics.js';
import { Dialog } from '../parts/dialog.js';
import { OutcomeText } from '../parts/outcome.js';
import { ReadState } from '../parts/read-state.js';
import { useAll, useLoaded, useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import { WITH_ARCHIVED } from '../state/world.js';
import { ChangedSince } from './edited.js';
import { labelled } from './labelled.js';
import { reviewTexts } from './texts.js';
import { NAMED_ROWS, type Tick } from './use-selection.js';

const STEP = LIMITS.idsInQuery;

interface Props {
  load(signal: AbortSignal): Promise<Result[]>;
  /** What the user saw of them, to show what has changed since. */
  ticks?: Tick[];
}

/** A button that names the applications which a request or a job refused, or with `foreseen` would refuse. */
export function ShowRefused({ foreseen, ...props }: Props & { foreseen?: boolean }): JSX.Element {
  const t = useTexts(reviewTexts);
  // Held, so that a forecast which is read again does not change the open list.
  const [showing, show] = useState<Props>();
  return (
    <>
      <Button kind={foreseen ? 'quiet' : undefined} onClick={() => show(props)}>
        {foreseen ? t.showWhich : t.showRefused}
      </Button>
      {showing && <Refused {...showing} foreseen={foreseen} onClose={() => show(undefined)} />}
    </>
  );
}

/** The first few by their titles, in a line. */
export function NameRefused({ results, foreseen }: { results: Result[]; foreseen?: boolean }): JSX.Element | null {
  const t = useTexts(reviewTexts);
  const ids = results.slice(0, NAMED_ROWS).map(({ applicationId }) => applicationId);
  const rows = useRead('findApplications', { query: { ids: ids.join() } }, { enabled: ids.length > 0 });
  if (rows.isPending) return null;
  const titles = ids.map((id) => rows.data?.items.find((row) => row.id === id)?.title ?? id);
  return (
    <small class="named">{t.named(foreseen ? t.willStay : t.refused, titles, results.length - titles.length)}</small>
  );
}

function Refused({ load, ticks, foreseen, onClose }: Props & { foreseen?: boolean; onClose(): void }): JSX.Element {
  const t = useTexts(reviewTexts);
  const [from, setFrom] = useState(0);
  const refused = useLoaded(['refused', useId()], load, { once: true });
  const total = refused.data?.length ?? 0;
  const shown = refused.data?.slice(from, from + STEP) ?? [];
  const ids = shown.map(({ applicationId }) => applicationId).join();
  const rows = useRead('findApplications', { query: { ids, limit: STEP } }, { enabled: ids !== '' });
  const groups = labelled(useAll('listGroups', WITH_ARCHIVED).data ?? []);
  return (
    <Dialog title={foreseen ? t.unfit : t.refused} onClose={onClose}>
      {foreseen && <p class="muted">{t.unfitHint}</p>}
      <ReadState reads={[refused, rows]} />
      <ol class="timeline">
        {shown.map((result, index) => {
          const row = rows.data?.items.find(({ id }) => id === result.applicationId);
          const seen = result.outcome === 'changed' && ticks?.find(([id]) => id === row?.id)?.[1];
          return (
            <li key={index}>
              <bdi>{row?.title}</bdi>
              <small>{result.applicationId}</small>
              <OutcomeText result={result} assignee={groups.find(({ id }) => id === row?.assignedGroupId)} />
              {row && seen ? <ChangedSince row={row} revision={seen} sale={{ groups, batches: [] }} /> : null}
            </li>
          );
        })}
      </ol>
      {total > STEP && (
        <footer>
          <Button disabled={from === 0} onClick={() => setFrom(from - STEP)}>
            {t.previous}
          </Button>
          <Button disabled={from + STEP >= total} onClick={() => setFrom(from + STEP)}>
            {t.next}
          </Button>
        </footer>
      )}
    </Dialog>
  );
}

import type { JSX } from 'preact';
import type { Inspection } from '../../sheets/import/inspect.js';
import { ATTRIBUTE_PREFIX } from '../../sheets/table/headers.js';
import { ReadState } from '../parts/read-state.js';
import { useLoaded } from '../state/queries.js';
import { useSession, useTexts } from '../state/session.js';
import type { Choices, Run } from './import-state.js';
import { useLabel } from './labels.js';
import type { Matches } from './matches.js';
import { importTexts } from './texts.js';

interface Props {
  run: Run;
  inspection: Inspection;
  matches: Matches;
  check(choices: Choices): void;
}

const AS_NEW = 'new';

/** Columns that would be stored beside what they were perhaps meant to replace, as "Sale Price" beside the price. */
export function NewColumns({ run: { task, result }, inspection, matches, check }: Props): JSX.Element | null {
  const { api } = useSession();
  const t = useTexts(importTexts);
  const label = useLabel(task.kind);
  const fresh = (result?.newAttributes ?? []).map((name) => ATTRIBUTE_PREFIX + name);
  const columns = inspection.columns.filter((_, index) => fresh.includes(matches.matched[index] ?? ''));
  const query = task.into.type === 'batch' ? { batchId: task.into.id } : { campaignId: task.into.id };
  const stored = useLoaded(
    ['attributes', query],
    async (signal) => {
      const names = new Set<string>();
      for await (const { attributes } of api.list('findApplications', { query, signal }))
        for (const name of Object.keys(attributes)) names.add(name);
      return [...names].sort().map((name) => ATTRIBUTE_PREFIX + name);
    },
    { once: true, enabled: columns.length > 0 },
  );
  if (columns.length === 0) return null;
  return (
    <fieldset class="question new-columns">
      <legend>{t.newColumns(columns.length)}</legend>
      <p class="notice">{t.newColumnsHint}</p>
      <ReadState reads={[stored]} />
      {columns.map(({ index, header }) => (
        <label key={index}>
          <bdi>{header}</bdi>
          <select value={AS_NEW} onChange={(event) => check(matches.choose(header, event.currentTarget.value))}>
            <option value={AS_NEW}>{t.asNew}</option>
            {stored.data?.map((target) => (
              <option key={target} value={target}>
                {t.asStored(label(target))}
              </option>
            ))}
            <option value="">{t.leaveOut}</option>
          </select>
        </label>
      ))}
    </fieldset>
  );
}

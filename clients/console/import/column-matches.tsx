import type { JSX } from 'preact';
import type { Inspection } from '../../sheets/import/inspect.js';
import { ATTRIBUTE_PREFIX, attributeName } from '../../sheets/table/headers.js';
import type { Matching } from '../../sheets/table/layout.js';
import type { ImportTask } from '../sheets/worker.js';
import { useTexts } from '../state/session.js';
import { type Draft, edit } from './import-state.js';
import { importTexts } from './texts.js';

/** A column of a grid of quotas. Its header names a group or a batch, so it needs no match. */
const GRID = '*';
const [PRICE, STOCK] = [`${ATTRIBUTE_PREFIX}price`, `${ATTRIBUTE_PREFIX}stock`];

/** Only what the operator chose is passed on. The rest is matched as the command would match it. */
export function matchingOf(choices: Draft['choices']): Matching {
  const matched = [...choices].filter(([, target]) => target !== '' && target !== GRID);
  return {
    columns: Object.fromEntries(matched.map(([header, target]) => [target, header])),
    skip: [...choices.keys()].filter((header) => choices.get(header) === ''),
  };
}

interface Props {
  inspection: Inspection;
  task: ImportTask;
  choices: Draft['choices'];
}

export function ColumnMatches({
  inspection: { columns, fields, missing },
  task: { kind, into },
  choices,
}: Props): JSX.Element {
  const t = useTexts(importTexts);
  const labels: Record<string, string> = {
    ...t.fields,
    ...t.columnFields,
    id: t.ids[kind],
    [PRICE]: t.price,
    [STOCK]: t.stock,
  };
  const matched = columns.map(({ header, targets }) => choices.get(header) ?? targets[0]);
  const grid = kind === 'quotas' && into.type === 'campaign' && !matched.includes('limit');
  const lacking = missing.filter((field) => !matched.includes(field));

  /** A field has one column, so the one that had it is left out. */
  function choose(header: string, target: string): void {
    const displaced = columns.filter((_, index) => target !== GRID && matched[index] === target);
    edit({ choices: new Map([...choices, ...displaced.map((each) => [each.header, ''] as const), [header, target]]) });
  }

  return (
    <>
      {lacking.length > 0 && <p class="notice">{t.lacking(lacking.map((field) => labels[field] ?? field))}</p>}
      <table class="matches">
        <thead>
          <tr>
            <th>{t.column}</th>
            <th>{t.samples}</th>
            <th>{t.becomes}</th>
          </tr>
        </thead>
        <tbody>
          {columns.map(({ index, header, samples }, place) => {
            const attributes = kind === 'applications' ? [PRICE, STOCK, ATTRIBUTE_PREFIX + attributeName(header)] : [];
            return (
              <tr key={index}>
                <td>
                  <strong>
                    <bdi>{header}</bdi>
                  </strong>
                </td>
                <td class="muted">
                  <div class="samples" title={samples.join('\n')}>
                    {samples.filter(Boolean).join(' · ')}
                  </div>
                </td>
                <td>
                  <select
                    aria-label={t.columnOf(header)}
                    value={matched[place] ?? (grid ? GRID : '')}
                    onChange={(event) => choose(header, event.currentTarget.value)}
                  >
                    {[...new Set([...fields, ...attributes])].map((target) => (
                      <option key={target} value={target}>
                        {labels[target] ?? t.attribute}
                      </option>
                    ))}
                    {grid && <option value={GRID}>{t.gridColumn}</option>}
                    <option value="">{t.leaveOut}</option>
                  </select>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
